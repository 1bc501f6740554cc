-- The controller's commands, which the console and the exports share.

local config = require("match.config")
local deadline = require("match.deadline")
local history = require("match.history")
local lobby = require("match.lobby")
local phases = require("match.phases")
local report = require("match.report")
local roster = require("match.roster")
local status = require("match.status")
local text = require("match.text")
local turn = require("match.turn")
local world = require("match.world")

local MAX_SCORE = 1000000
local MAX_ADDED_SECONDS = 1800

---A handler returns the reply's data, or nil with a code and a detail.
---@alias Handler fun(command: table): table?, string?, string?

---@type table<string, Handler>
local controller = {}

---@param match Match?
---@param command table
---@return string? detail
local function wrongMatch(match, command)
	if match and command.match_id ~= nil and tostring(command.match_id) ~= match.config.match_id then
		return ("match %s is loaded"):format(match.config.match_id)
	end
end

---Makes the handler of a command that needs a match which has not ended.
---@param endedCode string The error code for a match that has ended.
---@param change fun(match: Match, command: table): string?, string? Refuses with a code and a detail.
---@return Handler
local function changing(endedCode, change)
	return function(command)
		local match = turn.catchUp()
		if not match then
			return nil, "no_match", "no match is loaded"
		elseif wrongMatch(match, command) then
			return nil, "wrong_match", wrongMatch(match, command)
		elseif match.result then
			return nil, endedCode, ("the match has ended (%s)"):format(match.result.reason)
		end

		local code, detail
		turn.run(function() code, detail = change(match, command) end)
		return not code and { phase = match.phase } or nil, code, detail
	end
end

---@param command table
---@param field string
---@param low integer
---@param high integer
---@return string? detail
local function badInteger(command, field, low, high)
	local value = command[field]
	if type(value) ~= "number" or not math.tointeger(value) or value < low or value > high then
		return ("%s: expected a whole number from %d to %d"):format(field, low, high)
	end
end

function controller.load_match(command)
	local match = turn.catchUp()
	local read, rejection = config.read(command.match, Open77.players.capacity())
	if not read then
		return nil, "config_rejected", rejection
	end
	local matchId = read.match_id or history.newId()
	if match and match.config.match_id == matchId then
		return { phase = match.phase, repeated = true }
	elseif history.has(matchId) then
		return { match_id = matchId, phase = "post_live", repeated = true }
	elseif match then
		return nil, "match_in_progress", ("match %s is in %s"):format(match.config.match_id, match.phase)
	end
	local free, owner = world.open()
	if not free then
		local detail = ("%s has the arena, and a match cannot run beside it; stop %s first"):format(owner, owner)
		return nil, "arena_in_use", detail
	end
	read.match_id = matchId
	history.add(matchId)
	---@diagnostic disable-next-line: missing-fields -- warmup sets the rest
	turn.load({ config = read, present = {}, reported = {} }, lobby.open)
	return { phase = "warmup", repeated = false }
end

function controller.get_server_status(command)
	local match = turn.catchUp()
	if wrongMatch(match, command) then
		return nil, "wrong_match", wrongMatch(match, command)
	end
	return status.ofServer(match)
end

controller.start_match = changing("not_in_warmup", function(match)
	if match.phase ~= "warmup" then
		return "not_in_warmup", "the match is in " .. match.phase
	elseif match.countdownAt then
		return
	end
	for _, team in ipairs(roster.TEAMS) do
		if roster.count(match, team).connected == 0 then
			return "team_empty", ("nobody of %s (%s) is connected"):format(team, match.config.names[team])
		end
	end
	if match.mapChange then
		return "map_loading", ("the game is still loading the map %s"):format(match.config.map)
	end
	report.log("info", "match %s was started by start_match", match.config.match_id)
	phases.countdown(match)
end)

controller.restart_warmup = changing("not_in_warmup", function(match)
	report.log("info", "the warmup of match %s was restarted", match.config.match_id)
	phases.warmup(match)
end)

controller.add_ready_time = changing("not_in_warmup", function(match, command)
	local problem = badInteger(command, "seconds", 1, MAX_ADDED_SECONDS)
	if problem then
		return "invalid_request", problem
	elseif not roster.isWaiting(match) then
		return "not_in_warmup", "nobody is being waited for any more"
	elseif not match.deadlineAt then
		return "no_deadline", "this warmup has no time limit"
	end
	phases.setDeadline(match, match.deadlineAt + math.tointeger(command.seconds) * 1000)
	report.log("info", "%d seconds were added to the ready deadline", command.seconds)
	text.announce("time_added", deadline.clock(deadline.secondsLeft(match.deadlineAt, GetGameTimer())))
end)

controller.cancel_match = changing("match_ended", function(match)
	phases.finish(match, "canceled")
end)

---Makes the handler of a command that has both scores.
---@param after fun(match: Match)
---@return Handler
local function scoring(after)
	return changing("match_ended", function(match, command)
		local problem = badInteger(command, "team1_score", 0, MAX_SCORE)
			or badInteger(command, "team2_score", 0, MAX_SCORE)
		if problem then
			return "invalid_request", problem
		end
		match.scores = { math.tointeger(command.team1_score), math.tointeger(command.team2_score) }
		after(match)
	end)
end

controller.end_match = scoring(function(match) phases.finish(match, "played") end)

for kind, handler in pairs(controller) do
	Open77.controller.register(kind, handler)
end

---Offers a handler to the game's own rules, as a function that returns `true` or `false, code`.
---@param name string
---@param handler Handler
---@param fields string[] The command's fields that the arguments stand for.
local function export(name, handler, fields)
	exports(name, function(...)
		local command = {}
		for n, field in ipairs(fields) do
			command[field] = select(n, ...)
		end
		local data, code = handler(command)
		return data ~= nil, code
	end)
end

export("end_match", controller.end_match, { "team1_score", "team2_score" })
export("set_score", scoring(report.prepareInterruption), { "team1_score", "team2_score" })
export("end_knife", changing("match_ended", function(match, command)
	if match.phase ~= "knife" then
		return "not_in_knife"
	end
	match.gameWinner = roster.OPPOSITE[command.side] and command.side
	phases.endKnife(match)
end), { "side" })
exports("status", function()
	local match = turn.catchUp()
	-- The round trip through JSON turns each json.null into nil.
	return match and json.decode(json.encode(status.ofMatch(match)) --[[@as string]])
end)

return controller
