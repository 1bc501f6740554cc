---@meta
-- # Players
-- What reads a player gives nil for an unknown id. What places or hurts one fails with `player_not_found`,
-- `player_not_ready`, `player_not_incarnated` or, while the resource loads, `resource_preparing`.

Open77.players = {}

---@class Position
---@field x number
---@field y number
---@field z number

---The ids of everyone, bots too, in rising order.
---@return integer[]
function Open77.players.all() end

---The player's name. It is theirs to choose unless their ticket has one.
---@param id PlayerId
---@return string?
function Open77.players.name(id) end

---Who the player is, from their ticket. A guest's starts with `guest:`.
---@param id PlayerId
---@return string?
function Open77.players.identifier(id) end

---Where the player is, or nil while they have no body.
---@param id PlayerId
---@return { x: number, y: number, z: number, bucket: integer }?
function Open77.players.position(id) end

---@class PlayerSummary
---@field playerId integer
---@field name string
---@field identifier string
---@field userId string
---@field bucket integer
---@field ready boolean
---@field fresh boolean
---@field guest boolean
---@field bot boolean
---@field position? Position
---@field heading? number

---All of the above at once.
---@param id PlayerId
---@return PlayerSummary?
function Open77.players.get(id) end

---Disconnects a player once the running tasks are done. The first reason wins, cut to 127 bytes.
---Fails with `invalid_player_id` or `player_not_found`.
---@param id PlayerId
---@param reason? string
---@return boolean ok
---@return string? reason
function Open77.players.disconnect(id, reason) end

---@class LifeState
---@field playerId integer
---@field revision integer
---@field phase "alive"|"dead"
---@field health number
---@field position Position
---@field yaw number
---@field bucket integer
---@field killer integer
---@field cause string
---@field weapon string
---@field graceMs integer

---The player's body, or nil until their client has reported that it is in the world. `health` is a fraction.
---@param id PlayerId
---@return LifeState?
---@return string? reason
function Open77.players.getLifeState(id) end

---Whether the player is dead, or nil while they have no body.
---@param id PlayerId
---@return boolean?
function Open77.players.isDead(id) end

---Moves a living player. The promise has resolved to `{x, y, z, state = "settled"}`. Fails with `player_not_alive` or `invalid_position`.
---@param id PlayerId
---@param position Position
---@param options? { heading?: number, bucket?: integer }
---@return Promise?
---@return string? reason
function Open77.players.teleport(id, position, options) end

---Kills a living player. Fails with `invalid_state`, or `invalid_argument` for a cause other than
---`unknown`, `firearm`, `melee`, `explosion`, `fall`, `vehicle`, `environment` and `script`.
---@param id PlayerId
---@param options? { killer?: PlayerId, cause?: string, weapon?: string, impulse?: Position }
---@return boolean ok
---@return string? reason
function Open77.players.kill(id, options) end

---Brings a dead player back where they fell, by default with 0.2 of their health. Fails with `invalid_state`.
---@param id PlayerId
---@param options? { health?: number, graceMs?: integer }
---@return boolean ok
---@return string? reason
function Open77.players.revive(id, options) end

---Brings a dead player back at a place, by default in bucket 0 with full health. Fails with `invalid_state`.
---@param id PlayerId
---@param options? { position?: Position, heading?: number, bucket?: integer, health?: number, graceMs?: integer }
---@return boolean ok
---@return string? reason
function Open77.players.respawn(id, options) end
