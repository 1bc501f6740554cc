---@meta
-- # Finding players
-- Players see only those in their own routing bucket, a number from 0 to 4,294,967,295. Any other gives
-- `invalid_bucket`.

---The position of everyone who has a body, by id.
---@return table<integer, { x: number, y: number, z: number, bucket: integer }>
function Open77.players.positions() end

---@class Neighbour
---@field playerId integer
---@field name string
---@field distance number
---@field position Position
---@field heading number
---@field speed number
---@field bucket integer
---@field fresh boolean
---@field ageMs integer

---@class NearbyOptions
---@field bucket? integer|false
---@field includeSelf? boolean
---@field limit? integer
---@field maxAgeMs? number

---Those around a point, or around a player in their bucket, nearest first and then by id. `bucket = false` searches
---them all. Fails with `position_unknown` for a player without a body, or with `invalid_argument`, `invalid_position`,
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

---The first of those. With nobody there it gives nil and no reason.
---@param anchor PlayerId|Position
---@param options? ClosestOptions
---@return Neighbour?
---@return string? reason
function Open77.players.closest(anchor, options) end

---The distance between players or points.
---@param from PlayerId|Position
---@param to PlayerId|Position
---@return number?
---@return string? reason
function Open77.players.distance(from, to) end

---The ids of those in a routing bucket.
---@param bucket integer
---@return integer[]|false
---@return string? reason
function Open77.players.inBucket(bucket) end

---Whether one player sees another: both have a body, in the same bucket. Everyone sees themselves. This and the next
---two fail with `invalid_player` for an id below 1.
---@param viewer PlayerId
---@param subject PlayerId
---@return boolean
---@return string? reason
function Open77.players.isInScope(viewer, subject) end

---The ids of those whom the player sees.
---@param id PlayerId
---@return integer[]|false
---@return string? reason
function Open77.players.inScope(id) end

---The ids of those who see the player.
---@param id PlayerId
---@return integer[]|false
---@return string? reason
function Open77.players.observers(id) end

Open77.routingBuckets = {}

---The player's routing bucket, at first 0.
---@param id PlayerId
---@return integer
function Open77.routingBuckets.getPlayer(id) end

---Moves them to another. It needs no body and no open gate.
---@param id PlayerId
---@param bucket integer
---@return boolean ok
---@return string? reason
function Open77.routingBuckets.setPlayer(id, bucket) end

---The bucket of a thing in a game's world, at first 0.
---@param entity integer
---@return integer
function Open77.routingBuckets.getEntity(entity) end

---Records its bucket, for the game or resource that owns it. Fails with `invalid_entity_id`, or `quota_exceeded` with
---65,536 things outside bucket 0.
---@param entity integer
---@param bucket integer
---@return boolean ok
---@return string? reason
function Open77.routingBuckets.setEntity(entity, bucket) end

---@alias LockdownMode "inactive"|"relaxed"|"strict"|"full"

---Tells the clients in a bucket, now and later, how little their games may create. This and the next fail with
---`quota_exceeded` once 65,536 buckets have a setting.
---@param bucket integer
---@param mode LockdownMode
---@return boolean ok
---@return string? reason
function Open77.routingBuckets.setLockdownMode(bucket, mode) end

---Tells them whether their games may show passers-by and traffic.
---@param bucket integer
---@param enabled boolean
---@return boolean ok
---@return string? reason
function Open77.routingBuckets.setPopulationEnabled(bucket, enabled) end
