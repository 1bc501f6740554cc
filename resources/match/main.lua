-- A ready-up gamemode: one rostered match at a time, driven by a controller.
-- This file only connects the host's events to the modules that answer them.

local bodies = require("match.bodies")
local chat = require("match.chat")
local game = require("match.game")
local lobby = require("match.lobby")
local outside = require("match.outside")
local text = require("match.text")
local turn = require("match.turn")
local world = require("match.world")

require("match.controller")
require("match.console")
if game.arena then
	require("arena.knives")
end

---Handles a host event about a player, while a match is loaded.
---@param event string
---@param handle fun(match: Match, id: integer, ...: string)
local function onPlayerEvent(event, handle)
	AddEventHandler(event, function(id, ...)
		turn.run(handle, tonumber(id), ...)
	end)
end

onPlayerEvent("onPlayerConnected", lobby.arrive)
if not game.isOutside then
	onPlayerEvent("onPlayerLifeStateChanged", bodies.onLifeChanged)
end
-- Each turn ends by placing, tagging and counting whoever needs it, so these events need no other change.
onPlayerEvent("onPlayerReady", function() end)
AddEventHandler("onPlayerSideChange", function(id)
	turn.runIf(world.isOnWrongSide, function() end, tonumber(id))
end)

AddEventHandler("onPlayerDisconnected", function(id, reason)
	local match = turn.match()
	if match and Open77.runtime.isStopping() then
		lobby.departAtShutdown(match, tonumber(id) --[[@as integer]], reason)
	else
		turn.run(lobby.depart, tonumber(id), reason)
	end
end)

---@param id string
---@param line string
local function onChat(id, _, line)
	local command = chat.parse(line)
	if command and turn.match() then
		CancelEvent()
		turn.run(chat.obey, tonumber(id), command)
	end
end

AddEventHandler("chatMessage", onChat)
AddEventHandler("chatCommand", onChat)

RegisterNetEvent("match:changeSide", function()
	if turn.match() then
		text.tell(source, "fixed_sides")
	end
end)

---Handles an event of a game outside the process. A server that is stopping ends the match as interrupted instead.
---@param event string
---@param handle fun(match: Match, detail: any)
local function onGameEvent(event, handle)
	AddEventHandler(event, function(detail)
		if not Open77.runtime.isStopping() then
			turn.run(handle, detail)
		end
	end)
end

onGameEvent("readyroom:game:attached", outside.onAttached)
onGameEvent("readyroom:game:detached", outside.onDetached)
onGameEvent("readyroom:game:mapStart", outside.onMapStart)
onGameEvent("readyroom:game:mapEnd", outside.onMapEnd)

AddEventHandler("onResourceStart", function(name)
	if name == GetCurrentResourceName() then
		turn.run(function() end) -- This sets the timer again for a match that a reload has kept.
	end
end)

AddEventHandler("onResourceStop", function(name, reason)
	local match = turn.match()
	if match and name == GetCurrentResourceName() and reason ~= "reload" then
		lobby.interrupt(match)
	end
end)
