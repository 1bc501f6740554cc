-- What the match does when a game outside the process attaches, detaches, or starts or ends a map.

local game = require("match.game")
local lobby = require("match.lobby")
local pause = require("match.pause")
local phases = require("match.phases")
local report = require("match.report")
local roster = require("match.roster")
local text = require("match.text")

local outside = {}

---Gives the players the whole time to get ready, since they could not while the game was away.
---@param match Match
function outside.onAttached(match)
	local whole = GetGameTimer() + (match.config.ready_timeout_seconds or 0) * 1000
	if match.deadlineAt and match.deadlineAt < whole then
		phases.setDeadline(match, whole)
	end
end

---Takes a match that has begun back to its warmup. A game that comes back may have lost its score, or have ended
---its map unheard, so no result from it could be trusted.
---@param match Match
---@param reason string
function outside.onDetached(match, reason)
	-- The host disconnects the players next. They leave their seats first, so that they make no team ready.
	roster.eachPresent(match, function(_, presence)
		lobby.depart(match, presence.id, reason)
	end)
	pause.onDetached(match)
	match.mapChange = nil

	if match.phase == "live" or match.countdownAt then
		phases.startOver(match, "game_lost", "the game has detached: " .. reason)
	end
end

---Takes a live match back to its warmup if the game has left its map without a result.
---@param match Match
function outside.onMapStart(match)
	if match.phase == "live" and not match.awaitsResult and not game.isOnMap(match.liveMap) then
		phases.startOver(match, "map_changed", "the game has loaded the map " .. game.mapName())
	end
end

---Ends a live match with the game's score. A side that the game does not name has no points.
---@param match Match
---@param result MapResult
function outside.onMapEnd(match, result)
	if match.phase ~= "live" or match.awaitsResult then
		return
	end
	local scores = result.scores
	if not (scores.ct or scores.t) then
		match.awaitsResult = true
		report.log("warn", "the map of match %s has ended with no score for ct or t, so it waits for end_match",
			match.config.match_id)
		text.announce("no_score")
		return
	end
	for number, team in ipairs(roster.TEAMS) do
		match.scores[number] = scores[roster.sideOf(match, team)] or 0
	end
	phases.finish(match, "played")
end

return outside
