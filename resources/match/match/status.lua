-- The answer to get_server_status.

local deadline = require("match.deadline")
local game = require("match.game")
local readiness = require("match.readiness")
local report = require("match.report")
local roster = require("match.roster")
local view = require("match.view")

local status = {}

---@param match Match
---@param group Group
---@return table
local function groupOf(match, group)
	local players = json.array()
	for place, seat in ipairs(match.config.seats) do
		if seat.group == group then
			local presence = match.present[place]
			players[#players + 1] = {
				steam_id = seat.identifier,
				name = presence and presence.name or seat.name or json.null,
				captain = seat.captain,
				connected = presence ~= nil,
				held = presence ~= nil and not presence.open,
				ready = readiness.isSeatReady(match, place),
			}
		end
	end
	return {
		name = match.config.names[group],
		awaited = group ~= "spectators" or readiness.isAsked(match.config, group),
		ready = readiness.isReady(match, group),
		forced = match.forced[group] or false,
		players = players,
	}
end

---@param match Match
---@return table
function status.ofMatch(match)
	local _, endsAt = view.clock(match)
	return {
		match_id = match.config.match_id,
		phase = match.phase,
		countdown = match.countdownAt ~= nil,
		seconds_left = endsAt and deadline.secondsLeft(endsAt, GetGameTimer()) or json.null,
		ready_mode = match.config.ready_mode,
		team1_side = roster.sideOf(match, "team1"),
		team2_side = roster.sideOf(match, "team2"),
		team1_score = match.scores[1],
		team2_score = match.scores[2],
		end_reason = match.result and match.result.reason or json.null,
		teams = {
			team1 = groupOf(match, "team1"),
			team2 = groupOf(match, "team2"),
			spectators = groupOf(match, "spectators"),
		},
	}
end

---@param match Match?
---@return table
function status.ofServer(match)
	local players = json.array()
	for _, id in ipairs(GetPlayers()) do
		if not Open77.players.isBot(id) then
			players[#players + 1] = report.player(match, GetPlayerIdentifier(id), GetPlayerName(id))
		end
	end
	return {
		map_name = game.mapName(),
		ready = game.isAttached(),
		config_error = json.null, -- a config with an error is never loaded
		players = players,
		match = match and status.ofMatch(match) or json.null,
	}
end

return status
