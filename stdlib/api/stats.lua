---@meta
-- # Health and stamina
-- A body has two pools of points, each with a maximum of 100 at first. Stamina regenerates 20 points a second, and
-- health none until a rate is set. Reading gives nil for a player without a body. Changes pass [the gate](gate.md),
-- and fail with `invalid_argument`, `invalid_stat_pool` or, for the health of a dead player, `player_not_alive`.

---The player's points, or nil while they have no body.
---@param id PlayerId
---@return { health: number, maxHealth: number, armor: number, godMode: boolean }?
function Open77.players.getHealth(id) end

---@alias DamageKind "ranged"|"firearm"|"melee"|"explosion"|"quickhack"|"environment"|"fall"|"vehicle"|"unknown"|"script"

---@class DamageOptions
---@field attacker? PlayerId
---@field cause? DamageKind
---@field kind? DamageKind
---@field weapon? string|integer

---Takes points from the armour, and then from health. At 0 the player dies, and the attacker is their killer. `kind`
---is another name for `cause`. In god mode, and in the grace after a revival, it succeeds and takes nothing.
---@param id PlayerId
---@param points number
---@param options? DamageOptions
---@return boolean ok
---@return string? reason
function Open77.players.damage(id, points, options) end

---The same with positional arguments.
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

---`setGodMode` for the kind `player`. Fails with `kind_required`, `id_required`, `unknown_entity_kind`, or
---`unsupported_entity_kind` for a thing of the game's world.
---@param kind string
---@param id PlayerId
---@param enabled boolean
---@return boolean ok
---@return string? reason
function SetEntityInvincible(kind, id, enabled) end

---Lets `damage` hit the player while they are dead, so that a mode hears of finishing blows.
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

---Both pools, and the last hit. `revision` rises with every change.
---@param id PlayerId
---@return PlayerStats?
function Open77.stats.get(id) end

---The health pool.
---@param id PlayerId
---@return PoolState?
function Open77.stats.getHealth(id) end

---The stamina pool.
---@param id PlayerId
---@return PoolState?
function Open77.stats.getStamina(id) end

---Sets a pool's points, up to its maximum. A health of 0 kills.
---@param id PlayerId
---@param pool StatPool
---@param points number
---@return boolean ok
---@return string? reason
function Open77.stats.set(id, pool, points) end

---`set` for health.
---@param id PlayerId
---@param points number
---@return boolean ok
---@return string? reason
function Open77.players.setHealth(id, points) end

---`set` for stamina.
---@param id PlayerId
---@param points number
---@return boolean ok
---@return string? reason
function Open77.players.setStamina(id, points) end

---Sets a pool's maximum, and lowers its points to that.
---@param id PlayerId
---@param pool StatPool
---@param maximum number
---@return boolean ok
---@return string? reason
function Open77.stats.setMax(id, pool, maximum) end

---`setMax` for health.
---@param id PlayerId
---@param maximum number
---@return boolean ok
---@return string? reason
function Open77.players.setMaxHealth(id, maximum) end

---`setMax` for stamina.
---@param id PlayerId
---@param maximum number
---@return boolean ok
---@return string? reason
function Open77.players.setMaxStamina(id, maximum) end

---Fills a pool. It revives nobody.
---@param id PlayerId
---@param pool StatPool
---@return boolean ok
---@return string? reason
function Open77.stats.restore(id, pool) end

---`restore` for health.
---@param id PlayerId
---@return boolean ok
---@return string? reason
function Open77.players.restoreHealth(id) end

---`restore` for stamina.
---@param id PlayerId
---@return boolean ok
---@return string? reason
function Open77.players.restoreStamina(id) end

---Sets how fast a pool fills while the player lives, which it does in steps of 100 ms.
---@param id PlayerId
---@param pool StatPool
---@param pointsPerSecond number
---@return boolean ok
---@return string? reason
function Open77.stats.setRegenRate(id, pool, pointsPerSecond) end

---`setRegenRate` for health.
---@param id PlayerId
---@param pointsPerSecond number
---@return boolean ok
---@return string? reason
function Open77.players.setRegen(id, pointsPerSecond) end

---`setRegenRate` for stamina.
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

---`setRegenEnabled` for health.
---@param id PlayerId
---@param enabled boolean
---@return boolean ok
---@return string? reason
function Open77.players.setRegenEnabled(id, enabled) end

---`setRegenEnabled` for stamina.
---@param id PlayerId
---@param enabled boolean
---@return boolean ok
---@return string? reason
function Open77.players.setStaminaRegenEnabled(id, enabled) end
