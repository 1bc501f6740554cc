-- The players' chat commands, and the operator's console command `practice`.

local bots = require("practice.bots")
local fighters = require("practice.fighters")
local saved = require("practice.saved")
local settings = require("practice.settings")

local USAGE = "usage: practice bot [SKILL] | bot off | bot skill N | preset lgvamp|lgvamp100|lgvamp_nolag | report"

---A command gets the id of the player who typed it, or nil from the console, and the words of the line.
---It returns its answer, followed by true if the answer is a refusal.
---@alias Command fun(id: integer?, words: string[]): string, boolean?

---@param word string?
---@return integer? skill This is nil unless the word is a number from 1 to 5.
local function parseSkill(word)
	return word and word:find("^[1-5]$") and math.tointeger(tonumber(word)) or nil
end

---@param ids integer[]
---@return string answer
local function removeBots(ids)
	if #ids == 0 then
		return "There is no bot to remove."
	end
	for _, id in ipairs(ids) do
		bots.remove(id)
	end
	return ("Removed %d bot%s."):format(#ids, #ids == 1 and "" or "s")
end

---@param ids integer[]
---@param skill integer
---@return string answer
local function setSkill(ids, skill)
	for _, id in ipairs(ids) do
		bots.records[id].skill = skill
	end
	saved.save()
	return ("Skill is now %d."):format(skill)
end

---@param owner integer?
---@param skill integer
---@return string answer
---@return boolean? refused
local function addBot(owner, skill)
	local id, reason = bots.add(skill, owner)
	if id then
		return ("Added a bot of skill %d, as player %d."):format(skill, id)
	elseif reason == "bot_limit" then
		return "There is no room for another bot.", true
	end
	return "No bot: " .. reason, true
end

---Handles `bot`, `bot N`, `bot skill N` and `bot off`. A player's command is about their own bot,
---and the console's is about all bots.
---@type Command
local function bot(id, words)
	local existing = bots.list(id)
	if #words == 2 and words[2] == "off" then
		return removeBots(existing)
	end

	local skill = parseSkill(words[#words])
	local saysSkill = #words == 3 and words[2] == "skill"
	local isValid = #words == 1 or (skill and (#words == 2 or saysSkill))
	if not isValid then
		return "Say bot, bot off, or bot skill and a number from 1 to 5.", true
	end

	-- A player may have only one bot, so their `bot N` changes it, while the console's adds another.
	local isPlayer = id ~= nil
	if #existing > 0 and skill and (isPlayer or saysSkill) then
		return setSkill(existing, skill)
	elseif #existing > 0 and isPlayer then
		return "You have a bot. !bot off sends it away.", true
	end
	return addBot(id, skill or math.floor(settings.values.botSkill))
end

---@type Command
local function stats(id)
	local fighter = fighters.all[id]
	if not fighter then
		return "You have not spawned yet."
	end
	return ("Accuracy %.0f%% (%d of %d), damage dealt %.0f, taken %.0f, kills %d, deaths %d."):format(
		fighters.accuracyPercent(fighter), fighter.hits, fighter.shots,
		fighter.dealt, fighter.taken, fighter.kills, fighter.deaths
	)
end

---Answers the commands of the match gamemode, which players type here out of habit.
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
	for n, id in ipairs(bots.list()) do
		lines[n] = ("bot %d, skill %d: %s"):format(id, bots.records[id].skill, bots.report(id))
	end
	return #lines > 0 and table.concat(lines, "\n") or "There are no bots; practice bot adds one."
end

---@type table<string, Command>
local FOR_PLAYERS = {
	bot = bot,
	stats = stats,
	ready = noMatch,
	r = noMatch,
	unready = noMatch,
	notready = noMatch,
	ur = noMatch,
	forceready = noMatch,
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

---Answers a line of chat that is a command, such as `!bot`, `.bot` or `/bot`, and hides it from other players.
---@param playerId string
---@param line string
function commands.onChat(playerId, _, line)
	local id = tonumber(playerId) --[[@as integer]]
	local words = wordsOf(line:match("^%s*[!./](%a.*)") or "")
	local command = FOR_PLAYERS[words[1]]
	if command then
		CancelEvent()
		local answer = command(id, words)
		Open77.chat.send(id, { author = "practice", text = answer })
	end
end

---@param id integer
---@param args string[]
function commands.onConsole(id, args)
	local words = wordsOf(table.concat(args, " "))
	local command = FOR_OPERATORS[words[1]] or usage
	local answer, refused = command(nil, words)
	Open77.chat.send(id, { type = refused and "error" or "system", text = answer })
end

return commands
