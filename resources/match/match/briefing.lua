-- Tells a player in chat where the match stands, for games whose clients cannot show match:state.

local deadline = require("match.deadline")
local readiness = require("match.readiness")
local roster = require("match.roster")
local text = require("match.text")

local briefing = {}

---Returns the names of the players whom a warmup waits for.
---@param match Match
---@return string[]
local function awaitedNames(match)
	if match.config.ready_mode == "manual" then
		return readiness.unready(match)
	end
	local names = {}
	for place, seat in ipairs(match.config.seats) do
		if seat.group ~= "spectators" and not readiness.isSeatReady(match, place) then
			local presence = match.present[place]
			names[#names + 1] = presence and presence.name or seat.name or seat.identifier
		end
	end
	return names
end

---@param match Match
---@param id integer
local function tellOfWarmup(match, id)
	local names = match.config.ready_mode ~= "external" and awaitedNames(match) or {}
	if match.mapChange then
		text.tell(id, "map_loading", match.config.map)
	elseif #names > 0 then
		text.tell(id, "reminder", table.concat(names, ", "))
	else
		text.tell(id, "how_" .. match.config.ready_mode)
	end
	if match.deadlineAt then
		text.tell(id, "warning", deadline.clock(deadline.secondsLeft(match.deadlineAt, GetGameTimer())))
	end
end

---Tells a player where the match stands.
---@type ChatCommand
function briefing.tell(match, _, presence)
	local id = presence.id
	local names = match.config.names
	if match.result then
		text.tell(id, "end_" .. match.result.reason, names.team1, match.scores[1], names.team2, match.scores[2])
	elseif match.awaitsResult then
		text.tell(id, "no_score")
	elseif match.phase == "live" then
		text.tell(id, match.paused and "already_paused" or "live")
	elseif match.countdownAt then
		text.tell(id, "countdown", deadline.secondsLeft(match.countdownAt, GetGameTimer()))
	else
		tellOfWarmup(match, id)
	end
end

---Tells a player who has just connected their team and, if the match has begun, how far it has come.
---@param match Match
---@param seat Seat
---@param presence Presence
function briefing.greet(match, seat, presence)
	if seat.group ~= "spectators" then
		text.tell(presence.id, "your_team", match.config.names[seat.group])
	end
	if not roster.isWaiting(match) then
		briefing.tell(match, seat, presence)
	end
end

return briefing
