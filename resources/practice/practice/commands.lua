-- The players' commands, and the operator's.

local bots = require("practice.bots")
local fighters = require("practice.fighters")
local saved = require("practice.saved")
local settings = require("practice.settings")

local USAGE = "usage: practice bot [SKILL] | bot off | bot skill N | preset lgvamp|lgvamp100|lgvamp_nolag | report"

---Gives the answer, and true if it is a refusal.
---@alias Command fun(id: integer?, words: string[]): string, boolean?

---@param word string?
---@return integer?
local function skillOf(word)
	return word and word:find("^[1-5]$") and math.tointeger(tonumber(word)) or nil
end

---For a player it is about their own bot, and for the console about all.
---@type Command
local function bot(id, words)
	local own, skill = bots.of(id), skillOf(words[#words])
	if words[2] == "off" and #words == 2 then
		for _, botId in ipairs(own) do
			bots.remove(botId)
		end
		return #own == 0 and "There is no bot to remove." or ("Removed %d bot%s."):format(#own, #own == 1 and "" or "s")
	elseif #words > 1 and not (skill and (#words == 2 or #words == 3 and words[2] == "skill")) then
		return "Say bot, bot off, or bot skill and a number from 1 to 5.", true
	elseif #own > 0 and skill and (id or words[2] == "skill") then
		for _, botId in ipairs(own) do
			bots.records[botId].skill = skill
		end
		saved.save()
		return ("Skill is now %d."):format(skill)
	elseif #own > 0 and id then
		return "You have a bot. !bot off sends it away.", true
	end
	skill = skill or math.floor(settings.now.botSkill)
	local added, reason = bots.add(skill, id)
	if not added then
		return reason == "bot_limit" and "There is no room for another bot." or "No bot: " .. reason, true
	end
	return ("Added a bot of skill %d, as player %d."):format(skill, added)
end

---@type Command
local function stats(id)
	local f = fighters.all[id]
	if not f then
		return "You have not spawned yet."
	end
	return ("Accuracy %.0f%% (%d of %d), damage dealt %.0f, taken %.0f, kills %d, deaths %d."):format(
		100 * f.hits / math.max(f.shots, 1), f.hits, f.shots, f.dealt, f.taken, f.kills, f.deaths)
end

---@type Command
local function noMatch()
	return "This is a practice server: there is no match to start. !bot gets you an opponent."
end

---@type Command
local function usage()
	return USAGE, true
end

---@type Command
local function preset(_, words)
	local values = settings.PRESETS[words[2]]
	if not values then
		return USAGE, true
	end
	for key, value in pairs(values) do
		Open77.tunables.set(key, value)
	end
	return "The preset is now " .. words[2] .. "."
end

---@type Command
local function report()
	local lines = {}
	for n, id in ipairs(bots.of(nil)) do
		lines[n] = ("bot %d, skill %d: %s"):format(id, bots.records[id].skill, bots.report(id))
	end
	return #lines > 0 and table.concat(lines, "\n") or "There are no bots; practice bot adds one."
end

---@type table<string, Command>
local FOR_PLAYERS = {
	bot = bot, stats = stats,
	ready = noMatch, r = noMatch, unready = noMatch, notready = noMatch, ur = noMatch, forceready = noMatch,
}

---@type table<string, Command>
local FOR_OPERATORS = { bot = bot, preset = preset, report = report }

---@param line string
---@return string[]
local function wordsOf(line)
	local words = {}
	for word in line:lower():gmatch("%S+") do
		words[#words + 1] = word
	end
	return words
end

local commands = {}

---@param playerId string
---@param line string
function commands.onChat(playerId, _, line)
	local id, words = tonumber(playerId) --[[@as integer]], wordsOf(line:match("^%s*[!./](%a.*)") or "")
	local command = FOR_PLAYERS[words[1]]
	if command then
		CancelEvent()
		Open77.chat.send(id, { author = "practice", text = (command(id, words)) })
	end
end

---@param id integer
---@param args string[]
function commands.onConsole(id, args)
	local words = wordsOf(table.concat(args, " "))
	local answer, refused = (FOR_OPERATORS[words[1]] or usage)(nil, words)
	Open77.chat.send(id, { type = refused and "error" or "system", text = answer })
end

return commands
