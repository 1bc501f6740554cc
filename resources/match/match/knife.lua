-- Who wins the knife round, as pure functions.

local roster = require("match.roster")

---A team's numbers in the knife round.
---@class Standing
---@field connected integer
---@field fallen integer
---@field alive integer
---@field health number

local knife = {}

---Returns whether a team has lost. A team whose players are all still to spawn has not lost. Once a player
---has fallen, only those who are alive count.
---@param team Standing
---@return boolean
function knife.isOut(team)
	return team.connected == 0 or team.alive == 0 and team.fallen > 0
end

---Returns the winner. Having anyone connected counts first, then players alive, and then total health.
---A tie goes to the side that the game's own rules named, or else to side t.
---@param match Match
---@param one Standing
---@param two Standing
---@return Group
function knife.winner(match, one, two)
	local leads = {
		math.min(one.connected, 1) - math.min(two.connected, 1),
		one.alive - two.alive,
		one.health - two.health,
	}
	for _, lead in ipairs(leads) do
		if lead ~= 0 then
			return lead > 0 and "team1" or "team2"
		end
	end
	return roster.sideOf(match, "team1") == (match.gameWinner or "t") and "team1" or "team2"
end

return knife
