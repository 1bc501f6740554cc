---@meta
-- # Zones
-- A zone is a table that describes an area, such as `{ position = vector3(0, 0, 0), radius = 5 }`. A point on its surface is inside. Lengths are
-- metres, and angles are degrees anticlockwise as seen from above. Each call gives `nil, reason` for a bad zone: `invalid_definition`, `unknown_shape`,
-- `invalid_position`, `invalid_radius`, `invalid_max_height`, `max_height_unsupported`, `invalid_size`, `invalid_rotation`, `invalid_points`,
-- `too_many_points`, `degenerate_polygon`, `invalid_height_range`, `invalid_zones`, `too_many_zones`, `zone_nesting_too_deep` or `invalid_attach`.
--
-- | `shape` | Fields |
-- |---|---|
-- | `cylinder` or `circle`, the default | `position`, a `radius` of up to 2,000, and `maxHeight` above and below, by default 6 |
-- | `sphere` | `position` and `radius` |
-- | `box` | `position` at its centre, the full `size` of up to 4,000 a side, and `rotation` |
-- | `poly` or `polygon` | 3 to 512 `points`, which may be concave. Without `minZ` or `maxZ` it has no floor or ceiling. |
-- | `combo`, `combination` or `multi` | 1 to 64 `zones`, nested up to 4 deep. A point is inside if it is in any. |
--
-- A zone's anchor is its `position` or, without one, the centre of its bounds. The options `origin` and `rotation` move the anchor and turn the zone
-- about it. A zone with `attach` needs `origin` (`origin_required`), and its `offset` is for the script to add. `grace` widens a zone by up to 2,000,
-- with rounded corners. Bad options fail with `invalid_options`, `invalid_grace`, `invalid_origin` or `invalid_rotation`.

Open77.zones = {}

---@class Zone
---@field shape? "cylinder"|"circle"|"sphere"|"box"|"poly"|"polygon"|"combo"|"combination"|"multi"
---@field position? Position
---@field radius? number
---@field maxHeight? number
---@field size? Position
---@field rotation? number
---@field points? { x: number, y: number }[]
---@field minZ? number
---@field maxZ? number
---@field zones? Zone[]
---@field attach? ZoneAttachment
---@field [string] any

---@class ZoneAttachment
---@field entity? integer|string
---@field player? PlayerId
---@field offset? Position
---@field followHeading? boolean

---@class ZoneOptions
---@field grace? number
---@field origin? Position
---@field rotation? number

---@class ZonePlayerOptions
---@field grace? number
---@field origin? Position
---@field rotation? number
---@field bucket? integer|false
---@field maxAgeMs? number
---@field limit? integer

---Whether a point is inside. Also fails with `invalid_point`.
---@param zone Zone
---@param point Position
---@param options? ZoneOptions
---@return boolean? inside
---@return string? reason
function Open77.zones.contains(zone, point, options) end

---Whether a player is inside, and in the routing bucket `bucket` if that is given. Where that cannot be known it gives nil and
---`invalid_player_id`, `player_not_found` or, for a player without a body, `position_unknown`. Positions are always current, so all pass `maxAgeMs`.
---@param id PlayerId
---@param zone Zone
---@param options? ZonePlayerOptions
---@return boolean? inside
---@return string? reason
function Open77.zones.containsPlayer(id, zone, options) end

---The players inside, as `Open77.players.nearby` gives them, the nearest to the anchor first. Without `bucket` it looks in all.
---Also fails with `invalid_bucket`, `invalid_max_age` or `invalid_limit`.
---@param zone Zone
---@param options? ZonePlayerOptions
---@return Neighbour[]? players
---@return string? reason
function Open77.zones.playersIn(zone, options) end

---Checks a zone, and gives a copy with its defaults filled in and its `bounds`. The copy is a plain table, and a zone like any other.
---@param zone Zone
---@return Zone? checked
---@return string? reason
function Open77.zones.normalize(zone) end

---An upright cylinder around a zone. `minZ` or `maxZ` is nil where the zone has no floor or ceiling.
---@param zone Zone
---@return { x: number, y: number, z: number, radius: number, minZ?: number, maxZ?: number }? bounds
---@return string? reason
function Open77.zones.bounds(zone) end
