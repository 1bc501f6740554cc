-- Every change to the match is made in a turn. A turn first does whatever has come due on the clock, and then
-- makes the change. Afterwards it places the players, moves to the next phase if it should, sends the game its
-- orders, updates the clients, saves the match for a hot reload, and sets the timer for the next turn.

local game = require("match.game")
local orders = require("match.orders")
local phases = require("match.phases")
local view = require("match.view")
local world = require("match.world")

---@type Match?
local current = Open77.state.load()
---@type integer?
local timer

local turn = {}

---The loaded match, for reading.
---@return Match?
function turn.match()
	return current
end

---@param match Match
local function conclude(match)
	local now = GetGameTimer()
	ClearTimeout(timer)
	if match.closed then
		current = nil
		Open77.state.clear()
		return
	end
	for _, presence in pairs(match.present) do
		presence.open = presence.open or Open77.ready.isReady(presence.id)
	end
	-- Players are placed first, so that a round that has just begun is judged with its players in it.
	world.settle(match, now)
	phases.judge(match)
	if game.isOutside then
		orders.settle(match, now, turn.run)
	end
	view.tag(match)
	view.show(match)
	assert(Open77.state.save(match))
	local due = phases.nextDue(match)
	timer = due and SetTimeout(math.max(due - now, 1), function() turn.run(function() end) end)
end

---Does what has come due, so that no event gets in ahead of a deadline that has passed.
---@return Match?
function turn.catchUp()
	local due = current and phases.nextDue(current)
	if current and due and due <= GetGameTimer() then
		phases.keepTime(current, GetGameTimer())
		conclude(current)
	end
	return current
end

---Makes a change to the loaded match, if there is one.
---@param change fun(match: Match, ...: any)
function turn.run(change, ...)
	local match = turn.catchUp()
	if match then
		change(match, ...)
		conclude(match)
	end
end

---Takes a turn only if a cheap test calls for one.
---@param needed fun(match: Match, ...: any): boolean
---@param change fun(match: Match, ...: any)
function turn.runIf(needed, change, ...)
	if current and needed(current, ...) then
		turn.run(change, ...)
	end
end

---Loads a match, and takes its first turn.
---@param match Match
---@param begin fun(match: Match)
function turn.load(match, begin)
	current = match
	turn.run(begin)
end

return turn
