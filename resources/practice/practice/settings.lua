-- Every number of the gamemode. Distances are Quake's units.

local DECLARED, count = {}, 0

---@param group string
---@param rows [string, number|boolean, number?, number?, string][] Key, value, least, most and meaning.
local function declare(group, rows)
	for _, row in ipairs(rows) do
		count = count + 1
		DECLARED[row[1]] = { value = row[2], min = row[3], max = row[4], description = row[5], group = group, order = count }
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
	{ "antilagMaxMs", 240, 0, 240, "The most delay that is made up for." },
})

declare("bot aim", {
	{ "botSkill", 3, 1, 5, "The skill of a new bot." },
	{ "botFires", true, nil, nil, "Bots shoot back." },
	{ "accuracy1", 0.2, 0, 1, "The share of the time that skill 1 aims true." },
	{ "accuracy4", 0.7, 0, 1, "The same for skill 4." },
	{ "accuracy5", 0.95, 0, 1, "The same for skill 5." },
	{ "reactionMs1", 350, 0, 1000, "How old a view skill 1 aims by." },
	{ "reactionMs4", 140, 0, 1000, "The same for skill 4." },
	{ "reactionMs5", 60, 0, 1000, "The same for skill 5." },
	{ "turnSpeed1", 120, 1, 10000, "Degrees a second that skill 1 can turn." },
	{ "turnSpeed4", 480, 1, 10000, "The same for skill 4." },
	{ "turnSpeed5", 900, 1, 10000, "The same for skill 5." },
	{ "aimHoldMs", 200, 25, 5000, "How long an aim stays true or off." },
	{ "aimMiss", 40, 0, 500, "How far beside the target an aim that is off goes." },
})

declare("bot steering", {
	{ "botSpeed", 320, 20, 320, "A bot's speed. A player's is 320." },
	{ "botAcceleration", 3200, 100, 100000, "The most that its velocity changes in a second." },
	{ "botDistance", 350, 40, 900, "The distance that it holds." },
	{ "radialShare", 0.7, 0, 0.95, "The most of its speed that goes in or out." },
	{ "radialGain", 2, 0, 20, "Speed in or out for each unit off that distance." },
	{ "jumpMin", 200, 0, 4000, "The least upward speed that is cancelled as a jump." },
	{ "jumpMax", 320, 0, 4000, "The most." },
})

declare("bot pattern", {
	{ "holdMinMs", 400, 25, 60000, "The shortest time on one side." },
	{ "holdMaxMs", 1100, 25, 60000, "The longest." },
	{ "fakeChance", 0.2, 0, 1, "The share of switches that are fakes." },
	{ "fakeMinMs", 60, 25, 1000, "The shortest fake." },
	{ "fakeMaxMs", 120, 25, 1000, "The longest." },
	{ "lane", 250, 20, 10000, "The sideways drift at which it has turned back." },
})

declare("bot range", {
	{ "engageRange", 900, 0, 100000, "Steering starts this near, horizontally." },
	{ "engageHeight", 200, 0, 100000, "The same vertically." },
	{ "keepRange", 1000, 0, 100000, "It keeps its target this far, horizontally." },
	{ "keepHeight", 250, 0, 100000, "The same vertically." },
	{ "switchMargin", 150, 0, 100000, "It switches to someone this much closer." },
	{ "stuckShare", 0.6, 0, 1, "Under this share of its speed it is stuck." },
	{ "stuckMs", 500, 25, 60000, "How long it is stuck before steering pauses." },
	{ "pauseMs", 1500, 25, 60000, "The first pause." },
	{ "pauseMaxMs", 6000, 25, 60000, "The longest, as pauses double." },
	{ "lookAhead", 96, 16, 1000, "How far ahead it looks when it walks." },
})

Open77.tunables.declare(DECLARED)

local settings = {}

---A plain copy of the values, since each step reads hundreds of them.
---@type table<string, any>
settings.now = Open77.tunables.capture()

---@type table<string, table<string, number|boolean>>
settings.PRESETS = {
	lgvamp = { startHealth = 200, healthCap = 200, antilag = true },
	lgvamp100 = { startHealth = 100, healthCap = 100, antilag = true },
	lgvamp_nolag = { startHealth = 200, healthCap = 200, antilag = false },
}

---Takes in a change.
---@param key string
---@return boolean affectsCap
function settings.refresh(key)
	settings.now[key] = Open77.tunables.get(key)
	return key == "healthCap" or key == "startHealth"
end

---@return number
function settings.cap()
	return settings.now.healthCap > 0 and settings.now.healthCap or settings.now.startHealth
end

---A random number between two settings, whichever is the larger.
---@param low string
---@param high string
---@return number
function settings.between(low, high)
	return settings.now[low] + (settings.now[high] - settings.now[low]) * math.random()
end

return settings
