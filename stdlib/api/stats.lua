---@meta
-- # Health and stamina
-- A body has two pools of points, health and stamina. Each pool starts with a maximum of 100. Stamina regenerates 20
-- points a second, and health does not regenerate until you set a rate.
--
-- The functions that read return nil for a player without a body. The functions that change something must pass
-- [the gate](gate.md). They fail with `invalid_argument` or `invalid_stat_pool`, and with `player_not_alive` for the
-- health of a dead player.

---Returns the player's health and armour, or nil while they have no body or the game has not reported its health.
---`armor` and `godMode` are nil on a game without the ability `extras`.
---@param id PlayerId
---@return { health: number, maxHealth: number, armor: number, godMode: boolean }?
function Open77.players.getHealth(id) end

---@alias DamageKind
---| "ranged"
---| "firearm"
---| "melee"
---| "explosion"
---| "quickhack"
---| "environment"
---| "fall"
---| "vehicle"
---| "unknown"
---| "script"

---@class DamageOptions
---@field attacker? PlayerId
---@field cause? DamageKind
---@field kind? DamageKind
---@field weapon? string|integer

---Takes points from the player's armour first, and then from their health. At 0 health the player dies, and the
---attacker is their killer. `kind` is another name for `cause`. In god mode, and in the grace period after a revival,
---the call succeeds but takes nothing.
---@param id PlayerId
---@param points number
---@param options? DamageOptions
---@return boolean ok
---@return string? reason
function Open77.players.damage(id, points, options) end

---Does what `Open77.players.damage` does, with positional arguments.
---@param id PlayerId
---@param points number
---@param attacker? PlayerId
---@param kind? DamageKind
---@param weapon? string|integer
---@return boolean ok
---@return string? reason
function DamagePlayer(id, points, attacker, kind, weapon) end

---Adds health, up to the maximum.
---@param id PlayerId
---@param points number
---@return boolean ok
---@return string? reason
function Open77.players.heal(id, points) end

---Sets the player's armour.
---@param id PlayerId
---@param points number
---@return boolean ok
---@return string? reason
function Open77.players.setArmor(id, points) end

---Turns god mode on or off. In god mode, `damage` does nothing to the player.
---@param id PlayerId
---@param on boolean
---@return boolean ok
---@return string? reason
function Open77.players.setGodMode(id, on) end

---Calls `setGodMode` if `kind` is `player`. Fails with `kind_required`, `id_required` or `unknown_entity_kind`, and
---with `unsupported_entity_kind` for an entity of the game's world.
---@param kind string
---@param id PlayerId
---@param enabled boolean
---@return boolean ok
---@return string? reason
function SetEntityInvincible(kind, id, enabled) end

---Lets `damage` hit the player while they are dead, so that a gamemode hears about finishing blows.
---@param id PlayerId
---@param on boolean
---@return boolean ok
---@return string? reason
function Open77.players.setDownedDamageable(id, on) end

Open77.stats = {}

---@alias StatPool "health"|"stamina"

---@class PoolState
---@field pool StatPool
---@field value number
---@field current number
---@field maximum number
---@field max number
---@field fraction number
---@field percentage number
---@field regenEnabled boolean
---@field regenPerSecond number
---@field regenerating boolean

---@class PlayerStats
---@field playerId integer
---@field revision integer
---@field staminaAuthorityRevision integer
---@field health PoolState
---@field stamina PoolState
---@field armor number
---@field godMode boolean
---@field downedDamageable boolean
---@field lastAttacker integer
---@field lastDamage number
---@field lastAttackKind string
---@field lastBodyPart string

---Returns both of the player's pools, and the last hit that they took. `revision` grows with every change.
---@param id PlayerId
---@return PlayerStats?
function Open77.stats.get(id) end

---Returns the player's health pool.
---@param id PlayerId
---@return PoolState?
function Open77.stats.getHealth(id) end

---Returns the player's stamina pool.
---@param id PlayerId
---@return PoolState?
function Open77.stats.getStamina(id) end

---Sets a pool's points, up to its maximum. Setting health to 0 kills the player.
---@param id PlayerId
---@param pool StatPool
---@param points number
---@return boolean ok
---@return string? reason
function Open77.stats.set(id, pool, points) end

---Calls `Open77.stats.set` for health.
---@param id PlayerId
---@param points number
---@return boolean ok
---@return string? reason
function Open77.players.setHealth(id, points) end

---Calls `Open77.stats.set` for stamina.
---@param id PlayerId
---@param points number
---@return boolean ok
---@return string? reason
function Open77.players.setStamina(id, points) end

---Sets a pool's maximum. If the pool has more points than the new maximum, they are lowered to it.
---@param id PlayerId
---@param pool StatPool
---@param maximum number
---@return boolean ok
---@return string? reason
function Open77.stats.setMax(id, pool, maximum) end

---Calls `Open77.stats.setMax` for health.
---@param id PlayerId
---@param maximum number
---@return boolean ok
---@return string? reason
function Open77.players.setMaxHealth(id, maximum) end

---Calls `Open77.stats.setMax` for stamina.
---@param id PlayerId
---@param maximum number
---@return boolean ok
---@return string? reason
function Open77.players.setMaxStamina(id, maximum) end

---Fills a pool to its maximum. It does not revive a dead player.
---@param id PlayerId
---@param pool StatPool
---@return boolean ok
---@return string? reason
function Open77.stats.restore(id, pool) end

---Calls `Open77.stats.restore` for health.
---@param id PlayerId
---@return boolean ok
---@return string? reason
function Open77.players.restoreHealth(id) end

---Calls `Open77.stats.restore` for stamina.
---@param id PlayerId
---@return boolean ok
---@return string? reason
function Open77.players.restoreStamina(id) end

---Sets how fast a pool regenerates while the player is alive. The points are added in steps of 100 ms.
---@param id PlayerId
---@param pool StatPool
---@param pointsPerSecond number
---@return boolean ok
---@return string? reason
function Open77.stats.setRegenRate(id, pool, pointsPerSecond) end

---Calls `Open77.stats.setRegenRate` for health.
---@param id PlayerId
---@param pointsPerSecond number
---@return boolean ok
---@return string? reason
function Open77.players.setRegen(id, pointsPerSecond) end

---Calls `Open77.stats.setRegenRate` for stamina.
---@param id PlayerId
---@param pointsPerSecond number
---@return boolean ok
---@return string? reason
function Open77.players.setStaminaRegen(id, pointsPerSecond) end

---Pauses or resumes a pool's regeneration, and keeps its rate.
---@param id PlayerId
---@param pool StatPool
---@param enabled boolean
---@return boolean ok
---@return string? reason
function Open77.stats.setRegenEnabled(id, pool, enabled) end

---Calls `Open77.stats.setRegenEnabled` for health.
---@param id PlayerId
---@param enabled boolean
---@return boolean ok
---@return string? reason
function Open77.players.setRegenEnabled(id, enabled) end

---Calls `Open77.stats.setRegenEnabled` for stamina.
---@param id PlayerId
---@param enabled boolean
---@return boolean ok
---@return string? reason
function Open77.players.setStaminaRegenEnabled(id, enabled) end
