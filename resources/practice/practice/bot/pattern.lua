-- Which way a bot strafes: holds, switches and fakes, within its lane.

local settings = require("practice.settings")

local set = settings.now
local STEP_SECONDS = Open77.arena.info().stepMs / 1000

---@class Pattern
---@field side 1|-1
---@field faking boolean
---@field since integer
---@field untilMs number
---@field drift number The net sideways movement.

local pattern = {}

---@param now integer
---@return Pattern
function pattern.new(now)
	local side = math.random(0, 1) == 0 and 1 or -1
	local untilMs = now + settings.between("holdMinMs", "holdMaxMs")
	return { side = side, faking = false, since = now, untilMs = untilMs, drift = 0 }
end

---@param state Pattern
---@param fake boolean
---@param now integer
local function reverse(state, fake, now)
	state.side, state.faking, state.since = -state.side, fake, now
	if fake then
		-- Steps are coarse, so the tap is cut to whole ones within its limits.
		local step = STEP_SECONDS * 1000
		local least = math.ceil(math.min(set.fakeMinMs, set.fakeMaxMs) / step)
		state.untilMs = now + step * math.random(least, math.max(least, math.floor(set.fakeMaxMs / step)))
	else
		state.untilMs = now + settings.between("holdMinMs", "holdMaxMs")
	end
end

---Takes a step at a sideways speed.
---@param state Pattern
---@param sideways number
---@param now integer
---@return "hold"|"fake"|nil ended What has just ended, if anything.
---@return integer? lastedMs
function pattern.step(state, sideways, now)
	state.drift = state.drift + sideways * STEP_SECONDS
	-- It turns back in time to have stopped by the edge of the lane.
	local speed = math.max(sideways * state.side, 0) + set.botAcceleration * STEP_SECONDS
	local atEdge = state.drift * state.side + speed * speed / (2 * set.botAcceleration) >= set.lane
	if not atEdge and now < state.untilMs then
		return nil
	end
	local ended, lasted = state.faking and "fake" or "hold", now - state.since
	reverse(state, not state.faking and not atEdge and math.random() < set.fakeChance, now)
	return ended, lasted
end

return pattern
