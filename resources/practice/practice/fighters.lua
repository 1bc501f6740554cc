-- Spawning, health that decays, and the scoreboard.

local saved = require("practice.saved")
local settings = require("practice.settings")

local SCOREBOARD_MS = 500
local WELCOME = "Welcome to practice, %s. !bot gets you an opponent, !bot skill 1 to 5 tunes it, and !stats scores you."

local arena, players, set = Open77.arena, Open77.players, settings.now
local spawns = arena.info().map.spawns
local all = saved.state.fighters

local fighters = {}

fighters.all = all

local unsaved, scoresChanged, scoresAt = false, true, 0

---Notes that a score has changed in this step.
function fighters.touch()
	unsaved, scoresChanged = true, true
end

---A random spawn point, of those where nobody is standing if there are any.
---@return { position: Position, yaw: number }
local function freeSpawn()
	local first = math.random(#spawns)
	for n = 0, #spawns - 1 do
		local spawn = spawns[(first + n) % #spawns + 1]
		if not players.closest(spawn.position, { radius = 64 }) then
			return spawn
		end
	end
	return spawns[first]
end

---@param id integer
local function spawn(id)
	local at, cap = freeSpawn(), settings.cap()
	players.setMaxHealth(id, cap)
	if players.isDead(id) then
		players.respawn(id, { position = at.position, heading = at.yaw, graceMs = 0 })
	else
		players.teleport(id, at.position, { heading = at.yaw })
	end
	players.setHealth(id, set.startHealth)
	all[id].respawnAt, all[id].decayAt = nil, GetGameTimer() + set.decayMs
	saved.save()
end

---Spawns a newcomer, once their gate is open and they have a body.
---@param id integer
function fighters.admit(id)
	if all[id] or not Open77.ready.isReady(id) or players.isDead(id) == nil then
		return
	end
	all[id] = { shots = 0, hits = 0, dealt = 0, taken = 0, kills = 0, deaths = 0 }
	spawn(id)
	fighters.touch()
	Open77.chat.send(id, { author = "practice", text = WELCOME:format(GetPlayerName(id)) })
end

---@param id integer
function fighters.noticeLife(id)
	fighters.admit(id)
	local fighter, life = all[id], players.getLifeState(id)
	if not (fighter and life and life.phase == "dead") or fighter.respawnAt then
		return
	end
	fighter.deaths, fighter.respawnAt = fighter.deaths + 1, GetGameTimer() + set.respawnMs
	if life.killer ~= id and all[life.killer] then
		all[life.killer].kills = all[life.killer].kills + 1
	end
	scoresChanged = true
	saved.save()
end

---@param id integer
function fighters.forget(id)
	all[id], scoresChanged = nil, true
	saved.save()
end

---Holds everyone to a cap that has changed.
function fighters.applyCap()
	for id in pairs(all) do
		players.setMaxHealth(id, settings.cap())
	end
end

local function sendScoreboard()
	local rows = json.array()
	for id, f in pairs(all) do
		rows[#rows + 1] = {
			id = id, kills = f.kills, deaths = f.deaths, dealt = f.dealt, taken = f.taken,
			accuracy = math.floor(100 * f.hits / math.max(f.shots, 1) + 0.5),
		}
	end
	TriggerClientEvent("practice:scores", -1, { cap = settings.cap(), range = set.range, players = rows })
end

---@param id integer
local function decay(id)
	local body = arena.body(id)
	if body and body.alive and body.health > set.decayAbove then
		players.setHealth(id, math.max(body.health - set.decayAmount, set.decayAbove))
	end
end

---@param now integer
function fighters.step(now)
	for id, fighter in pairs(all) do
		if fighter.respawnAt and fighter.respawnAt <= now then
			spawn(id)
		elseif fighter.decayAt <= now then
			fighter.decayAt, unsaved = math.max(fighter.decayAt + set.decayMs, now), true
			decay(id)
		end
	end
	if unsaved then
		unsaved = false
		saved.save()
	end
	if scoresChanged and scoresAt <= now then
		scoresChanged, scoresAt = false, now + SCOREBOARD_MS
		sendScoreboard()
	end
end

return fighters
