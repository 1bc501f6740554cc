-- Pauses in live play. One player may ask for a pause, and it takes both teams to end it.

local game = require("match.game")
local report = require("match.report")
local roster = require("match.roster")
local text = require("match.text")

local pause = {}

---Returns whether a player may use the pause commands, and tells them why if they may not.
---@param match Match
---@param seat Seat
---@param presence Presence
---@return boolean
local function mayAsk(match, seat, presence)
	if not game.can("pausing") then
		text.tell(presence.id, "cannot_pause")
	elseif match.phase ~= "live" or seat.group == "spectators" then
		text.tell(presence.id, "only_live_pause")
	elseif match.pauseChange then
		text.tell(presence.id, "pause_pending")
	else
		return true
	end
	return false
end

---@type ChatCommand
function pause.ask(match, seat, presence)
	if not mayAsk(match, seat, presence) then
		return
	elseif match.paused then
		text.tell(presence.id, "already_paused")
	else
		match.pauseChange = { paused = true, team = seat.group }
	end
end

---@type ChatCommand
function pause.agreeToResume(match, seat, presence)
	if not mayAsk(match, seat, presence) then
		return
	elseif not match.paused then
		text.tell(presence.id, "not_paused")
	elseif match.paused.agreed[seat.group] then
		text.tell(presence.id, "already_agreed")
	else
		match.paused.agreed[seat.group] = true
		text.announce("would_resume", match.config.names[seat.group])
	end
end

---Returns whether every team that has a player connected has asked to play on.
---@param match Match
---@return boolean
local function isResumeAgreed(match)
	for _, team in ipairs(roster.TEAMS) do
		if not match.paused.agreed[team] and roster.count(match, team).connected > 0 then
			return false
		end
	end
	return true
end

---Asks the game to resume once the teams agree, or once the match is not live.
---@param match Match
function pause.settle(match)
	if match.paused and not match.pauseChange and (match.phase ~= "live" or isResumeAgreed(match)) then
		match.pauseChange = { paused = false }
	end
end

---Takes the game's answer to the match's pauseChange.
---@param match Match
---@param failure string?
function pause.answered(match, failure)
	local change = assert(match.pauseChange)
	match.pauseChange = nil
	if failure then
		report.log("warn", "the game did not %s: %s", change.paused and "pause" or "resume", failure)
		text.announce(change.paused and "pause_failed" or "resume_failed")
		-- In live play the teams may ask again. In any other phase a second order would fail as the first did.
		local mayAskAgain = match.paused and match.phase == "live"
		match.paused = mayAskAgain and { agreed = {} } or nil
	elseif change.paused then
		match.paused = { agreed = {} }
		text.announce("paused", match.config.names[change.team])
	else
		match.paused = nil
		text.announce("resumed")
	end
end

---Gives up on an answer from a game that has detached. The game may have paused all the same, so it is told to
---resume when it is back.
---@param match Match
function pause.onDetached(match)
	if match.pauseChange then
		match.pauseChange = nil
		match.paused = { agreed = {} }
	end
end

return pause
