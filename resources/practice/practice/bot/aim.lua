-- Decides where a bot looks. Aiming is independent of how the bot moves.

local settings = require("practice.settings")

local arena = Open77.arena
local tuning = settings.values

local WORLD = arena.info()
---A bot aims this far above its target's feet.
local CHEST_HEIGHT = 32

---@class Aim
---@field offset number How far beside the target the bot is aiming. With 0, it aims true.
---@field untilMs number When the bot next chooses an offset.

local aim = {}

---@return Aim
function aim.new()
	return { offset = 0, untilMs = 0 }
end

---Returns the value of a setting for a skill. Skills 1, 4 and 5 have their own settings, such as accuracy4.
---Skills 2 and 3 lie on the line from 1 to 4.
---@param name string
---@param skill integer
---@return number
local function forSkill(name, skill)
	if skill >= 5 then
		return tuning[name .. 5]
	end
	local low = tuning[name .. 1]
	return low + (tuning[name .. 4] - low) * (skill - 1) / 3
end

---Turns an angle toward another by the shorter way, and by at most maxTurn. All are in degrees.
---@param from number
---@param to number
---@param maxTurn number
---@return number
local function turnToward(from, to, maxTurn)
	local difference = (to - from + 180) % 360 - 180
	return from + math.max(-maxTurn, math.min(maxTurn, difference))
end

---Aims at where the target would be if it had kept moving as it did one reaction time ago.
---@param state Aim
---@param skill integer
---@param body ArenaBody
---@param target integer
---@param now integer
---@return number yaw
---@return number pitch
function aim.step(state, skill, body, target, now)
	if state.untilMs <= now then
		local aimsTrue = math.random() < forSkill("accuracy", skill)
		state.offset = aimsTrue and 0 or tuning.aimMiss * (math.random(0, 1) == 0 and -1 or 1)
		state.untilMs = now + tuning.aimHoldMs
	end

	local reactionMs = forSkill("reactionMs", skill)
	local seen = assert(arena.body(target, reactionMs))
	local leadSeconds = reactionMs / 1000
	local dx = seen.position.x + seen.velocity.x * leadSeconds - body.position.x
	local dy = seen.position.y + seen.velocity.y * leadSeconds - body.position.y
	local dz = seen.position.z + CHEST_HEIGHT - body.position.z - WORLD.eyeHeight
	local distance = math.sqrt(dx * dx + dy * dy)

	local yaw = math.deg(math.atan(dy, dx) + math.atan(state.offset, distance))
	local pitch = math.deg(math.atan(dz, distance))
	local maxTurn = forSkill("turnSpeed", skill) * WORLD.stepMs / 1000
	return turnToward(body.yaw, yaw, maxTurn), turnToward(body.pitch, pitch, maxTurn)
end

return aim
