---@meta
-- # A player's body
-- A player has a body once their client reports that it has entered the world. Every function that places, hurts or
-- otherwise changes a body must pass [the gate](gate.md). Such a function fails with `player_not_found`,
-- `player_not_ready` or `player_not_incarnated`, and with `resource_preparing` while the resource is loading. A value
-- that is out of range fails with `invalid_argument`.
--
-- On a [game that runs outside Readyroom](games.md#what-scripts-see), such a call is a request. The body changes when
-- the game reports that it has. There `isFrozen`, `isVisible` and the like say only what scripts have asked for.

---@alias DeathCause "unknown"|"firearm"|"melee"|"explosion"|"fall"|"vehicle"|"environment"|"script"

---@class LifeState
---@field playerId integer
---@field revision integer
---@field changedAtServerTick integer
---@field phase "alive"|"dead"
---@field health number It is nil unless the game has reported it, as `position` and `yaw` are.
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

---Returns the state of the player's body, or nil while they have no body. `health` is a fraction of the maximum, and
---`killer` is 0 if there is no killer. `flags` is a sum of 1 for ghosted, 2 for frozen, 4 for hidden and 8 for safe
---from falls.
---@param id PlayerId
---@return LifeState?
---@return string? reason
function Open77.players.getLifeState(id) end

---Returns whether the player is dead, or nil while they have no body.
---@param id PlayerId
---@return boolean?
function Open77.players.isDead(id) end

---Sends the frame `player:life` to the player's client again.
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

---Moves a living player. The promise resolves to `{x, y, z, state = "settled"}`, at once unless the game runs outside
---Readyroom. Such a game has `timeoutMs` (default 10,000) to answer. Of the other options, only `heading` and `bucket`
---have an effect. Fails with `player_not_alive`, `invalid_player`, `invalid_position`, `invalid_heading` or
---`invalid_bucket`.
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

---Kills a living player. The default cause is `script`, and the default weapon is `resource:NAME`. The impulse is
---clamped to 1,000 on each axis. Fails with `invalid_state`.
---@param id PlayerId
---@param options? KillOptions
---@return boolean ok
---@return string? reason
function Open77.players.kill(id, options) end

---@class ReviveOptions
---@field health? number
---@field graceMs? integer

---Brings a dead player back to life where they fell. `health` is a fraction of their maximum (default 0.2). A grace
---period follows, in which `damage` does nothing to them. It lasts `graceMs` (default 3,000, at most 60,000). Fails
---with `invalid_state`.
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

---Brings a dead player back to life, as `revive` does, but at a position that you choose. The defaults are bucket 0,
---full health and a `graceMs` of 5,000.
---@param id PlayerId
---@param options RespawnOptions
---@return boolean ok
---@return string? reason
function Open77.players.respawn(id, options) end

---Does what `Open77.players.kill` does, with positional arguments.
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

---Does what `Open77.players.revive` does, with positional arguments.
---@param id PlayerId
---@param health? number
---@param graceMs? integer
---@return boolean ok
---@return string? reason
function RevivePlayer(id, health, graceMs) end

---Does what `Open77.players.respawn` does, with positional arguments.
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

---Freezes or unfreezes the player on this resource's behalf. Each resource has its own claim, and the player stays
---frozen while any resource has a claim. A claim ends when its resource stops or reloads, and when the player dies,
---respawns or changes bucket.
---@param id PlayerId
---@param frozen boolean
---@return boolean ok
---@return string? reason
function Open77.players.setFrozen(id, frozen) end

---Returns whether any resource has frozen the player.
---@param id PlayerId
---@return boolean?
function Open77.players.isFrozen(id) end

---Hides the player from other players if `visible` is false. Each resource has its own claim, as with `setFrozen`.
---@param id PlayerId
---@param visible boolean
---@return boolean ok
---@return string? reason
function Open77.players.setVisible(id, visible) end

---Returns whether the player is visible to other players. The result is true for an unknown player.
---@param id PlayerId
---@return boolean
function Open77.players.isVisible(id) end

---@class GhostOptions
---@field autoClear? boolean
---@field clearDistance? number
---@field clearMs? number

---Makes the player a ghost, whom shots pass through, until they die. Unless `autoClear` is false, the effect also ends
---once no other living player has been within `clearDistance` (default 3) for `clearMs` (default 1,000).
---@param id PlayerId
---@param ghosted boolean
---@param options? GhostOptions
---@return boolean ok
---@return string? reason
function Open77.players.setGhosted(id, ghosted, options) end

---Returns whether shots pass through the player.
---@param id PlayerId
---@return boolean?
function Open77.players.isGhosted(id) end

---Tells the player's game that falls are harmless, if `enabled` is false. That lasts until the player dies, or until
---this resource stops or reloads. If you set it while the player is dead, it outlasts their respawn.
---@param id PlayerId
---@param enabled boolean
---@return boolean ok
---@return string? reason
function Open77.players.setFallDamage(id, enabled) end

---Returns whether falls hurt the player. The result is true for an unknown player, and also if this resource lacks the
---permission `players.life.read`.
---@param id PlayerId
---@return boolean
function Open77.players.isFallDamageEnabled(id) end

---@class SpectateOptions
---@field blendMs? number
---@field distance? number
---@field height? number

---Makes a player watch another player. The spectator is hidden and ghosted, and their camera follows the target. Call
---it without a target to end that. Spectating also ends when this resource stops or reloads, and when either player
---dies, leaves or changes bucket.
---
---`blendMs` is from 0 to 10,000 (default 400), `distance` from 0 to 100 (default 4), and `height` from -50 to 50
---(default 1.5). Fails with `invalid_target`, `cannot_spectate_self`, `target_not_found`, `spectator_not_alive`,
---`target_not_alive`, `different_bucket`, `target_is_spectating` or `not_spectating`.
---@param id PlayerId
---@param target? PlayerId|false
---@param options? SpectateOptions
---@return boolean ok
---@return string? reason
function Open77.players.spectate(id, target, options) end

---Returns the id of the player whom this player is watching, or 0.
---@param id PlayerId
---@return integer
function Open77.players.spectating(id) end

---Returns the ids of the players who are watching this player, in rising order.
---@param id PlayerId
---@return integer[]
function Open77.players.spectators(id) end

---@class RagdollOptions
---@field direction? number|Axes
---@field distance? number
---@field durationMs? number

---Knocks a player down for `durationMs` (by default and at most 3,000). `direction` is a heading or `{x, y}`, and
---defaults to the player's own heading. `distance`, from 0 to 6, is how far the client should show them being shoved.
---Fails with `body_unavailable`, `invalid_direction` or `invalid_duration`, and with `motion_busy` until 1.5 s after
---the player last got up.
---@param id PlayerId
---@param options? RagdollOptions
---@return { ok: boolean, id: string, durationMs: integer }?
---@return string? reason
function Open77.players.ragdoll(id, options) end

---Ends the knockdown and the freeze that this resource has put on the player. In the result, `motion` is `cancelled`
---and `freeze` is `released`. Either field is `none` if there was nothing to end, or `not_owned` if the effect belongs
---to another resource.
---@param id PlayerId
---@return { motion: string, animation: string, freeze: string, clear: boolean }?
---@return string? reason
function Open77.players.clearTasks(id) end
