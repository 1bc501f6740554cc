-- The ids of the matches that this host has loaded, kept across restarts so that none is played twice.

local PREFIX = "loaded:"
local MAX_ENTRIES = 4096
local FORGET_AT_ONCE = 512

local history = {}

---@param matchId string
---@return boolean
function history.has(matchId)
	return Open77.kvp.has(PREFIX .. matchId)
end

---Makes room in a full history, which by default leaves at least the last 3,000.
local function forgetOldest()
	local rows = Open77.kvp.find(PREFIX) or {}
	table.sort(rows, function(a, b) return a.value < b.value end)
	for n = 1, math.min(FORGET_AT_ONCE, #rows) do
		Open77.kvp.delete(rows[n].key)
	end
end

---@param matchId string
function history.add(matchId)
	local usage = Open77.kvp.stats()
	if usage.entries >= math.min(MAX_ENTRIES, usage.maximumEntries) then
		forgetOldest()
	end
	local serial = Open77.kvp.increment("serial") or 0
	Open77.kvp.set(PREFIX .. matchId, serial)
end

---@return string
local function randomHexDigit()
	return ("%x"):format(math.random(0, 15))
end

---Returns a random UUID that is not in the history.
---@return string
function history.newId()
	local matchId
	repeat
		matchId = ("xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx"):gsub("x", randomHexDigit)
	until not history.has(matchId)
	return matchId
end

return history
