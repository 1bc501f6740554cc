-- What a bot did over the last minute, measured from its body.

local WINDOW_SECONDS = 60

---@class Measure
---@field count integer
---@field sum number
---@field least number
---@field most number

---@class Meter
---@field seconds table<integer, table<string, Measure>> By the second that they are of.
---@field cruising boolean It was at full speed a step ago.
---@field reversedAt? integer When the reversal that is under way began.
---@field shots integer
---@field hits integer

local meter = {}

---@param fighter Fighter?
---@return Meter
function meter.new(fighter)
	return { seconds = {}, cruising = false, shots = fighter and fighter.shots or 0, hits = fighter and fighter.hits or 0 }
end

---@param into table<string, Measure>
---@param name string
---@param count integer
---@param sum number
---@param least number
---@param most number
local function merge(into, name, count, sum, least, most)
	local m = into[name]
	if m then
		m.count, m.sum, m.least, m.most = m.count + count, m.sum + sum, math.min(m.least, least), math.max(m.most, most)
	else
		into[name] = { count = count, sum = sum, least = least, most = most }
	end
end

---@param state Meter
---@param name string
---@param value number
---@param now integer
local function note(state, name, value, now)
	local second = now // 1000
	if not state.seconds[second] then
		for old in pairs(state.seconds) do
			if old <= second - WINDOW_SECONDS then
				state.seconds[old] = nil
			end
		end
		state.seconds[second] = {}
	end
	merge(state.seconds[second], name, 1, value, value, value)
end

---@param state Meter
---@param pattern Pattern
---@param velocity Position
---@param cruising boolean It is moving about as it wants to.
---@param now integer
function meter.strafed(state, pattern, velocity, cruising, now)
	note(state, "drift", math.abs(pattern.drift), now)
	if pattern.since == now then
		state.reversedAt = state.cruising and not pattern.faking and now or nil
	elseif cruising then
		note(state, "speed", math.sqrt(velocity.x * velocity.x + velocity.y * velocity.y), now)
		if state.reversedAt then
			note(state, "reversal", now - state.reversedAt, now)
			state.reversedAt = nil
		end
	end
	state.cruising = cruising
end

---@param state Meter
---@param ended "hold"|"fake"
---@param lastedMs integer
---@param now integer
function meter.turned(state, ended, lastedMs, now)
	note(state, ended, lastedMs, now)
end

---Takes in the shots since the last call.
---@param state Meter
---@param fighter Fighter
---@param now integer
function meter.shot(state, fighter, now)
	if fighter.shots > state.shots then
		note(state, "hit", fighter.hits - state.hits, now)
		state.shots, state.hits = fighter.shots, fighter.hits
	end
end

---@param state Meter
---@param now integer
---@return string
function meter.report(state, now)
	---@type table<string, Measure>
	local all = {}
	for second, measures in pairs(state.seconds) do
		for name, m in pairs(second > now // 1000 - WINDOW_SECONDS and measures or {}) do
			merge(all, name, m.count, m.sum, m.least, m.most)
		end
	end
	---@param name string
	---@param form string Takes the mean, the least and the most.
	local function show(name, form, scale)
		local m = all[name]
		return m and form:format(m.sum / m.count * (scale or 1), m.least, m.most) or "-"
	end
	return ("speed %s, reversal %s, holds %s, fakes %s, drift %s, accuracy %s"):format(
		show("speed", "%.0f u/s"),
		show("reversal", "%.0f ms"),
		show("hold", "%.0f ms (%.0f to %.0f)"),
		all.hold and ("%.0f%%"):format(100 * (all.fake and all.fake.count or 0) / all.hold.count) or "-",
		all.drift and ("up to %.0f u"):format(all.drift.most) or "-",
		show("hit", "%.0f%%", 100)
	)
end

return meter
