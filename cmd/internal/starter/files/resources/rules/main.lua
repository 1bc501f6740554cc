-- Holds each new player at the gate until they have accepted the rules.

-- Everyone who connects from now on arrives already held in this resource's name.
Open77.ready.participate({ timeoutMs = 120000, reason = "reading_the_rules" })

---@param id integer
---@return boolean
local function hasAccepted(id)
	return Open77.kvp.has("accepted:" .. GetPlayerIdentifier(id))
end

-- Saving this file drops its holds. Taking them again while it loads keeps those gates shut.
for _, id in ipairs(GetPlayers()) do
	if not hasAccepted(id) then
		Open77.ready.hold(id)
	end
end

AddEventHandler("onPlayerConnected", function(playerId)
	-- Host events give ids as strings, while commands and `source` give numbers.
	local id = tonumber(playerId) --[[@as integer]]
	if hasAccepted(id) then
		Open77.ready.release(id, Open77.ready.status(id).session)
	else
		Open77.chat.send(id, "Be kind, and do not cheat. Type /accept to play.")
	end
end)

RegisterCommand("accept", function(id)
	local session = Open77.ready.status(id).session
	if Open77.ready.release(id, session) then
		Open77.kvp.set("accepted:" .. GetPlayerIdentifier(id), true)
	end
end)

AddEventHandler("onPlayerReady", function(playerId)
	Open77.chat.send(playerId, "Have fun.")
end)
