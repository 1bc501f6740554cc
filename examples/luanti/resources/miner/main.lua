-- Greets the players of a Luanti server, and rewards them for digging. Edit it while they play.

local WELCOME = "Welcome, %s. Dig %d nodes for a reward."
local NODES_PER_REWARD = 5
local REWARD = "default:apple"

---How many nodes each player has dug, by player id. Saved state carries the counts over a hot reload.
---@type table<integer, integer>
local dug = Open77.state.load() or {}

AddEventHandler("onPlayerReady", function(playerId)
	local id = tonumber(playerId) --[[@as integer]]
	Open77.chat.send(id, WELCOME:format(GetPlayerName(id), NODES_PER_REWARD))
end)

AddEventHandler("readyroom:game:dig", function(node)
	local id = source
	dug[id] = (dug[id] or 0) + 1
	Open77.state.save(dug)
	if dug[id] % NODES_PER_REWARD == 0 then
		Open77.game.command("give", id, REWARD)
		Open77.chat.send(id, ("That %s makes %d. Have an apple."):format(node, dug[id]))
	end
end)

AddEventHandler("onPlayerDisconnected", function(playerId)
	dug[tonumber(playerId)] = nil
	Open77.state.save(dug)
end)
