-- Handles players who connect and disconnect, and the opening and interruption of a match.

local briefing = require("match.briefing")
local game = require("match.game")
local phases = require("match.phases")
local report = require("match.report")
local roster = require("match.roster")
local text = require("match.text")
local view = require("match.view")
local world = require("match.world")

local lobby = {}

---Seats a rostered player, and kicks any other human.
---@param match Match
---@param id integer
function lobby.arrive(match, id)
	local identifier, name = GetPlayerIdentifier(id), GetPlayerName(id)
	if not name or Open77.players.isBot(id) then
		return
	elseif match.phase == "post_live" then
		DropPlayer(id, text.of("kick_over"))
		return
	end
	local place = roster.placeOf(match, identifier)
	report.emit("player_connect", { player = report.player(match, identifier, name), rejected = not place })
	if not place then
		DropPlayer(id, text.of("kick_stranger"))
		return
	end
	match.present[place] = { id = id, name = name }
	if roster.isWaiting(match) and match.config.seats[place].group ~= "spectators" then
		text.tell(id, "how_" .. match.config.ready_mode)
	end
	if not game.can("clientEvents") then
		briefing.greet(match, match.config.seats[place], match.present[place])
	end
end

---@param match Match
---@param id integer
---@param reason string
function lobby.depart(match, id, reason)
	local seat, presence, place = roster.find(match, id)
	if not seat then
		return
	end
	report.disconnect(match, place, reason)
	match.present[place] = nil
	if match.phase == "knife" and presence.placed then
		match.fallen[place] = true -- Otherwise a player could heal by reconnecting.
	end
end

---Reports a player whom a stopping server has dropped. They keep their seat, so that the match ends as
---interrupted and not as abandoned.
---@param match Match
---@param id integer
---@param reason string
function lobby.departAtShutdown(match, id, reason)
	local seat, _, place = roster.find(match, id)
	if seat then
		report.disconnect(match, place, reason)
	end
end

---Begins warmup, with whoever is connected already.
---@param match Match
function lobby.open(match)
	Open77.controller.setContext({ match_id = match.config.match_id })
	report.mapStart(match.config.map or game.mapName())
	phases.warmup(match)
	for _, id in ipairs(GetPlayers()) do
		lobby.arrive(match, id)
	end
end

---Tells the players that this resource is stopping. The host tells the controller, with the events
---that report.prepareInterruption left it.
---@param match Match
function lobby.interrupt(match)
	world.close(match)
	if not match.result then
		match.phase = "post_live"
		match.result = report.result(match, "interrupted")
		match.deadlineAt, match.countdownAt, match.endsAt = nil, nil, nil
		text.announce("end_interrupted")
		view.show(match)
	end
end

return lobby
