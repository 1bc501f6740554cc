---@meta
-- # A player's body
-- What places, hurts or otherwise changes a body passes [the gate](gate.md). It fails with `player_not_found`,
-- `player_not_ready`, `player_not_incarnated` or, while the resource loads, `resource_preparing`. A value that is out
-- of range gives `invalid_argument`.

---@alias DeathCause "unknown"|"firearm"|"melee"|"explosion"|"fall"|"vehicle"|"environment"|"script"

---@class LifeState
---@field playerId integer
---@field revision integer
---@field changedAtServerTick integer
---@field phase "alive"|"dead"
---@field health number
---@field position Position
---@field yaw number
---@field bucket integer
---@field killer integer
---@field killerPlayerId integer
---@field cause DeathCause
---@field weapon string
---@field impulse Position
---@field graceMs integer
---@field graceMilliseconds integer
---@field flags integer
---@field frozen boolean
---@field visible boolean
---@field ghosted boolean

---The player's body, or nil until their client has reported that it is in the world. `health` is a fraction, and
---`killer` is 0 for none. In `flags`, 1 is ghosted, 2 frozen, 4 hidden and 8 safe from falls.
---@param id PlayerId
---@return LifeState?
---@return string? reason
function Open77.players.getLifeState(id) end

---Whether the player is dead, or nil while they have no body.
---@param id PlayerId
---@return boolean?
function Open77.players.isDead(id) end

---Sends the player's client its `player:life` again.
---@param id PlayerId
---@return boolean ok
---@return string? reason
function Open77.players.requestLifeResync(id) end

---@class TeleportOptions
---@field heading? number
---@field bucket? integer
---@field fade? boolean
---@field fadeOutMs? number
---@field fadeInMs? number
---@field dismount? boolean
---@field timeoutMs? number

---Moves a living player at once, so only `heading` and `bucket` have an effect. The promise has resolved to
---`{x, y, z, state = "settled"}`. Fails with `player_not_alive`, `invalid_player`, `invalid_position`,
---`invalid_heading` or `invalid_bucket`.
---@param id PlayerId
---@param position Position
---@param options? TeleportOptions
---@return Promise?
---@return string? reason
function Open77.players.teleport(id, position, options) end

---Turns a living player. Fails with `player_not_alive`, `invalid_player` or `invalid_heading`.
---@param id PlayerId
---@param yaw number
---@return boolean ok
---@return string? reason
function Open77.players.setHeading(id, yaw) end

---@class Axes
---@field x? number
---@field y? number
---@field z? number

---@class KillOptions
---@field killer? PlayerId
---@field cause? DeathCause
---@field weapon? string
---@field impulse? Axes

---Kills a living player, by default with the cause `script` and the weapon `resource:NAME`. The impulse is held to
---1,000 on each axis. Fails with `invalid_state`.
---@param id PlayerId
---@param options? KillOptions
---@return boolean ok
---@return string? reason
function Open77.players.kill(id, options) end

---@class ReviveOptions
---@field health? number
---@field graceMs? integer

---Brings a dead player back where they fell, by default with 0.2 of their health. For `graceMs`, by default 3,000 and
---at most 60,000, `damage` does nothing to them. Fails with `invalid_state`.
---@param id PlayerId
---@param options? ReviveOptions
---@return boolean ok
---@return string? reason
function Open77.players.revive(id, options) end

---@class RespawnOptions
---@field position Position
---@field heading? number
---@field bucket? integer
---@field health? number
---@field graceMs? integer

---The same at a place, by default in bucket 0 with full health and a grace of 5,000.
---@param id PlayerId
---@param options RespawnOptions
---@return boolean ok
---@return string? reason
function Open77.players.respawn(id, options) end

---`Open77.players.kill` with positional arguments.
---@param id PlayerId
---@param killer? PlayerId
---@param cause? DeathCause
---@param weapon? string
---@param impulseX? number
---@param impulseY? number
---@param impulseZ? number
---@return boolean ok
---@return string? reason
function KillPlayer(id, killer, cause, weapon, impulseX, impulseY, impulseZ) end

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

---Makes or drops this resource's claim to hold the player still. They are frozen while any resource has one. A claim
---ends when its resource stops or reloads, and when the player dies, respawns or changes bucket.
---@param id PlayerId
---@param frozen boolean
---@return boolean ok
---@return string? reason
function Open77.players.setFrozen(id, frozen) end

---Whether any resource holds the player still.
---@param id PlayerId
---@return boolean?
function Open77.players.isFrozen(id) end

---With false, claims that the player is hidden from others. The claim works like that of `setFrozen`.
---@param id PlayerId
---@param visible boolean
---@return boolean ok
---@return string? reason
function Open77.players.setVisible(id, visible) end

---Whether nothing hides the player. It is true for an unknown one.
---@param id PlayerId
---@return boolean
function Open77.players.isVisible(id) end

---@class GhostOptions
---@field autoClear? boolean
---@field clearDistance? number
---@field clearMs? number

---Lets shots pass through the player, until they die. Unless `autoClear` is false, it also ends once no other living
---player has been within `clearDistance`, by default 3, for `clearMs`, by default 1,000.
---@param id PlayerId
---@param ghosted boolean
---@param options? GhostOptions
---@return boolean ok
---@return string? reason
function Open77.players.setGhosted(id, ghosted, options) end

---Whether shots pass through the player.
---@param id PlayerId
---@return boolean?
function Open77.players.isGhosted(id) end

---With false, tells the game that landings are harmless, until the player dies or this resource stops or reloads. Set
---while they are dead, it outlasts the respawn.
---@param id PlayerId
---@param enabled boolean
---@return boolean ok
---@return string? reason
function Open77.players.setFallDamage(id, enabled) end

---Whether landings hurt. It is true for an unknown player, and without the permission `players.life.read`.
---@param id PlayerId
---@return boolean
function Open77.players.isFallDamageEnabled(id) end

---@class SpectateOptions
---@field blendMs? number
---@field distance? number
---@field height? number

---Hides and ghosts a player and has their camera follow another; with no target it ends that. It also ends when this
---resource stops or reloads, and when either player dies, leaves or changes bucket. `blendMs` is 0 to 10,000 (default
---400), `distance` 0 to 100 (4) and `height` -50 to 50 (1.5). Fails with `invalid_target`, `cannot_spectate_self`,
---`target_not_found`, `spectator_not_alive`, `target_not_alive`, `different_bucket`, `target_is_spectating` or
---`not_spectating`.
---@param id PlayerId
---@param target? PlayerId|false
---@param options? SpectateOptions
---@return boolean ok
---@return string? reason
function Open77.players.spectate(id, target, options) end

---Whom the player is watching, or 0.
---@param id PlayerId
---@return integer
function Open77.players.spectating(id) end

---The ids of those who are watching the player, in rising order.
---@param id PlayerId
---@return integer[]
function Open77.players.spectators(id) end

---@class RagdollOptions
---@field direction? number|Axes
---@field distance? number
---@field durationMs? number

---Knocks a player down for `durationMs`, by default and at most 3,000. `direction` is a heading, by default their own,
---or `{x, y}`. `distance`, 0 to 6, is a shove for the client to show. Fails with `body_unavailable`,
---`invalid_direction`, `invalid_duration`, or `motion_busy` until 1.5 s after they got up.
---@param id PlayerId
---@param options? RagdollOptions
---@return { ok: boolean, id: string, durationMs: integer }?
---@return string? reason
function Open77.players.ragdoll(id, options) end

---Ends this resource's knockdown and freeze of the player. `motion` is `cancelled` and `freeze` is `released`, or
---either is `none`, or `not_owned` if it is another resource's.
---@param id PlayerId
---@return { motion: string, animation: string, freeze: string, clear: boolean }?
---@return string? reason
function Open77.players.clearTasks(id) end
