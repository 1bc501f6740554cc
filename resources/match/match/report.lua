-- Builds and sends the events of the controller's log.

local roster = require("match.roster")

local VERSION = Open77.resource.metadata(GetCurrentResourceName(), "version")

local report = {}

report.emit = Open77.controller.emit

---@param level "info"|"warn"
---@param message string
function report.log(level, message, ...)
	message = message:format(...)
	Open77.log[level](message)
	report.emit("log", { level = level, message = message })
end

---@param phase Phase
---@return table
local function phaseChange(phase)
	return { type = "phase_change", allocation_id = Open77.controller.allocationId(), phase = phase }
end

---@param phase Phase
function report.phase(phase)
	report.emit("phase_change", phaseChange(phase))
end

---@param mapName string
function report.mapStart(mapName)
	report.emit("map_start", {
		map_name = mapName,
		plugin_version = VERSION,
		lua_version = Open77.runtime.luaVersion(),
	})
end

---A player as events and the status show them.
---@param match Match?
---@param identifier string?
---@param name string?
---@return table
function report.player(match, identifier, name)
	local player = { steam_id = identifier, name = name, side = json.null, team = json.null }
	local seat = match and match.config.seats[roster.placeOf(match, identifier)]
	if match and seat then
		player.side = roster.sideOf(match, seat.group)
		player.team = roster.NUMBER[seat.group] or json.null
	end
	return player
end

---@param match Match
---@param place integer
---@param reason string
function report.disconnect(match, place, reason)
	local player = report.player(match, match.config.seats[place].identifier, match.present[place].name)
	report.emit("player_disconnect", { player = player, reason = reason })
end

---The fields of a map_end.
---@param match Match
---@param reason string
---@param teams? table
---@return table
function report.result(match, reason, teams)
	local one, two = match.scores[1], match.scores[2]
	return {
		type = "map_end",
		reason = reason,
		winner_team = reason == "played" and one ~= two and (one > two and 1 or 2) or json.null,
		team1_score = one,
		team2_score = two,
		teams = teams or json.null,
	}
end

---Leaves the host the events that it must send if this resource, or the host itself, stops before the match ends.
---@param match Match
function report.prepareInterruption(match)
	Open77.controller.setWill({ report.result(match, "interrupted"), phaseChange("post_live") })
end

return report
