-- Moves a match through its phases, from warmup to its end.

local bodies = require("match.bodies")
local deadline = require("match.deadline")
local game = require("match.game")
local knife = require("match.knife")
local readiness = require("match.readiness")
local report = require("match.report")
local roster = require("match.roster")
local text = require("match.text")
local world = require("match.world")

local COUNTDOWN_SECONDS = 15
-- Where clients cannot show the countdown, chat counts these seconds.
local COUNTED_SECONDS = { 10, 5, 3, 2, 1 }
local REMINDER_MS = 30000

-- Players stay this long after a match that was called off, and after a match that was played.
local KICK_MS = 10000
local KICK_AFTER_PLAY_MS = 60000

local phases = {}

---@param match Match
local function stopWarmupClocks(match)
	match.deadlineAt, match.warnAt, match.remindAt, match.countdownAt = nil, nil, nil, nil
	match.countAt = nil
	match.mapRestart = nil
end

---@param match Match
---@param phase Phase
---@param lastsMs? integer
local function enter(match, phase, lastsMs)
	stopWarmupClocks(match)
	match.endsAt = lastsMs and GetGameTimer() + lastsMs
	if match.phase ~= phase then
		match.phase = phase
		report.phase(phase)
	end
end

---@param match Match
---@param at integer
function phases.setDeadline(match, at)
	match.deadlineAt = at
	match.warnAt = deadline.nextWarning(at, GetGameTimer())
end

---Enters warmup, for the first time or again.
---@param match Match
function phases.warmup(match)
	local config = match.config
	local now = GetGameTimer()
	enter(match, "warmup")
	match.forced = {}
	match.scores = { 0, 0 }
	match.chooser = nil
	match.gameWinner = nil
	match.awaitsResult = nil
	match.team1Side = config.sides == "team1_t" and "t" or "ct"
	for _, presence in pairs(match.present) do
		presence.ready = nil
	end
	if config.ready_timeout_seconds then
		phases.setDeadline(match, now + config.ready_timeout_seconds * 1000)
	end
	match.remindAt = config.ready_mode == "manual" and now + REMINDER_MS or nil
	bodies.newRound(match)
	report.prepareInterruption(match)
	text.announce("warmup", config.names.team1, config.names.team2)
end

---Goes back to the warmup because of something that the game has done, and says why.
---@param match Match
---@param notice string The key of what the players are told.
---@param why string For the log.
function phases.startOver(match, notice, why)
	report.log("warn", "match %s goes back to its warmup, because %s", match.config.match_id, why)
	text.announce(notice)
	phases.warmup(match)
end

---Returns when chat next counts down, or nil if it has counted its last second.
---@param match Match
---@param now integer
---@return integer?
local function nextCount(match, now)
	for _, seconds in ipairs(COUNTED_SECONDS) do
		local at = match.countdownAt - seconds * 1000
		if at > now then
			return at
		end
	end
end

---@param match Match
function phases.countdown(match)
	stopWarmupClocks(match)
	match.countdownAt = GetGameTimer() + COUNTDOWN_SECONDS * 1000
	if not game.can("clientEvents") then
		match.countAt = nextCount(match, GetGameTimer())
	end
	report.emit("countdown_start", { seconds = COUNTDOWN_SECONDS })
	text.announce("countdown", COUNTDOWN_SECONDS)
end

---@param match Match
function phases.goLive(match)
	enter(match, "live")
	match.liveMap = game.mapName()
	bodies.newRound(match)
	report.emit("going_live", { team1_side = match.team1Side, rules = match.config.rules })
	text.announce("live")
end

---@param match Match
local function startKnife(match)
	enter(match, "knife", match.config.knife_seconds * 1000)
	bodies.newRound(match)
	report.emit("knife_start")
	text.announce("knife")
end

---Starts play. A game that can restart its map does that first, so that nothing of the warmup counts.
---@param match Match
local function endCountdown(match)
	if match.config.sides == "knife" then
		startKnife(match)
	elseif game.can("maps") then
		match.countAt = nil
		match.mapRestart = {}
	else
		phases.goLive(match)
	end
end

---@param match Match
function phases.endKnife(match)
	local one, two = bodies.standing(match, "team1"), bodies.standing(match, "team2")
	local winner = knife.winner(match, one, two)
	local seconds = match.config.knife_decision_seconds
	report.emit("knife_end", {
		winner_team = roster.NUMBER[winner],
		winner_side = roster.sideOf(match, winner),
		team1_alive = one.alive,
		team2_alive = two.alive,
		team1_health = one.health,
		team2_health = two.health,
	})
	match.chooser = winner
	enter(match, "side_choice", seconds * 1000)
	text.announce("knife_won", match.config.names[winner], seconds)
end

---@param match Match
---@param swap boolean
function phases.chooseSide(match, swap)
	local choice = swap and "swap" or "stay"
	if swap then
		match.team1Side = roster.OPPOSITE[match.team1Side]
	end
	report.emit("side_choice", { team = roster.NUMBER[match.chooser], choice = choice, team1_side = match.team1Side })
	text.announce("chose_" .. choice, match.config.names[match.chooser])
	phases.goLive(match)
end

---Ends the match. Everyone is kicked a little later, and the host is then free.
---@param match Match
---@param reason "ready_timeout"|"canceled"|"abandoned"|"played"
---@param teams? table
function phases.finish(match, reason, teams)
	local names = match.config.names
	match.result = report.result(match, reason, teams)
	text.announce("end_" .. reason, names.team1, match.scores[1], names.team2, match.scores[2])
	report.emit("map_end", match.result)
	Open77.controller.setWill(nil)
	enter(match, "post_live", reason == "played" and KICK_AFTER_PLAY_MS or KICK_MS)
end

---@param match Match
local function close(match)
	local reason = text.of("kick_over")
	world.close(match)
	roster.eachPresent(match, function(_, presence, place)
		report.disconnect(match, place, reason)
		DropPlayer(presence.id, reason)
	end)
	match.closed = true
	match.endsAt = nil
	Open77.controller.setContext(nil)
end

---@param match Match
local function expire(match)
	local teams = readiness.snapshot(match)
	report.log("warn", "the ready deadline of match %s has passed", match.config.match_id)
	phases.finish(match, "ready_timeout", teams)
end

---@param match Match
---@param now integer
local function warn(match, now)
	local seconds = deadline.secondsLeft(match.deadlineAt, now)
	local awaited = readiness.awaited(match)
	match.warnAt = deadline.nextWarning(match.deadlineAt, now)
	if seconds <= 60 then
		text.announce("warning", deadline.clock(seconds))
	else
		local who = awaited[2] == "team2" and text.of("both_teams") or match.config.names[awaited[1]]
		text.announce("warning_naming", deadline.clock(seconds), who)
	end
end

---@param match Match
---@param now integer
local function remind(match, now)
	local names = readiness.unready(match)
	match.remindAt = now + REMINDER_MS - (now - match.remindAt) % REMINDER_MS
	if #names > 0 then
		text.announce("reminder", table.concat(names, ", "))
	end
end

---What each phase does when its time is up.
---@type table<Phase, fun(match: Match)>
local TIME_UP = {
	knife = phases.endKnife,
	side_choice = function(match) phases.chooseSide(match, false) end,
	post_live = close,
}

---Does whatever has come due. The deadline is checked first, so that no warning or reminder follows its expiry.
---@param match Match
---@param now integer
function phases.keepTime(match, now)
	if match.deadlineAt and match.deadlineAt <= now then
		expire(match)
	elseif match.countdownAt and match.countdownAt <= now and not match.mapRestart then
		endCountdown(match)
	elseif match.endsAt and match.endsAt <= now then
		TIME_UP[match.phase](match)
	end
	if match.countAt and match.countAt <= now then
		match.countAt = nextCount(match, now)
		text.announce("count", deadline.secondsLeft(match.countdownAt, now))
	end
	if match.warnAt and match.warnAt <= now then
		warn(match, now)
	end
	if match.remindAt and match.remindAt <= now then
		remind(match, now)
	end
end

---Returns the next time at which a clock runs out or a player respawns, or nil if nothing is waiting.
---@param match Match
---@return integer?
function phases.nextDue(match)
	local countdownAt = not match.mapRestart and match.countdownAt
	local first = math.min(
		match.deadlineAt or countdownAt or match.endsAt or math.huge,
		match.countAt or math.huge,
		match.sideRetryAt or math.huge,
		match.mapChange and match.mapChange.dueAt or math.huge,
		match.warnAt or math.huge,
		match.remindAt or math.huge
	)
	for _, presence in pairs(match.present) do
		first = math.min(first, presence.respawnAt or math.huge)
	end
	return math.tointeger(first)
end

---@param match Match
local function checkReadiness(match)
	local all = true
	for _, group in ipairs(readiness.groups(match.config)) do
		local ready = readiness.isReady(match, group)
		if ready ~= (match.reported[group] or false) then
			match.reported[group] = ready
			report.emit("team_ready_status_changed", { team = group, ready = ready, game_state = match.phase })
		end
		all = all and ready
	end
	if all and game.isOnMap(match.config.map) then
		phases.countdown(match)
	end
end

---Moves on if the players' readiness, absence or deaths call for it.
---@param match Match
function phases.judge(match)
	if roster.isWaiting(match) then
		checkReadiness(match)
	elseif match.phase == "warmup" or match.phase == "post_live" then
		return
	elseif roster.count(match, "team1").connected + roster.count(match, "team2").connected == 0 then
		phases.finish(match, "abandoned")
	elseif match.phase == "knife" then
		if knife.isOut(bodies.standing(match, "team1")) or knife.isOut(bodies.standing(match, "team2")) then
			phases.endKnife(match)
		end
	end
end

return phases
