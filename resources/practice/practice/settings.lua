-- Declares every number of the gamemode as a tunable. Distances are in the arena's units, which are Quake's.

---@type table<string, table>
local declarations = {}
local count = 0

---Adds a group of tunables. Operators see them in the order in which they are declared.
---@param group string
---@param rows [string, number|boolean, number?, number?, string][] Each is a key, default, min, max and description.
local function declare(group, rows)
	for _, row in ipairs(rows) do
		count = count + 1
		declarations[row[1]] = {
			value = row[2],
			min = row[3],
			max = row[4],
			description = row[5],
			group = group,
			order = count,
		}
	end
end

declare("health", {
	{ "startHealth", 200, 1, 10000, "Health at a spawn." },
	{ "healthCap", 200, 0, 10000, "The most health; 0 means startHealth." },
	{ "decayAbove", 100, 1, 10000, "Health above this decays to it." },
	{ "decayAmount", 1, 0, 1000, "Health lost at each decay." },
	{ "decayMs", 1000, 25, 60000, "Time from one decay to the next." },
	{ "respawnMs", 1000, 0, 60000, "Time from a death to the respawn." },
})

declare("beam", {
	{ "damage", 6, 0, 1000, "Health that a hit takes." },
	{ "hitsPerSecond", 20, 1, 40, "How often a beam hits." },
	{ "range", 768, 1, 100000, "The length of the beam." },
	{ "vampire", 1, 0, 10, "The share of a hit that the attacker gains." },
	{ "antilag", true, nil, nil, "Test hits against what the shooter saw." },
	{ "antilagMaxMs", 240, 0, 240, "The longest delay that antilag makes up for." },
})

declare("bot aim", {
	{ "botSkill", 3, 1, 5, "The skill of a new bot." },
	{ "botFires", true, nil, nil, "Bots shoot back." },
	{ "accuracy1", 0.2, 0, 1, "The share of the time that skill 1 aims true." },
	{ "accuracy4", 0.7, 0, 1, "The share of the time that skill 4 aims true." },
	{ "accuracy5", 0.95, 0, 1, "The share of the time that skill 5 aims true." },
	{ "reactionMs1", 350, 0, 1000, "The reaction time of skill 1." },
	{ "reactionMs4", 140, 0, 1000, "The reaction time of skill 4." },
	{ "reactionMs5", 60, 0, 1000, "The reaction time of skill 5." },
	{ "turnSpeed1", 120, 1, 10000, "Degrees a second that skill 1 can turn." },
	{ "turnSpeed4", 480, 1, 10000, "Degrees a second that skill 4 can turn." },
	{ "turnSpeed5", 900, 1, 10000, "Degrees a second that skill 5 can turn." },
	{ "aimHoldMs", 200, 25, 5000, "How long an aim stays true or off." },
	{ "aimMiss", 40, 0, 500, "How far beside the target a bot aims when it is off." },
})

declare("bot steering", {
	{ "botSpeed", 320, 20, 320, "A bot's speed. A player's is 320." },
	{ "botAcceleration", 3200, 100, 100000, "The most that a bot's velocity changes in a second." },
	{ "botDistance", 350, 40, 900, "The distance that a bot keeps from its target." },
	{ "radialShare", 0.7, 0, 0.95, "The largest share of a bot's speed that corrects that distance." },
	{ "radialGain", 2, 0, 20, "The speed of that correction, for each unit that the bot is off." },
	{ "jumpMin", 200, 0, 4000, "The least upward speed that is cancelled as a jump." },
	{ "jumpMax", 320, 0, 4000, "The most upward speed that is cancelled as a jump." },
})

declare("bot pattern", {
	{ "holdMinMs", 400, 25, 60000, "The shortest time on one side." },
	{ "holdMaxMs", 1100, 25, 60000, "The longest time on one side." },
	{ "fakeChance", 0.2, 0, 1, "The share of switches that are fakes." },
	{ "fakeMinMs", 60, 25, 1000, "The shortest fake." },
	{ "fakeMaxMs", 120, 25, 1000, "The longest fake." },
	{ "lane", 250, 20, 10000, "How far a bot may drift sideways." },
})

declare("bot range", {
	{ "engageRange", 900, 0, 100000, "A bot starts to strafe this near to a target, horizontally." },
	{ "engageHeight", 200, 0, 100000, "A bot starts to strafe this near to a target, vertically." },
	{ "keepRange", 1000, 0, 100000, "A bot keeps its target this far, horizontally." },
	{ "keepHeight", 250, 0, 100000, "A bot keeps its target this far, vertically." },
	{ "switchMargin", 150, 0, 100000, "A bot switches to someone this much closer." },
	{ "stuckShare", 0.6, 0, 1, "A bot is stuck under this share of its speed." },
	{ "stuckMs", 500, 25, 60000, "How long a bot is stuck before it pauses its strafing." },
	{ "pauseMs", 1500, 25, 60000, "The length of the first pause." },
	{ "pauseMaxMs", 6000, 25, 60000, "The longest pause. Pauses double while a bot keeps getting stuck." },
	{ "lookAhead", 96, 16, 1000, "How far ahead a bot looks when it walks." },
})

Open77.tunables.declare(declarations)

local settings = {}

---The current values, by key. This is a plain table because each step reads hundreds of them.
---@type table<string, any>
settings.values = Open77.tunables.capture()

---@type table<string, table<string, number|boolean>>
settings.PRESETS = {
	lgvamp = { startHealth = 200, healthCap = 200, antilag = true },
	lgvamp100 = { startHealth = 100, healthCap = 100, antilag = true },
	lgvamp_nolag = { startHealth = 200, healthCap = 200, antilag = false },
}

---Updates the copy of a tunable that has changed.
---@param key string
---@return boolean affectsHealthCap
function settings.refresh(key)
	settings.values[key] = Open77.tunables.get(key)
	return key == "healthCap" or key == "startHealth"
end

---Returns the most health that a player may have.
---@return number
function settings.healthCap()
	local values = settings.values
	return values.healthCap > 0 and values.healthCap or values.startHealth
end

return settings
