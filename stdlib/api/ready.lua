---@meta
-- # The gate
-- See [the gate](gate.md). A player id is a number or a numeric string, here and everywhere.

---@alias PlayerId integer|string

Open77 = {}
Citizen = {}
Open77.ready = {}

---@class Participation
---@field timeoutMs? number
---@field livenessIntervalMs? number
---@field reason? string

---Gives every later joiner a hold in this resource's name. A second call replaces the first.
---`timeoutMs` defaults to 30,000 and is capped at 600,000. `livenessIntervalMs` is another name for it.
---Fails with `invalid_timeout`.
---@param options? Participation
---@return boolean ok
---@return string? reason
function Open77.ready.participate(options) end

---Takes or refreshes this resource's hold, and restarts its deadline. Fails with `already_ready` or `unknown_player`.
---@param id PlayerId
---@param reason? string
---@return integer? session
---@return string? reason
function Open77.ready.hold(id, reason) end

---Clears this resource's hold. Fails with `session_mismatch`, `not_held` or `unknown_player`.
---@param id PlayerId
---@param session? integer
---@param note? string
---@return boolean ok
---@return string? reason
function Open77.ready.release(id, session, note) end

---True when nothing holds the player, and for an unknown id.
---@param id PlayerId
---@return boolean
function Open77.ready.isReady(id) end

---@class GateStatus
---@field known boolean
---@field ready boolean
---@field session? integer
---@field ageMs? integer
---@field holds { resource: string, reason: string, ageMs: integer, remainingMs: integer }[]

---Who holds the player, and for how much longer.
---@param id PlayerId
---@return GateStatus
function Open77.ready.status(id) end
