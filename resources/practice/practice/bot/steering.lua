-- How a bot moves: it strafes around a target that is near, and walks to one that is not.

local meter = require("practice.bot.meter")
local pattern = require("practice.bot.pattern")
local settings = require("practice.settings")

local arena, set = Open77.arena, settings.now
local WORLD = arena.info()
local STEP_SECONDS = WORLD.stepMs / 1000

---@class Steering
---@field pattern? Pattern Only while it steers.
---@field asked? { x: number, y: number } The velocity that the last step was to end with.
---@field stuckMs number
---@field pausedUntil number
---@field pauseMs number The length of the last pause.
---@field detour 1|-1 Which way it goes round obstacles.
---@field escape? number The yaw at which it is leaving a corner.
---@field rising number Its upward speed a step ago.

local steering = {}

---@return Steering
function steering.new()
	local detour = math.random(0, 1) == 0 and 1 or -1
	return { stuckMs = 0, pausedUntil = 0, pauseMs = 0, detour = detour, rising = 0 }
end

---Has the pattern and its drift start afresh.
---@param state Steering
function steering.stop(state)
	state.pattern, state.asked, state.stuckMs = nil, nil, 0
end

---Cancels an upward speed that has just begun and is a jump's. A stronger launch flies its whole arc.
---@param state Steering
---@param id integer
---@param body ArenaBody
function steering.forbidJump(state, id, body)
	local velocity = body.velocity
	if velocity.z > state.rising and velocity.z >= set.jumpMin and velocity.z <= set.jumpMax then
		velocity.z = 0
		arena.setVelocity(id, velocity)
	end
	state.rising = velocity.z
end

---Pauses the steering once something has kept the bot slow for long enough.
---@param state Steering
---@param velocity Position
---@param along number Its speed in the steered direction.
---@param now integer
---@return boolean paused
local function noticeStuck(state, velocity, along, now)
	local asked = state.asked
	local blocked = asked and math.abs(asked.x - velocity.x) + math.abs(asked.y - velocity.y) > 1
	if along >= set.stuckShare * set.botSpeed then
		state.stuckMs = 0
	elseif blocked or state.stuckMs > 0 then
		state.stuckMs = state.stuckMs + WORLD.stepMs
	end
	if state.stuckMs < set.stuckMs then
		return false
	end
	local recurs = state.pauseMs > 0 and now - state.pausedUntil < set.pauseMaxMs
	state.pauseMs = recurs and math.min(state.pauseMs * 2, set.pauseMaxMs) or set.pauseMs
	state.pausedUntil, state.escape = now + state.pauseMs, nil
	steering.stop(state)
	return true
end

---Sets the velocity so that the step ends with the one given, whatever friction takes first.
---@param id integer
---@param body ArenaBody
---@param x number
---@param y number
local function moveAt(id, body, x, y)
	local speed, scale = math.sqrt(x * x + y * y), 1.0
	if body.grounded and speed > 0 then
		local loss = WORLD.friction * STEP_SECONDS
		scale = math.max(speed / (1 - loss), speed + WORLD.stopSpeed * loss) / speed
	end
	arena.setVelocity(id, { x = x * scale, y = y * scale, z = body.velocity.z })
end

---Strafes for a step, unless steering is paused.
---@param bot Bot
---@param body ArenaBody
---@param to Position
---@param now integer
---@return boolean steered
function steering.strafe(bot, body, to, now)
	local state, velocity, speed = bot.steering, body.velocity, set.botSpeed
	if now < state.pausedUntil then
		return false
	end
	local dx, dy = to.x - body.position.x, to.y - body.position.y
	local distance = math.sqrt(dx * dx + dy * dy)
	local inX, inY = 1.0, 0.0
	if distance > 0 then
		inX, inY = dx / distance, dy / distance
	end
	state.pattern = state.pattern or pattern.new(now)
	local ended, lastedMs = pattern.step(state.pattern, velocity.y * inX - velocity.x * inY, now)

	local most = set.radialShare * speed
	local inward = math.max(-most, math.min(most, (distance - set.botDistance) * set.radialGain))
	local sideways = math.sqrt(speed * speed - inward * inward) * state.pattern.side
	local wantX, wantY = inX * inward - inY * sideways, inY * inward + inX * sideways
	if noticeStuck(state, velocity, (velocity.x * wantX + velocity.y * wantY) / speed, now) then
		return false
	end

	local changeX, changeY = wantX - velocity.x, wantY - velocity.y
	local change = math.sqrt(changeX * changeX + changeY * changeY)
	local share = math.min(1, set.botAcceleration * STEP_SECONDS / change)
	state.asked = { x = velocity.x + changeX * share, y = velocity.y + changeY * share }
	moveAt(bot.id, body, state.asked.x, state.asked.y)
	meter.strafed(bot.meter, state.pattern, velocity, change <= speed / 10, now)
	if ended then
		meter.turned(bot.meter, ended, lastedMs --[[@as integer]], now)
	end
	return true
end

---The way to open ground, for a bot that got stuck beside its target. It keeps to it while that is clear.
---@param bot Bot
---@return number yaw
local function escape(bot)
	local state, most = bot.steering, -1.0
	if not state.escape or arena.clearance(bot.id, state.escape, set.lookAhead) < set.lookAhead then
		for yaw = 0, 345, 15 do
			local room = arena.clearance(bot.id, yaw, set.keepRange) or 0
			if room > most then
				state.escape, most = yaw, room
			end
		end
	end
	return state.escape
end

---The way to walk to a place: straight, or by the least turn that is clear.
---@param bot Bot
---@param body ArenaBody
---@param to Position
---@return number? yaw Nil when it is near enough.
function steering.walk(bot, body, to)
	local state = bot.steering
	local dx, dy = to.x - body.position.x, to.y - body.position.y
	local distance, straight = math.sqrt(dx * dx + dy * dy), math.deg(math.atan(dy, dx))
	steering.stop(state)
	local near = distance < set.botDistance / 2 and arena.clearance(bot.id, straight, distance) == distance
	if GetGameTimer() < state.pausedUntil and (near or state.escape) then
		return escape(bot)
	elseif near then
		return nil
	end
	for turn = 0, 345, 15 do
		local yaw = straight + turn * state.detour
		if arena.clearance(bot.id, yaw, set.lookAhead) == set.lookAhead then
			if turn > 180 then
				state.detour = -state.detour -- a dead end, so it tries the other way round
			end
			return yaw
		end
	end
	return straight
end

return steering
