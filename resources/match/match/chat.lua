-- The players' commands.

local briefing = require("match.briefing")
local game = require("match.game")
local pause = require("match.pause")
local phases = require("match.phases")
local readiness = require("match.readiness")
local report = require("match.report")
local roster = require("match.roster")
local text = require("match.text")

---@alias ChatCommand fun(match: Match, seat: Seat, presence: Presence)

---Returns whether a player may use the ready commands, and tells them why if they may not.
---@param match Match
---@param presence Presence
---@return boolean
local function mayReady(match, presence)
	local mode = match.config.ready_mode
	if mode ~= "manual" then
		text.tell(presence.id, "how_" .. mode)
	elseif not presence.open then
		text.tell(presence.id, "still_joining")
	end
	return mode == "manual" and presence.open == true
end

---@param wanted boolean
---@return ChatCommand
local function setReady(wanted)
	return function(match, seat, presence)
		local ignored = seat.group == "spectators" and not readiness.isAsked(match.config, seat.group)
		if not roster.isWaiting(match) or ignored or not mayReady(match, presence) then
			return
		end
		if match.forced[seat.group] then
			text.tell(presence.id, wanted and "already_ready" or "covered", match.config.names[seat.group])
		elseif (presence.ready or false) == wanted then
			text.tell(presence.id, wanted and "already_ready" or "already_unready")
		else
			presence.ready = wanted
			text.announce(wanted and "ready" or "unready", presence.name, readiness.tally(match))
		end
	end
end

---@type ChatCommand
local function forceReady(match, seat, presence)
	local config = match.config
	local group = seat.group
	local id = presence.id
	if not roster.isWaiting(match) or not config.allow_force_ready or not mayReady(match, presence) then
		return
	end

	local isTeam = group ~= "spectators"
	local captain = roster.captainOf(match, group)
	if not readiness.isAsked(config, group) then
		text.tell(id, "not_awaited")
	elseif isTeam and not seat.captain then
		text.tell(id, captain and "only_named_captain" or "only_captain", captain and captain.name)
	elseif match.forced[group] then
		text.tell(id, "already_forced", config.names[group])
	elseif isTeam and roster.count(match, group).open < config.min_players_to_ready then
		text.tell(id, "too_few", config.min_players_to_ready)
	else
		match.forced[group] = true
		text.announce("forced", presence.name, config.names[group])
		report.log("warn", "%s was forced ready by %s, named %s", group, seat.identifier, json.encode(presence.name))
	end
end

---Makes a command with which the winning captain chooses a side.
---@param wanted fun(own: Side): Side
---@return ChatCommand
local function choose(wanted)
	return function(match, seat, presence)
		if match.phase ~= "side_choice" or seat.group ~= match.chooser then
			return
		elseif not seat.captain then
			text.tell(presence.id, "not_chooser")
			return
		end
		local own = roster.sideOf(match, seat.group) --[[@as Side]]
		phases.chooseSide(match, wanted(own) ~= own)
	end
end

local ready, unready = setReady(true), setReady(false)
local swap = choose(function(own) return roster.OPPOSITE[own] end)

---@type table<string, ChatCommand>
local COMMANDS = {
	ready = ready,
	r = ready,
	unready = unready,
	notready = unready,
	ur = unready,
	forceready = forceReady,
	stay = choose(function(own) return own end),
	swap = swap,
	switch = swap,
	ct = choose(function() return "ct" end),
	t = choose(function() return "t" end),
}

-- In a game that runs in the process, these words are left to the owner's own resources.
if game.isOutside then
	COMMANDS.status = briefing.tell
	COMMANDS.pause = pause.ask
	COMMANDS.unpause = pause.agreeToResume
end

local chat = {}

---@param line string
---@return ChatCommand?
function chat.parse(line)
	return COMMANDS[line:lower():match("^%s*[!./](%a+)%s*$")]
end

---@param match Match
---@param id integer
---@param command ChatCommand
function chat.obey(match, id, command)
	local seat, presence = roster.find(match, id)
	if seat then
		command(match, seat, presence)
	end
end

return chat
