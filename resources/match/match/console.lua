-- The operator's command, `match`.

local controller = require("match.controller")
local deadline = require("match.deadline")

local USAGE = "usage: match load @FILE | status | start | addtime SECONDS | restart | end SCORE1 SCORE2 | cancel"

---@param team table A team of the status.
---@return string
local function describe(team)
	local players = {}
	for n, player in ipairs(team.players) do
		local state = not player.connected and "absent" or player.held and "joining" or player.ready and "ready"
		players[n] = ("%s (%s)"):format(player.connected and player.name or player.steam_id, state or "not ready")
	end
	return ("%s%s: %s"):format(team.name, team.forced and ", forced ready" or "", table.concat(players, ", "))
end

---@return string
local function summary()
	local match = assert(controller.get_server_status({})).match
	if match == json.null then
		return "no match is loaded"
	end
	local left = match.seconds_left ~= json.null and (", %s left"):format(deadline.clock(match.seconds_left)) or ""
	local lines = {
		("match %s: %s%s"):format(match.match_id, match.countdown and "countdown" or match.phase, left),
		("[%s] %s"):format(match.team1_side, describe(match.teams.team1)),
		("[%s] %s"):format(match.team2_side, describe(match.teams.team2)),
	}
	if #match.teams.spectators.players > 0 then
		lines[4] = "[spec] " .. describe(match.teams.spectators)
	end
	return table.concat(lines, "\n")
end

---The subcommands, by name. Like a controller's handler, each returns data, or nil with a code and a detail.
---@type table<string, fun(args: string[], raw: string): table?, string?, string?>
local ACTIONS = {
	status = function() return {} end,
	start = function() return controller.start_match({}) end,
	restart = function() return controller.restart_warmup({}) end,
	cancel = function() return controller.cancel_match({}) end,
	addtime = function(args) return controller.add_ready_time({ seconds = tonumber(args[2]) }) end,
	["end"] = function(args)
		return controller.end_match({ team1_score = tonumber(args[2]), team2_score = tonumber(args[3]) })
	end,
	load = function(args, raw)
		local source = raw:match("^%S+%s+%S+%s+({.*)") or args[2]
		if not source or source:find("^@") then
			local detail = "give @FILE at the server's own console or to readyroom exec, or else the JSON"
			return nil, "invalid_request", detail
		end
		local given, problem = json.decodeJsonc(source)
		if problem then
			return nil, "config_rejected", problem
		end
		-- The file may be a whole load_match command.
		local data, code, detail = controller.load_match({ match = type(given) == "table" and given.match or given })
		if data and data.match_id then
			detail = ("match %s has been played here; give it another match_id"):format(data.match_id)
			return nil, "already_played", detail
		end
		return data, code, detail
	end,
}

RegisterCommand("match", function(id, args, raw)
	local action = ACTIONS[(args[1] or "status"):lower()]
	if not action then
		Open77.chat.send(id, { type = "error", text = USAGE })
		return
	end
	local data, code, detail = action(args, raw)
	Open77.chat.send(id, data and summary() or { type = "error", text = ("%s: %s"):format(code, detail) })
end, true)
