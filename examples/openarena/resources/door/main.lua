-- Keeps each player among the spectators until they choose a team. Edit it while people play.

local QUESTION = "Welcome, %s! Press T, and type /play red or /play blue."
local ANSWER = "Have fun, %s."
local SIDES = { red = "t", blue = "ct" }
local RENEW_MS = 5000

-- Everyone who connects arrives held in this resource's name.
Open77.ready.participate({ timeoutMs = 15000, reason = "choosing_a_team" })

---The session of each player who has not chosen yet, by player id.
---@type table<integer, integer>
local waiting = {}

---@param id integer
local function ask(id)
	waiting[id] = Open77.ready.status(id).session
	Open77.ready.hold(id, "choosing_a_team")
	Open77.chat.send(id, QUESTION:format(GetPlayerName(id)))
end

AddEventHandler("onPlayerConnected", function(playerId)
	ask(tonumber(playerId) --[[@as integer]])
end)

AddEventHandler("onPlayerDisconnected", function(playerId)
	waiting[tonumber(playerId)] = nil
end)

RegisterCommand("play", function(id, args)
	local side = SIDES[args[1]]
	if not waiting[id] then
		return
	elseif not side then
		ask(id)
		return
	end

	Open77.players.setSide(id, side)
	Open77.ready.release(id, waiting[id], "chose")
	waiting[id] = nil
	Open77.chat.send(id, ANSWER:format(GetPlayerName(id)))
end)

-- A hold that is not renewed times out.
---@async
CreateThread(function()
	while true do
		Wait(RENEW_MS)
		for id in pairs(waiting) do
			Open77.ready.hold(id, "choosing_a_team")
		end
	end
end)

-- A save drops this resource's holds. Holding here, while the script loads, keeps those gates shut.
for _, id in ipairs(GetPlayers()) do
	if not Open77.ready.isReady(id) then
		ask(id)
	end
end
