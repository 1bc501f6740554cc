-- Places each player in the ranked queue, once nobody holds them and they have a body.

local QUEUE = { x = 0, y = 400, z = 0 }

---@type table<integer, true>
local placed = Open77.state.load() or {}

---The gate and the client finish in either order, so both call this.
---@param playerId string
local function tryToPlace(playerId)
	local id = tonumber(playerId) --[[@as integer]]
	if placed[id] or not (Open77.ready.isReady(id) and Open77.players.getLifeState(id)) then
		return
	end
	placed[id] = true
	Open77.state.save(placed)
	Open77.players.teleport(id, QUEUE)
	-- After a timeout the gate is open, and the player may have no character.
	print(("%s queues as a %s"):format(GetPlayerName(id), exports.characters:roleOf(id) or "stranger"))
end

AddEventHandler("onPlayerReady", tryToPlace)
AddEventHandler("onPlayerLifeStateChanged", tryToPlace)

AddEventHandler("onPlayerDisconnected", function(playerId)
	placed[tonumber(playerId)] = nil
	Open77.state.save(placed)
end)
