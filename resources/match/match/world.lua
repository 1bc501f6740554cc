-- The players' bodies: sides, spawns and knives. With another game in place of
-- the arena, players get their sides and health here, and stay where they are.

local roster = require("match.roster")

local HEALTH = 100
local RESPAWN_MS = 2000
local KNIFE = { reach = 72, damage = 34, everyMs = 400 }

local arena = Open77.arena
local players = Open77.players
local map = arena and arena.info().map

local world = {}

world.mapName = map and map.name or "default"

---@return boolean ok
---@return string? owner The resource that has the arena instead.
function world.open()
	if not arena then
		return true
	end
	local ok, _, owner = arena.start()
	return ok, owner
end

---@param match Match
function world.close(match)
	roster.eachPresent(match, function(seat, presence)
		if seat.group == "spectators" and players.getLifeState(presence.id) and presence.open then
			players.setVisible(presence.id, true)
			players.setGhosted(presence.id, false)
		end
	end)
	if arena then
		arena.stop()
	end
end

---Marks everyone as unplaced, so that they are spawned again at the end of this turn.
---@param match Match
function world.newRound(match)
	match.fallen = {}
	for _, presence in pairs(match.present) do
		presence.placed, presence.respawnAt = nil, nil
	end
end

---One side has the first half of the spawn points, and the other the rest.
---@param side string
---@param place integer
---@return { position?: Position, yaw?: number }
local function spawnFor(side, place)
	if not map then
		return {}
	end
	local half = math.max(#map.spawns // 2, 1)
	return map.spawns[math.min((place - 1) % half + 1 + (side == "t" and half or 0), #map.spawns)]
end

---@param match Match
---@param seat Seat
---@param id integer
---@param place integer
local function spawn(match, seat, id, place)
	local at = spawnFor(roster.sideOf(match, seat.group), place)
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

---Gives everyone whose gate is open their side, and a spawn once they have a body.
---@param match Match
---@param now integer
function world.settle(match, now)
	roster.eachPresent(match, function(seat, presence, place)
		local id = presence.id
		local side = roster.sideOf(match, seat.group)
		if not presence.open then
			return
		end
		if players.side(id) ~= side then
			players.setSide(id, side)
		end
		local due = not presence.placed or presence.respawnAt and presence.respawnAt <= now
		if due and players.isDead(id) ~= nil then
			presence.placed = true
			presence.respawnAt = nil
			spawn(match, seat, id, place)
		end
		if seat.group == "spectators" and presence.placed then
			conceal(id)
		end
	end)
end

---@param match Match
---@param id integer
---@return boolean
function world.isOnWrongSide(match, id)
	local seat = roster.find(match, id)
	return seat ~= nil and players.side(id) ~= roster.sideOf(match, seat.group)
end

---@param match Match
---@param id integer
function world.onLifeChanged(match, id)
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
function world.standing(match, group)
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

---@param match Match
---@param id integer
---@return boolean
local function maySwing(match, id)
	local seat, presence = roster.find(match, id)
	return seat ~= nil and seat.group ~= "spectators" and presence.placed == true
		and (presence.swingAt or 0) <= GetGameTimer()
end

---@param match Match
---@return boolean
function world.isAnyoneSwinging(match)
	for _, id in ipairs(arena.shooters()) do
		if maySwing(match, id) then
			return match.phase ~= "side_choice" and match.phase ~= "post_live"
		end
	end
	return false
end

---All blows of a step land together, so that a low id is no advantage.
---@param match Match
function world.swingKnives(match)
	local blows = {}
	for _, id in ipairs(arena.shooters()) do
		if maySwing(match, id) then
			local seat, presence = roster.find(match, id)
			local victim = arena.trace(id, KNIFE.reach, players.ping(id))
			local victimSeat = victim and roster.find(match, victim)
			presence.swingAt = GetGameTimer() + KNIFE.everyMs
			if seat and victimSeat and victimSeat.group ~= seat.group then
				blows[#blows + 1] = { victim = victim, killer = id }
			end
		end
	end
	for _, blow in ipairs(blows) do
		players.damage(blow.victim, KNIFE.damage, { attacker = blow.killer, cause = "melee", weapon = "knife" })
	end
end

return world
