-- Places and heals the players of a game whose bodies the host keeps: the arena, or the game of a program that
-- embeds the host. Only the arena has spawn points, so in any other game players stay where they are.
-- A game outside the process spawns its players by itself, and nothing here is used for it.

local game = require("match.game")
local roster = require("match.roster")

local HEALTH = 100
local RESPAWN_MS = 2000

local arena = game.arena
local players = Open77.players

local bodies = {}

---Marks everyone as unplaced, so that they are spawned again at the end of this turn.
---@param match Match
function bodies.newRound(match)
	match.fallen = {}
	for _, presence in pairs(match.present) do
		presence.placed, presence.respawnAt = nil, nil
	end
end

---@param match Match
---@param seat Seat
---@param id integer
---@param place integer
local function spawn(match, seat, id, place)
	local at = arena and arena.spawnFor(roster.sideOf(match, seat.group), place) or {}
	players.setMaxHealth(id, HEALTH)
	if players.isDead(id) then
		local position = at.position or assert(players.position(id))
		players.respawn(id, { position = position, heading = at.yaw, graceMs = 0 })
	elseif at.position then
		players.teleport(id, at.position, { heading = at.yaw })
	end
	players.setHealth(id, match.fallen[place] and 0 or HEALTH)
end

---The host shows a hidden player again after a death and after a reload, so every turn checks.
---@param id integer
local function conceal(id)
	if players.isVisible(id) then
		players.setVisible(id, false)
		players.setGhosted(id, true, { autoClear = false })
	end
end

---Shows the spectators again.
---@param match Match
function bodies.reveal(match)
	roster.eachPresent(match, function(seat, presence)
		if seat.group == "spectators" and players.getLifeState(presence.id) and presence.open then
			players.setVisible(presence.id, true)
			players.setGhosted(presence.id, false)
		end
	end)
end

---Spawns a player whose gate is open, if they have a body and a spawn is due.
---@param match Match
---@param place integer
---@param now integer
function bodies.settle(match, place, now)
	local seat = match.config.seats[place]
	local presence = match.present[place]
	local due = not presence.placed or presence.respawnAt and presence.respawnAt <= now
	if due and players.isDead(presence.id) ~= nil then
		presence.placed = true
		presence.respawnAt = nil
		spawn(match, seat, presence.id, place)
	end
	if seat.group == "spectators" and presence.placed then
		conceal(presence.id)
	end
end

---@param match Match
---@param id integer
function bodies.onLifeChanged(match, id)
	local seat, presence, place = roster.find(match, id)
	if not (seat and presence.placed and players.isDead(id)) then
		return
	elseif match.phase == "knife" then
		match.fallen[place] = true
	elseif arena or match.phase == "warmup" then -- Another game has its own rules for live play.
		presence.respawnAt = GetGameTimer() + RESPAWN_MS
	end
end

---@param match Match
---@param group Group
---@return Standing
function bodies.standing(match, group)
	local team = { connected = roster.count(match, group).connected, fallen = 0, alive = 0, health = 0 }
	for place, seat in ipairs(match.config.seats) do
		local presence = match.present[place]
		if seat.group == group and match.fallen[place] then
			team.fallen = team.fallen + 1
		elseif seat.group == group and presence and presence.placed then
			local health = (players.getHealth(presence.id) or {}).health or 0
			team.health = team.health + math.ceil(health)
			if health > 0 then
				team.alive = team.alive + 1
			else
				team.fallen = team.fallen + 1
			end
		end
	end
	return team
end

return bodies
