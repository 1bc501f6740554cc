-- The training bots: who they are, whom they go for, and their step.

local aim = require("practice.bot.aim")
local fighters = require("practice.fighters")
local meter = require("practice.bot.meter")
local saved = require("practice.saved")
local settings = require("practice.settings")
local steering = require("practice.bot.steering")

local arena, set, records = Open77.arena, settings.now, saved.state.bots
local WORLD = arena.info()

---What a bot has in mind. A reload starts this afresh.
---@class Bot
---@field id integer
---@field target? integer The human whom it is steering around.
---@field aim Aim
---@field steering Steering
---@field meter Meter

---@type table<integer, Bot>
local minds = {}

local bots = {}

bots.records = records

---@param skill integer
---@param owner? integer
---@return integer? id
---@return string? reason
function bots.add(skill, owner)
	local id, reason = Open77.bots.add(owner and GetPlayerName(owner) .. "'s bot" or "Bot")
	if id then
		records[id] = { skill = skill, owner = owner }
		saved.save()
	end
	return id, reason
end

---@param id integer
function bots.remove(id)
	records[id], minds[id] = nil, nil
	Open77.bots.remove(id)
	saved.save()
end

---The bots that a player asked for or, without one, all.
---@param owner? integer
---@return integer[]
function bots.of(owner)
	local ids = {}
	for id, record in pairs(records) do
		if not owner or record.owner == owner then
			ids[#ids + 1] = id
		end
	end
	table.sort(ids)
	return ids
end

---A player has left, and their bot goes with them.
---@param id integer
function bots.forget(id)
	records[id], minds[id] = nil, nil
	for _, bot in ipairs(bots.of(id)) do
		bots.remove(bot)
	end
end

---@param id integer
---@return string
function bots.report(id)
	return minds[id] and meter.report(minds[id].meter, GetGameTimer()) or "nothing measured yet"
end

---The living humans.
---@return table<integer, Position>
local function humans()
	local found = {}
	for id in pairs(fighters.all) do
		local body = not Open77.players.isBot(id) and arena.body(id)
		if body and body.alive then
			found[id] = body.position
		end
	end
	return found
end

---Keeps or changes the bot's target.
---@param bot Bot
---@param at Position
---@param candidates table<integer, Position>
---@return integer? nearest Whoever is, in range or not.
local function chooseTarget(bot, at, candidates)
	local nearest, nearestDistance, best, bestDistance, kept = nil, math.huge, nil, math.huge, math.huge
	for id, position in pairs(candidates) do
		local dx, dy, height = position.x - at.x, position.y - at.y, math.abs(position.z - at.z)
		local distance = math.sqrt(dx * dx + dy * dy)
		if distance < nearestDistance then
			nearest, nearestDistance = id, distance
		end
		if distance < bestDistance and distance <= set.engageRange and height <= set.engageHeight then
			best, bestDistance = id, distance
		end
		if id == bot.target and distance <= set.keepRange and height <= set.keepHeight then
			kept = distance
		end
	end
	if bestDistance <= kept - set.switchMargin then
		bot.target = best
	end
	return nearest
end

---@param bot Bot
---@param body ArenaBody
---@param candidates table<integer, Position>
---@param now integer
---@return table? input
local function think(bot, body, candidates, now)
	local nearest = chooseTarget(bot, body.position, body.alive and candidates or {})
	local target = bot.target or nearest
	if not target then
		steering.stop(bot.steering)
		return nil
	end
	local to, input = candidates[target], {}
	input.yaw, input.pitch = aim.step(bot.aim, records[bot.id].skill, body, target, now)
	local walk = not (bot.target and steering.strafe(bot, body, to, now)) and steering.walk(bot, body, to)
	if walk then
		local angle, pace = math.rad(walk - input.yaw), set.botSpeed / WORLD.runSpeed
		input.forward, input.right = math.cos(angle) * pace, -math.sin(angle) * pace
	end
	local eye = { x = body.position.x, y = body.position.y, z = body.position.z + WORLD.eyeHeight }
	local reach = set.botFires and Open77.players.distance(bot.id, target)
	input.fire = reach and reach <= set.range and arena.inSight(eye, { x = to.x, y = to.y, z = to.z + WORLD.eyeHeight })
	return input
end

---@param now integer
function bots.step(now)
	local candidates = next(records) and humans() or {}
	for id in pairs(records) do
		local body, fighter = arena.body(id), fighters.all[id]
		if body and fighter then
			local bot = minds[id] or { id = id, aim = aim.new(), steering = steering.new(), meter = meter.new(fighter) }
			minds[id] = bot
			steering.forbidJump(bot.steering, id, body)
			arena.setInput(id, think(bot, body, candidates, now))
			meter.shot(bot.meter, fighter, now)
		end
	end
end

return bots
