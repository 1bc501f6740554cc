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
---@field frozen boolean
---@field visible boolean
---@field ghosted boolean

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

---@alias Death { killer?: PlayerId, cause?: string, weapon?: string, impulse?: Position }

---Kills a living player. Fails with `invalid_state`, or `invalid_argument` for a cause other than
---`unknown`, `firearm`, `melee`, `explosion`, `fall`, `vehicle`, `environment` and `script`.
---@param id PlayerId
---@param options? Death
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

---`Open77.players.kill` with positional arguments.
---@param id PlayerId
---@param killer? PlayerId
---@param cause? string
---@param weapon? string
---@return boolean ok
---@return string? reason
function KillPlayer(id, killer, cause, weapon) end

---The same for `revive`.
---@param id PlayerId
---@param health? number
---@param graceMs? integer
---@return boolean ok
---@return string? reason
function RevivePlayer(id, health, graceMs) end

---The same for `respawn`.
---@param id PlayerId
---@param x number
---@param y number
---@param z number
---@param heading? number
---@param bucket? integer
---@param health? number
---@param graceMs? integer
---@return boolean ok
---@return string? reason
function RespawnPlayer(id, x, y, z, heading, bucket, health, graceMs) end

---The player's points, or nil while they have no body.
---@param id PlayerId
---@return { health: number, maxHealth: number, armor: number, godMode: boolean }?
function Open77.players.getHealth(id) end

---Takes points from the armour, and then from health. At 0 the player dies. Fails with `player_not_alive` or `invalid_argument`, as the next ones do.
---@param id PlayerId
---@param points number
---@param death? Death
---@return boolean ok
---@return string? reason
function Open77.players.damage(id, points, death) end

---Adds health, up to the maximum.
---@param id PlayerId
---@param points number
---@return boolean ok
---@return string? reason
function Open77.players.heal(id, points) end

---Sets health, up to the maximum. 0 kills.
---@param id PlayerId
---@param points number
---@param death? Death
---@return boolean ok
---@return string? reason
function Open77.players.setHealth(id, points, death) end

---Sets the maximum, at first 100, and lowers health to it.
---@param id PlayerId
---@param points number
---@return boolean ok
---@return string? reason
function Open77.players.setMaxHealth(id, points) end

---Sets the armour.
---@param id PlayerId
---@param points number
---@return boolean ok
---@return string? reason
function Open77.players.setArmor(id, points) end

---Makes `damage` do nothing.
---@param id PlayerId
---@param on boolean
---@return boolean ok
---@return string? reason
function Open77.players.setGodMode(id, on) end

---Keeps the player from moving. This and the next two are for the game to honour, as the arena does.
---@param id PlayerId
---@param on boolean
---@return boolean ok
---@return string? reason
function Open77.players.setFrozen(id, on) end

---Shows or hides the player.
---@param id PlayerId
---@param on boolean
---@return boolean ok
---@return string? reason
function Open77.players.setVisible(id, on) end

---Lets shots pass through the player.
---@param id PlayerId
---@param on boolean
---@return boolean ok
---@return string? reason
function Open77.players.setGhosted(id, on) end

---Shows a clan tag of up to 32 characters, over those of other resources. With nil, or when this resource stops, the one below returns.
---@param id PlayerId
---@param tag? string
---@return boolean ok
---@return string? reason
function Open77.players.setTag(id, tag) end

---The tag that shows.
---@param id PlayerId
---@return string?
function Open77.players.tag(id) end

---Puts the player on a side, or on none, until this resource stops.
---@param id PlayerId
---@param side? string
---@return boolean ok
---@return string? reason
function Open77.players.setSide(id, side) end

---The player's side.
---@param id PlayerId
---@return string?
function Open77.players.side(id) end

---Who the player is, and when they came.
---@param id PlayerId
---@return { userId: string, name: string, joinedAt: string }?
function Open77.players.identity(id) end

---The same under Open77's names.
---@param id PlayerId
---@return { open77: string, userId: string, name: string }?
function Open77.players.identifiers(id) end

---The round trip to their client in milliseconds. It is measured while it is being asked for, and so is 0 at first.
---@param id PlayerId
---@return integer?
function Open77.players.ping(id) end

---How many humans the server admits.
---@return integer
function Open77.players.capacity() end

---The position of everyone who has a body, by id.
---@return table<integer, { x: number, y: number, z: number, bucket: integer }>
function Open77.players.positions() end

---@alias Neighbour { playerId: integer, name: string, distance: number, position: Position, bucket: integer }

---Those around a point, or around a player in their bucket, nearest first.
---@param anchor PlayerId|Position
---@param radius? number
---@param options? { bucket?: integer, limit?: integer, includeSelf?: boolean }
---@return Neighbour[]?
---@return string? reason
function Open77.players.nearby(anchor, radius, options) end

---The first of those.
---@param anchor PlayerId|Position
---@param radius? number
---@param options? { bucket?: integer }
---@return Neighbour?
---@return string? reason
function Open77.players.closest(anchor, radius, options) end

---The distance between players or points.
---@param from PlayerId|Position
---@param to PlayerId|Position
---@return number?
---@return string? reason
function Open77.players.distance(from, to) end

---The ids of those in a routing bucket.
---@param bucket integer
---@return integer[]
function Open77.players.inBucket(bucket) end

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

Open77.bots = {}

---Adds a player who has a body at once, and no client, connection checks or holds. It outlasts a reload, and leaves when this resource stops. Fails with
---`bot_limit`.
---@param name string
---@return integer? id
---@return string? reason
function Open77.bots.add(name) end

---Sends one of this resource's bots away. Fails with `not_own_bot`.
---@param id PlayerId
---@return boolean ok
---@return string? reason
function Open77.bots.remove(id) end

---The ids of this resource's bots.
---@return integer[]
function Open77.bots.list() end

---Whether a player is a bot.
---@param id PlayerId
---@return boolean?
function Open77.players.isBot(id) end
