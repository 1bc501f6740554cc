---@meta
-- # Finding players
-- A routing bucket is a numbered instance of the world, and players see only the players in their own bucket. Buckets
-- are numbered from 0 to 4,294,967,295. Any other number fails with `invalid_bucket`.

---Returns the position of every player whose position is known, keyed by id.
---@return table<integer, { x: number, y: number, z: number, bucket: integer }>
function Open77.players.positions() end

---@class Neighbour
---@field playerId integer
---@field name string
---@field distance number
---@field position Position
---@field heading number It is nil unless the game has reported it.
---@field speed number It is nil on a game without the ability `extras`.
---@field bucket integer
---@field fresh boolean
---@field ageMs integer

---@class NearbyOptions
---@field bucket? integer|false
---@field includeSelf? boolean
---@field limit? integer
---@field maxAgeMs? number

---Returns the players around `anchor`, sorted by distance and then by id. The anchor is a point or a player. Around a
---player, the search covers that player's bucket. With `bucket = false`, it covers all buckets. Fails with
---`position_unknown` if the anchor is a player without a body, or with `invalid_argument`, `invalid_position`,
---`invalid_radius`, `invalid_options`, `invalid_limit` or `invalid_max_age`.
---@param anchor PlayerId|Position
---@param radius? number
---@param options? NearbyOptions
---@return Neighbour[]?
---@return string? reason
function Open77.players.nearby(anchor, radius, options) end

---@class ClosestOptions
---@field radius? number
---@field bucket? integer|false
---@field includeSelf? boolean
---@field limit? integer
---@field maxAgeMs? number

---Returns the first player that `nearby` would return. If nobody is there, it returns nil without a reason.
---@param anchor PlayerId|Position
---@param options? ClosestOptions
---@return Neighbour?
---@return string? reason
function Open77.players.closest(anchor, options) end

---Returns the distance between two players or points.
---@param from PlayerId|Position
---@param to PlayerId|Position
---@return number?
---@return string? reason
function Open77.players.distance(from, to) end

---Returns the ids of the players in a routing bucket.
---@param bucket integer
---@return integer[]|false
---@return string? reason
function Open77.players.inBucket(bucket) end

---Returns whether `viewer` sees `subject`, which is so if both have a body and are in the same bucket. Every player
---sees themselves. Fails with `invalid_player` for an id below 1.
---@param viewer PlayerId
---@param subject PlayerId
---@return boolean
---@return string? reason
function Open77.players.isInScope(viewer, subject) end

---Returns the ids of the players whom this player sees. Fails with `invalid_player` for an id below 1.
---@param id PlayerId
---@return integer[]|false
---@return string? reason
function Open77.players.inScope(id) end

---Returns the ids of the players who see this player. Fails with `invalid_player` for an id below 1.
---@param id PlayerId
---@return integer[]|false
---@return string? reason
function Open77.players.observers(id) end

Open77.routingBuckets = {}

---Returns the player's routing bucket. A player starts in bucket 0.
---@param id PlayerId
---@return integer
function Open77.routingBuckets.getPlayer(id) end

---Moves a player to another bucket. The player needs neither a body nor an open gate.
---@param id PlayerId
---@param bucket integer
---@return boolean ok
---@return string? reason
function Open77.routingBuckets.setPlayer(id, bucket) end

---Returns the routing bucket of an entity in the game's world. An entity starts in bucket 0.
---@param entity integer
---@return integer
function Open77.routingBuckets.getEntity(entity) end

---Records an entity's bucket, for the game or resource that owns the entity. Fails with `invalid_entity_id`, or with
---`quota_exceeded` once 65,536 entities are outside bucket 0.
---@param entity integer
---@param bucket integer
---@return boolean ok
---@return string? reason
function Open77.routingBuckets.setEntity(entity, bucket) end

---@alias LockdownMode "inactive"|"relaxed"|"strict"|"full"

---Tells the clients in a bucket how strictly to limit what their games create. Clients that enter the bucket later are
---told too. Fails with `quota_exceeded` once 65,536 buckets have a setting.
---@param bucket integer
---@param mode LockdownMode
---@return boolean ok
---@return string? reason
function Open77.routingBuckets.setLockdownMode(bucket, mode) end

---Tells the clients in a bucket whether their games may show passers-by and traffic. Fails with `quota_exceeded` once
---65,536 buckets have a setting.
---@param bucket integer
---@param enabled boolean
---@return boolean ok
---@return string? reason
function Open77.routingBuckets.setPopulationEnabled(bucket, enabled) end
