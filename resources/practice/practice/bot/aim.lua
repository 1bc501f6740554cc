-- Where a bot looks. It knows nothing of how the bot moves.

local settings = require("practice.settings")

local arena, set = Open77.arena, settings.now
local WORLD = arena.info()
local CHEST = 32

---@class Aim
---@field miss number How far beside the target it aims at present.
---@field untilMs number

local aim = {}

---@return Aim
function aim.new()
	return { miss = 0, untilMs = 0 }
end

---Skills 1, 4 and 5 have their own settings, and those between are interpolated.
---@param name string
---@param skill integer
---@return number
local function bySkill(name, skill)
	if skill >= 5 then
		return set[name .. 5]
	end
	local low = set[name .. 1]
	return low + (set[name .. 4] - low) * (skill - 1) / 3
end

---@param from number
---@param to number
---@param most number
---@return number
local function turn(from, to, most)
	return from + math.max(-most, math.min(most, (to - from + 180) % 360 - 180))
end

---Turns toward where the target would be if it had kept going as the bot last saw it.
---@param state Aim
---@param skill integer
---@param body ArenaBody
---@param target integer
---@param now integer
---@return number yaw
---@return number pitch
function aim.step(state, skill, body, target, now)
	if state.untilMs <= now then
		local steady = math.random() < bySkill("accuracy", skill)
		state.miss, state.untilMs = steady and 0 or set.aimMiss * (math.random(0, 1) * 2 - 1), now + set.aimHoldMs
	end
	local reactionMs = bySkill("reactionMs", skill)
	local seen, lead = assert(arena.body(target, reactionMs)), reactionMs / 1000
	local dx = seen.position.x + seen.velocity.x * lead - body.position.x
	local dy = seen.position.y + seen.velocity.y * lead - body.position.y
	local dz = seen.position.z + CHEST - body.position.z - WORLD.eyeHeight
	local distance, most = math.sqrt(dx * dx + dy * dy), bySkill("turnSpeed", skill) * WORLD.stepMs / 1000
	return turn(body.yaw, math.deg(math.atan(dy, dx) + math.atan(state.miss, distance)), most),
		turn(body.pitch, math.deg(math.atan(dz, distance)), most)
end

return aim
