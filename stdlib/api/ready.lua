---@meta
-- # The gate
-- A resource makes a joining player wait by taking a hold on them. [The gate](gate.md) explains holds and sessions.
-- Here and throughout the API, a player's id may be a number or a numeric string.

---@alias PlayerId integer|string

Open77 = {}
Citizen = {}
Open77.ready = {}

---@class Participation
---@field timeoutMs? number
---@field livenessIntervalMs? number
---@field reason? string

---Makes every player who joins from now on arrive with a hold in this resource's name. A second call replaces the
---first. `timeoutMs` is how long a hold lasts unless it is refreshed. It defaults to 30,000, and is capped at 600,000.
---`livenessIntervalMs` is another name for `timeoutMs`. Fails with `invalid_timeout`.
---@param options? Participation
---@return boolean ok
---@return string? reason
function Open77.ready.participate(options) end

---Takes or refreshes this resource's hold on a player, restarts the hold's timeout, and returns the player's session.
---Fails with `already_ready` or `unknown_player`.
---@param id PlayerId
---@param reason? string
---@return integer? session
---@return string? reason
function Open77.ready.hold(id, reason) end

---Ends this resource's hold on a player. Pass the `session` so that a late release cannot affect the next player with
---the same id. If this was the last hold, `note` becomes the detail of `onPlayerReady`. Fails with `session_mismatch`,
---`not_held` or `unknown_player`.
---@param id PlayerId
---@param session? integer
---@param note? string
---@return boolean ok
---@return string? reason
function Open77.ready.release(id, session, note) end

---Returns true if no resource holds the player. The result is also true for an unknown id.
---@param id PlayerId
---@return boolean
function Open77.ready.isReady(id) end

---@class GateStatus
---@field known boolean
---@field ready boolean
---@field session? integer
---@field ageMs? integer
---@field holds { resource: string, reason: string, ageMs: integer, remainingMs: integer }[]

---Returns the player's session, the resources that hold them, and how long each hold has left.
---@param id PlayerId
---@return GateStatus
function Open77.ready.status(id) end
