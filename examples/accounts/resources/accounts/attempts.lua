-- Counts attempts, to limit guessing. All counts start again every ten minutes.

local PERIOD_MS = 10 * 60 * 1000
-- This bounds the memory. Once it is reached, attempts under a new key are refused until the period ends.
local MAX_KEYS = 100000

local attempts = {}

---@type { endsAt: number, keys: integer, counts: table<string, integer> }
local period = { endsAt = 0, keys = 0, counts = {} }

---Counts an attempt, and returns a function that takes it back. Returns nil if the key has reached the limit.
---@param key string
---@param limit integer
---@return fun()? giveBack
function attempts.take(key, limit)
	if GetGameTimer() >= period.endsAt then
		period = { endsAt = GetGameTimer() + PERIOD_MS, keys = 0, counts = {} }
	end

	local counts = period.counts
	if not counts[key] and period.keys < MAX_KEYS then
		period.keys = period.keys + 1
		counts[key] = 0
	end
	if not counts[key] or counts[key] >= limit then
		return nil
	end

	counts[key] = counts[key] + 1
	return function()
		counts[key] = counts[key] - 1
	end
end

---Returns an IPv4 address as it is, and the first half of an IPv6 address, since one client has all of the second.
---@param address string
---@return string
function attempts.networkOf(address)
	if not address:find(":") then
		return address
	end
	local _, writtenGroups = address:gsub("%x+", "")
	local inFull = address:gsub("::", ":" .. ("0:"):rep(8 - writtenGroups))
	return inFull:match("%x+:%x+:%x+:%x+") or address
end

return attempts
