-- The waiting pattern: place a player only once nobody holds them and they have a body.

local LOBBY = { x = 100, y = 200, z = 10 }
local WELCOME = "Welcome to the lobby, %s."

---Players whose client has announced itself and who are not placed yet.
---Saved state carries them over a hot reload.
---@type table<integer, true>
local announced = Open77.state.load() or {}

---@param id integer
---@param waiting true?
local function setAnnounced(id, waiting)
	announced[id] = waiting
	Open77.state.save(announced)
end

---The gate and the client finish in either order, so both call this.
---@param id integer
local function tryToPlace(id)
	if not (announced[id] and Open77.ready.isReady(id) and Open77.players.getLifeState(id)) then
		return
	end
	setAnnounced(id, nil)
	Open77.players.teleport(id, LOBBY)
	Open77.chat.send(id, WELCOME:format(GetPlayerName(id)))
	print(("placed player %d in the lobby"):format(id))
end

-- A real gamemode would wait for an event from its own client script. This example has no such script,
-- so it uses the event that every client sends on entering the world.
RegisterNetEvent("open77:session:gameplayReady", function()
	setAnnounced(source, true)
	tryToPlace(source)
end)

-- Host events give ids as strings, while `source` is a number.
AddEventHandler("onPlayerReady", function(playerId)
	tryToPlace(tonumber(playerId) --[[@as integer]])
end)

AddEventHandler("onPlayerDisconnected", function(playerId)
	setAnnounced(tonumber(playerId) --[[@as integer]], nil)
end)
