-- What clients are shown: the clan tags, and the event match:state.

local game = require("match.game")
local readiness = require("match.readiness")
local roster = require("match.roster")

local view = {}

---Returns the kind of clock that is running, and when it ends. A phase without a time limit has no end.
---@param match Match
---@return string kind
---@return integer? endsAt
function view.clock(match)
	if match.countdownAt then
		return "countdown", match.countdownAt
	end
	return match.phase, match.deadlineAt or match.endsAt
end

---@param match Match
---@param group Group
---@return table
local function groupOf(match, group)
	local players = json.array()
	for place, seat in ipairs(match.config.seats) do
		if seat.group == group then
			local presence = match.present[place]
			players[#players + 1] = {
				name = presence and presence.name or seat.name or seat.identifier,
				playerId = presence and presence.id,
				captain = seat.captain,
				ready = readiness.isSeatReady(match, place),
			}
		end
	end
	return {
		name = match.config.names[group],
		side = roster.sideOf(match, group),
		score = match.scores[roster.NUMBER[group]],
		ready = match.reported[group] or false,
		players = players,
	}
end

---The state that was last sent, as JSON, so that a turn that changed nothing sends nothing. It holds the time
---at which the clock ends in place of the time left, which would differ in every turn.
---@type string?
local shown

---@param match Match
function view.show(match)
	if not game.can("clientEvents") then
		return
	end
	local kind, endsAt = view.clock(match)
	local result = match.result
	local state = {
		matchId = match.config.match_id,
		phase = match.phase,
		readyMode = match.config.ready_mode,
		clock = { kind = kind, paused = not endsAt, remainingMs = endsAt },
		team1 = groupOf(match, "team1"),
		team2 = groupOf(match, "team2"),
		spectators = groupOf(match, "spectators"),
		result = result and { reason = result.reason, winner = result.winner_team },
	}
	local encoded = json.encode(state)
	if encoded ~= shown then
		shown = encoded
		state.clock.remainingMs = endsAt and math.max(endsAt - GetGameTimer(), 0)
		TriggerClientEvent("match:state", -1, state)
	end
end

---@param match Match
function view.tag(match)
	if not game.can("labels") then
		return
	end
	local waiting = roster.isWaiting(match)
	roster.eachPresent(match, function(seat, presence, place)
		local tag = waiting and readiness.isAsked(match.config, seat.group)
			and (readiness.isSeatReady(match, place) and "READY" or "NOT READY") or nil
		if tag ~= presence.tag then
			presence.tag = tag
			Open77.players.setTag(presence.id, tag)
		end
	end)
end

return view
