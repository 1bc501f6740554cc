-- Measures what a bot's body did over the last minute, for the command `practice report`.

local WINDOW_SECONDS = 60

---A summary of the samples of one quantity.
---@class Measure
---@field count integer
---@field sum number
---@field min number
---@field max number

---@class Meter
---@field seconds table<integer, table<string, Measure>> The measures of each second of game time, by name.
---@field cruising boolean Whether the bot was at its wanted velocity in the last step.
---@field reversedAt? integer When the reversal that is under way began.
---@field shots integer The bot's total of shots when it was last sampled.
---@field hits integer The bot's total of hits when it was last sampled.

local meter = {}

---@param fighter Fighter
---@return Meter
function meter.new(fighter)
	return { seconds = {}, cruising = false, shots = fighter.shots, hits = fighter.hits }
end

---Adds samples to a measure, which is created if it is missing. The samples are passed as four numbers
---so that recording one, which happens several times a step, makes no table.
---@param measures table<string, Measure>
---@param name string
---@param count integer
---@param sum number
---@param min number
---@param max number
local function merge(measures, name, count, sum, min, max)
	local measure = measures[name]
	if not measure then
		measures[name] = { count = count, sum = sum, min = min, max = max }
		return
	end
	measure.count = measure.count + count
	measure.sum = measure.sum + sum
	measure.min = math.min(measure.min, min)
	measure.max = math.max(measure.max, max)
end

---Records one sample. The first sample of a second also drops the seconds that have left the window.
---@param state Meter
---@param name string
---@param value number
---@param now integer
local function record(state, name, value, now)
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

---Records a step of strafing. A reversal is timed from a switch of sides at full speed until the bot is at
---full speed again. Fakes are not timed.
---@param state Meter
---@param pattern Pattern
---@param velocity Position
---@param cruising boolean Whether the bot is at about its wanted velocity.
---@param now integer
function meter.recordStrafe(state, pattern, velocity, cruising, now)
	record(state, "drift", math.abs(pattern.drift), now)

	local hasJustTurned = pattern.since == now
	if hasJustTurned then
		state.reversedAt = state.cruising and not pattern.faking and now or nil
	elseif cruising then
		record(state, "speed", math.sqrt(velocity.x * velocity.x + velocity.y * velocity.y), now)
		if state.reversedAt then
			record(state, "reversal", now - state.reversedAt, now)
			state.reversedAt = nil
		end
	end
	state.cruising = cruising
end

---Records the length of a hold or a fake that has just ended.
---@param state Meter
---@param ended "hold"|"fake"
---@param lastedMs integer
---@param now integer
function meter.recordTurn(state, ended, lastedMs, now)
	record(state, ended, lastedMs, now)
end

---Records whether the bot hit, if it has fired since the last call.
---@param state Meter
---@param fighter Fighter
---@param now integer
function meter.recordShot(state, fighter, now)
	if fighter.shots > state.shots then
		record(state, "hit", fighter.hits - state.hits, now)
		state.shots = fighter.shots
		state.hits = fighter.hits
	end
end

---Adds up the measures of the seconds that are in the window.
---@param state Meter
---@param now integer
---@return table<string, Measure>
local function totalsOf(state, now)
	local totals = {}
	for second, measures in pairs(state.seconds) do
		if second > now // 1000 - WINDOW_SECONDS then
			for name, measure in pairs(measures) do
				merge(totals, name, measure.count, measure.sum, measure.min, measure.max)
			end
		end
	end
	return totals
end

---Formats a measure, or returns a dash if it has no samples.
---@param measure Measure?
---@param format string It is given the mean, the minimum and the maximum.
---@param scale? number The mean is multiplied by this.
---@return string
local function describe(measure, format, scale)
	if not measure then
		return "-"
	end
	return format:format(measure.sum / measure.count * (scale or 1), measure.min, measure.max)
end

---Returns the last minute's figures as one line.
---@param state Meter
---@param now integer
---@return string
function meter.report(state, now)
	local totals = totalsOf(state, now)
	local fakeCount = totals.fake and totals.fake.count or 0
	return ("speed %s, reversal %s, holds %s, fakes %s, drift %s, accuracy %s"):format(
		describe(totals.speed, "%.0f u/s"),
		describe(totals.reversal, "%.0f ms"),
		describe(totals.hold, "%.0f ms (%.0f to %.0f)"),
		totals.hold and ("%.0f%%"):format(100 * fakeCount / totals.hold.count) or "-",
		totals.drift and ("up to %.0f u"):format(totals.drift.max) or "-",
		describe(totals.hit, "%.0f%%", 100)
	)
end

return meter
