-- A match's state, and who sits where in it. Everything here is plain data, so
-- that a hot reload can carry it over.

---@alias Phase "warmup"|"knife"|"side_choice"|"live"|"post_live"

---The connection that fills a seat.
---@class Presence
---@field id integer
---@field name string
---@field open? boolean The join gate has opened.
---@field ready? boolean They have typed !ready.
---@field tag? string The clan tag that they have been given.
---@field placed? boolean They have been put in the world for this phase.
---@field respawnAt? integer
---@field swingAt? integer When their knife may strike again.

---Times are those of GetGameTimer.
---@class Match
---@field config Config
---@field phase Phase
---@field present table<integer, Presence> By the seat's place in config.seats.
---@field team1Side Side
---@field scores integer[]
---@field forced table<Group, true>
---@field reported table<Group, boolean> The readiness that the controller last heard of.
---@field fallen table<integer, true> The seats that are out of the knife round.
---@field deadlineAt? integer
---@field warnAt? integer
---@field remindAt? integer
---@field countdownAt? integer When the countdown ends.
---@field countAt? integer When chat next counts down.
---@field sideRetryAt? integer When the game is asked again to move the players who are on a wrong side.
---@field mapChange? { dueAt: integer } A request for the config's map, and when its time is up.
---@field mapRestart? table A request to restart the map. The countdown stays at zero until the game answers.
---@field pauseChange? { paused: boolean, team?: Group } A request to pause or to resume, and who has asked.
---@field paused? { agreed: table<Group, true> } Set while the game is paused, with the teams that would play on.
---@field liveMap? string The map on which the match went live.
---@field awaitsResult? boolean The map has ended without a score, so only end_match can give the result.
---@field endsAt? integer When the knife round, the side choice or the end screen ends.
---@field gameWinner? Side The side that won the knife round by the game's own rules.
---@field chooser? Group The team that won the knife round, and chooses its side.
---@field result? table The fields of map_end.
---@field closed? boolean The host is free again.

local roster = {}

roster.TEAMS = { "team1", "team2" }
---@type table<Group, integer?>
roster.NUMBER = { team1 = 1, team2 = 2 }
---@type table<Side, Side>
roster.OPPOSITE = { ct = "t", t = "ct" }

---@param match Match
---@param identifier string?
---@return integer? place
function roster.placeOf(match, identifier)
	for place, seat in ipairs(match.config.seats) do
		if seat.identifier == identifier then
			return place
		end
	end
end

---Finds a connected player on the roster. If the seat is nil, the other results are placeholders.
---@param match Match
---@param id integer
---@return Seat? seat
---@return Presence presence
---@return integer place
function roster.find(match, id)
	for place, presence in pairs(match.present) do
		if presence.id == id then
			return match.config.seats[place], presence, place
		end
	end
	return nil, { id = id, name = "" }, 0
end

---Calls a function for each connected player, in the roster's order.
---@param match Match
---@param visit fun(seat: Seat, presence: Presence, place: integer)
function roster.eachPresent(match, visit)
	for place, seat in ipairs(match.config.seats) do
		if match.present[place] then
			visit(seat, match.present[place], place)
		end
	end
end

---@class Headcount
---@field size integer
---@field connected integer
---@field open integer Of those connected, how many have passed the gate.
---@field ready integer

---@param match Match
---@param group Group
---@return Headcount
function roster.count(match, group)
	local size, connected, open, ready = 0, 0, 0, 0
	for place, seat in ipairs(match.config.seats) do
		if seat.group == group then
			local presence = match.present[place]
			size = size + 1
			if presence then
				connected = connected + 1
				open = open + (presence.open and 1 or 0)
				ready = ready + (presence.ready and 1 or 0)
			end
		end
	end
	return { size = size, connected = connected, open = open, ready = ready }
end

---@param match Match
---@param group Group
---@return Side|"spec"
function roster.sideOf(match, group)
	if group == "spectators" then
		return "spec"
	end
	return group == "team1" and match.team1Side or roster.OPPOSITE[match.team1Side]
end

---@param match Match
---@param group Group
---@return Presence?
function roster.captainOf(match, group)
	for place, seat in ipairs(match.config.seats) do
		if seat.group == group and seat.captain then
			return match.present[place]
		end
	end
end

---Whether players may still ready up: warmup, before its countdown.
---@param match Match
---@return boolean
function roster.isWaiting(match)
	return match.phase == "warmup" and not match.countdownAt
end

return roster
