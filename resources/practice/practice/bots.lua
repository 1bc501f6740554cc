-- The training bots. This module adds and removes them, chooses their targets, and runs them in each step.

local aim = require("practice.bot.aim")
local fighters = require("practice.fighters")
local meter = require("practice.bot.meter")
local saved = require("practice.saved")
local settings = require("practice.settings")
local steering = require("practice.bot.steering")

local arena = Open77.arena
local tuning = settings.values
local records = saved.state.bots

local WORLD = arena.info()

---A bot's working state. Unlike its record, this is not saved, and starts afresh after a reload.
---@class Bot
---@field id integer
---@field target? integer The human around whom the bot is strafing.
---@field aim Aim
---@field steering Steering
---@field meter Meter

---The working state of each bot that has taken a step, by player id.
---@type table<integer, Bot>
local states = {}

local bots = {}

bots.records = records

---@param skill integer
---@param owner? integer The player who asked for the bot. The console's bots have no owner.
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
	records[id] = nil
	states[id] = nil
	Open77.bots.remove(id)
	saved.save()
end

---Returns the ids of a player's bots in order, or of all bots if no player is given.
---@param owner? integer
---@return integer[]
function bots.list(owner)
	local ids = {}
	for id, record in pairs(records) do
		if not owner or record.owner == owner then
			ids[#ids + 1] = id
		end
	end
	table.sort(ids)
	return ids
end

---Forgets a bot that has left, or removes the bot of a human who has left.
---@param id integer
function bots.forget(id)
	records[id] = nil
	states[id] = nil
	for _, botId in ipairs(bots.list(id)) do
		bots.remove(botId)
	end
end

---Returns a line about what a bot did in the last minute.
---@param id integer
---@return string
function bots.report(id)
	return states[id] and meter.report(states[id].meter, GetGameTimer()) or "nothing measured yet"
end

---Returns the position of each living human, by player id.
---@return table<integer, Position>
local function livingHumans()
	local positions = {}
	for id in pairs(fighters.all) do
		local body = not Open77.players.isBot(id) and arena.body(id)
		if body and body.alive then
			positions[id] = body.position
		end
	end
	return positions
end

---Updates bot.target. A bot keeps its target out to keepRange, unless someone within engageRange
---is nearer by switchMargin.
---@param bot Bot
---@param from Position
---@param candidates table<integer, Position>
---@return integer? nearest The nearest candidate, whether in range or not.
local function chooseTarget(bot, from, candidates)
	local nearest, nearestDistance = nil, math.huge
	local challenger, challengerDistance = nil, math.huge
	local targetDistance = math.huge

	for id, position in pairs(candidates) do
		local dx, dy = position.x - from.x, position.y - from.y
		local distance = math.sqrt(dx * dx + dy * dy)
		local height = math.abs(position.z - from.z)
		if distance < nearestDistance then
			nearest, nearestDistance = id, distance
		end
		if distance < challengerDistance and distance <= tuning.engageRange and height <= tuning.engageHeight then
			challenger, challengerDistance = id, distance
		end
		if id == bot.target and distance <= tuning.keepRange and height <= tuning.keepHeight then
			targetDistance = distance
		end
	end

	-- If nobody is in range, both distances are infinite, and this clears the target.
	if challengerDistance <= targetDistance - tuning.switchMargin then
		bot.target = challenger
	end
	return nearest
end

---Returns whether a bot's beam can reach a target.
---@param bot Bot
---@param from Position
---@param target integer
---@param to Position
---@return boolean
local function canHit(bot, from, target, to)
	local distance = Open77.players.distance(bot.id, target)
	if not distance or distance > tuning.range then
		return false
	end
	local eye = { x = from.x, y = from.y, z = from.z + WORLD.eyeHeight }
	local targetEye = { x = to.x, y = to.y, z = to.z + WORLD.eyeHeight }
	return arena.inSight(eye, targetEye)
end

---Steers a bot for one step, and returns its input. A bot that is dead or has nobody to go for has no input.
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
	local targetPosition = candidates[target]

	local input = {}
	input.yaw, input.pitch = aim.step(bot.aim, records[bot.id].skill, body, target, now)

	local strafed = bot.target and steering.strafe(bot, body, targetPosition, now)
	local walkYaw = not strafed and steering.walk(bot, body, targetPosition)
	if walkYaw then
		-- Input is relative to where the bot looks, and is a share of a player's speed.
		local angle = math.rad(walkYaw - input.yaw)
		local pace = tuning.botSpeed / WORLD.runSpeed
		input.forward = math.cos(angle) * pace
		input.right = -math.sin(angle) * pace
	end

	input.fire = tuning.botFires and canHit(bot, body.position, target, targetPosition)
	return input
end

---Runs every bot that has spawned for one step.
---@param now integer
function bots.step(now)
	if not next(records) then
		return
	end
	local candidates = livingHumans()
	for id in pairs(records) do
		local body = arena.body(id)
		local fighter = fighters.all[id]
		if body and fighter then
			local bot = states[id]
			if not bot then
				bot = { id = id, aim = aim.new(), steering = steering.new(), meter = meter.new(fighter) }
				states[id] = bot
			end
			steering.cancelJump(bot.steering, id, body)
			arena.setInput(id, think(bot, body, candidates, now))
			meter.recordShot(bot.meter, fighter, now)
		end
	end
end

return bots
