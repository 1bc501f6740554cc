-- Checks a match config, and returns it in the form that the other modules use.

local game = require("match.game")

local MAX_IDS = 64
local MAX_SPECTATORS = 16
local MAX_RULES_BYTES = 4096
local MAX_MAP_BYTES = 64

-- These are lengths in characters.
local MAX_TEAM_NAME = 30
local MAX_MATCH_ID = 64
local MAX_IDENTIFIER = 256
local MAX_PLAYER_NAME = 64

---@alias Group "team1"|"team2"|"spectators"
---@alias Side "ct"|"t"

---One place on the roster.
---@class Seat
---@field identifier string
---@field name? string As the roster gives it.
---@field group Group
---@field captain boolean

---@class Config
---@field match_id? string
---@field map? string The map to play on. With none, the match is played on the map that is loaded.
---@field seats Seat[] Team 1, team 2, then the spectators.
---@field names table<Group, string>
---@field sides "knife"|"team1_ct"|"team1_t"
---@field ready_mode "auto"|"manual"|"external"
---@field spectators_ready_up boolean
---@field allow_force_ready boolean
---@field min_players_to_ready integer
---@field ready_timeout_seconds? integer
---@field knife_seconds integer
---@field knife_decision_seconds integer
---@field rules table Settings for the game, which going_live passes on unchanged.

---A check returns the value to use, or rejects the config.
---@alias Check fun(value: any, field: string): any

local config = {}

---@param field string
---@param problem string
local function reject(field, problem, ...)
	error({ rejection = field .. ": " .. problem:format(...) })
end

---@param low integer
---@param high integer
---@return Check
local function integer(low, high)
	return function(value, field)
		local whole = type(value) == "number" and math.tointeger(value)
		return whole and whole >= low and whole <= high and whole
			or reject(field, "expected a whole number from %d to %d", low, high)
	end
end

---@return Check
local function oneOf(...)
	local choices = { ... }
	return function(value, field)
		for _, choice in ipairs(choices) do
			if value == choice then
				return value
			end
		end
		reject(field, "expected one of %s", json.encode(choices))
	end
end

---@param value any
---@param field string
---@param limit integer In characters.
---@return string
local function text(value, field, limit)
	local isPrintable = type(value) == "string" and value:find("%S") and not value:find("%c")
	if not isPrintable or (utf8.len(value) or math.huge) > limit then
		reject(field, "expected text of 1 to %d characters, not blank and with no control characters", limit)
	end
	return value
end

---An id may be a JSON integer, whose digits are all kept.
---@param value any
---@param field string
---@param limit integer
---@return string
local function id(value, field, limit)
	return text(math.type(value) == "integer" and tostring(value) or value, field, limit)
end

---@param value any
---@param field string
---@param known table<string, any> Has each key that the object may have.
local function checkObject(value, field, known)
	if type(value) ~= "table" or #value > 0 then
		reject(field == "" and "match" or field, "expected an object")
	end
	for key in pairs(value) do
		if not known[key] then
			reject(("%s%s%.64s"):format(field, field == "" and "" or ".", key), "unknown field")
		end
	end
end

---@type Check
local function sides(value, field)
	if value == "knife" and not game.hasKnifeRound then
		local kind = Open77.game.info().kind
		reject(field, 'a game of the kind "%s" cannot play a knife round; use "team1_ct" or "team1_t"', kind)
	end
	return oneOf("knife", "team1_ct", "team1_t")(value, field)
end

---A game that is away may be able to load any map, so it is asked for the map when it attaches.
---@type Check
local function mapName(value, field)
	if #text(value, field, MAX_MAP_BYTES) > MAX_MAP_BYTES then
		reject(field, "expected at most %d bytes", MAX_MAP_BYTES)
	elseif game.isAttached() and not game.can("maps") and not game.isOnMap(value) then
		reject(field, 'the game is on the map "%s", and cannot change it', game.mapName())
	end
	return value
end

---Each optional field, with its check and its default.
---@type table<string, { [1]: Check, [2]: any }>
local OPTIONS = {
	match_id = { function(value, field) return id(value, field, MAX_MATCH_ID) end },
	map = { mapName },
	sides = { sides, game.hasKnifeRound and "knife" or "team1_ct" },
	ready_mode = { oneOf("auto", "manual", "external"), "auto" },
	spectators_ready_up = { oneOf(true, false), false },
	allow_force_ready = { oneOf(true, false), false },
	min_players_to_ready = { integer(0, MAX_IDS), 1 },
	ready_timeout_seconds = { integer(1, 1800) },
	knife_seconds = { integer(1, 1800), 120 },
	knife_decision_seconds = { integer(5, 300), 60 },
	rules = {
		function(value, field)
			local encoded = type(value) == "table" and json.encode(value)
			return encoded and not encoded:find("^%[") and #encoded <= MAX_RULES_BYTES and value
				or reject(field, "expected an object of at most %d bytes", MAX_RULES_BYTES)
		end,
		{},
	},
}

local FIELDS = setmetatable({ roster = true, ["$schema"] = true }, { __index = OPTIONS })

---Adds the seats of a list of ids, or of an object of names by id.
---@param seats Seat[]
---@param group Group
---@param players any
---@param field string
---@return integer count
local function addSeats(seats, group, players, field)
	if type(players) ~= "table" then
		reject(field, "expected a list of ids, or an object of names by id")
	end
	-- Lua reads a null as nothing at all, which would drop a player, or change the captain.
	local withoutStrings = (json.encode(players) or ""):gsub('\\.', ""):gsub('"[^"]*"', "")
	if withoutStrings:find("null") then
		reject(field, "null is neither an id nor a name")
	end
	local count = 0
	for key, value in pairs(players) do
		local listed = type(key) == "number"
		local place = listed and ("%s[%d]"):format(field, key - 1) or ("%s.%.64s"):format(field, key)
		local identifier = id(not listed and key or value, place, MAX_IDENTIFIER)
		for _, seat in ipairs(seats) do
			if seat.identifier == identifier then
				reject(place, "the id %s is used twice in the roster", identifier)
			end
		end
		if #seats == MAX_IDS then
			reject("roster", "more than %d ids", MAX_IDS)
		end
		count = count + 1
		seats[#seats + 1] = {
			identifier = identifier,
			name = not listed and value ~= "" and text(value, place, MAX_PLAYER_NAME) or nil,
			group = group,
			captain = count == 1 and group ~= "spectators",
		}
	end
	return count
end

---@param result Config
---@param roster any
---@param capacity integer
local function readRoster(result, roster, capacity)
	checkObject(roster, "roster", { team1 = true, team2 = true, spectators = true })
	result.seats = {}
	result.names = { spectators = "the spectators" }
	for _, group in ipairs({ "team1", "team2" }) do
		local team = roster[group]
		local field = "roster." .. group
		checkObject(team, field, { name = true, players = true })
		result.names[group] = text(team.name, field .. ".name", MAX_TEAM_NAME)
		if addSeats(result.seats, group, team.players, field .. ".players") == 0 then
			reject(field .. ".players", "a team needs a player")
		end
	end
	local spectators = roster.spectators == nil and {} or roster.spectators
	if addSeats(result.seats, "spectators", spectators, "roster.spectators") > MAX_SPECTATORS then
		reject("roster.spectators", "more than %d spectators", MAX_SPECTATORS)
	end
	if #result.seats > capacity then
		reject("roster", "%d ids, but network.maximumPlayers is %d", #result.seats, capacity)
	end
end

---@param given any
---@param capacity integer
---@return Config
local function read(given, capacity)
	checkObject(given, "", FIELDS)
	local result = {}
	for field, option in pairs(OPTIONS) do
		result[field] = option[2]
		if given[field] ~= nil then
			result[field] = option[1](given[field], field)
		end
	end
	if result.ready_mode == "external" and result.ready_timeout_seconds then
		reject("ready_timeout_seconds", "must be null when ready_mode is external")
	end
	readRoster(result, given.roster, capacity)
	return result
end

---@param given any The `match` of load_match.
---@param capacity integer How many players the server admits.
---@return Config?
---@return string? rejection Starts with the field's name.
function config.read(given, capacity)
	local ok, result = pcall(read, given, capacity)
	if ok then
		return result
	end
	local failure = result --[[@as table]]
	return nil, failure.rejection or error(failure, 0)
end

return config
