---@meta
-- # Zones
-- A zone is a table that describes an area, such as `{ position = vector3(0, 0, 0), radius = 5 }`. A point on a zone's
-- surface counts as inside. Lengths are in metres, and angles are in degrees, anticlockwise as seen from above. The
-- field `shape` decides which other fields a zone has:
--
-- - A `cylinder` or `circle`, the default, has a `position` and a `radius` of up to 2,000. It reaches `maxHeight`
--   (default 6) above and below the position.
-- - A `sphere` has a `position` and a `radius`.
-- - A `box` has a `position` at its centre, a full `size` of up to 4,000 a side, and a `rotation`.
-- - A `poly` or `polygon` has 3 to 512 `points`, and may be concave. Without `minZ` it has no floor, and without `maxZ`
--   no ceiling.
-- - A `combo`, `combination` or `multi` has 1 to 64 `zones`, nested up to 4 deep. A point is inside if it is in any of
--   those zones.
--
-- A zone's anchor is its `position` or, if it has no position, the centre of its bounds. The option `origin` moves the
-- anchor, and the option `rotation` turns the zone about the anchor. The option `grace` widens the zone by up to 2,000,
-- with rounded corners. A zone with `attach` needs the option `origin`, and fails with `origin_required` without it.
-- Your script must add `attach.offset` to the origin itself.
--
-- For a bad zone, every call returns nil and one of these reasons: `invalid_definition`, `unknown_shape`,
-- `invalid_position`, `invalid_radius`, `invalid_max_height`, `max_height_unsupported`, `invalid_size`,
-- `invalid_rotation`, `invalid_points`, `too_many_points`, `degenerate_polygon`, `invalid_height_range`,
-- `invalid_zones`, `too_many_zones`, `zone_nesting_too_deep` or `invalid_attach`. Bad options fail with
-- `invalid_options`, `invalid_grace`, `invalid_origin` or `invalid_rotation`.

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

---Returns whether a point is inside a zone. Also fails with `invalid_point`.
---@param zone Zone
---@param point Position
---@param options? ZoneOptions
---@return boolean? inside
---@return string? reason
function Open77.zones.contains(zone, point, options) end

---Returns whether a player is inside a zone. With the option `bucket`, the player must also be in that routing bucket.
---If the answer cannot be known, the call returns nil and `invalid_player_id`, `player_not_found` or, for a player
---whose position is unknown or older than `maxAgeMs`, `position_unknown`. Positions age only while the game link is
---broken.
---@param id PlayerId
---@param zone Zone
---@param options? ZonePlayerOptions
---@return boolean? inside
---@return string? reason
function Open77.zones.containsPlayer(id, zone, options) end

---Returns the players inside a zone, in the form that `Open77.players.nearby` uses, sorted by distance from the anchor.
---Without the option `bucket`, it searches all buckets. Also fails with `invalid_bucket`, `invalid_max_age` or
---`invalid_limit`.
---@param zone Zone
---@param options? ZonePlayerOptions
---@return Neighbour[]? players
---@return string? reason
function Open77.zones.playersIn(zone, options) end

---Checks a zone, and returns a copy that has its defaults filled in and a field `bounds`. The copy is a plain table,
---and works like any other zone.
---@param zone Zone
---@return Zone? checked
---@return string? reason
function Open77.zones.normalize(zone) end

---Returns an upright cylinder that encloses a zone. `minZ` is nil if the zone has no floor, and `maxZ` if it has no
---ceiling.
---@param zone Zone
---@return { x: number, y: number, z: number, radius: number, minZ?: number, maxZ?: number }? bounds
---@return string? reason
function Open77.zones.bounds(zone) end
