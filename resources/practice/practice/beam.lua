-- The weapon. All beams strike on the same steps, and each player's gains and
-- losses of a step are added up first, so that a mutual hit changes nobody.

local fighters = require("practice.fighters")
local settings = require("practice.settings")

local arena, players, set, all = Open77.arena, Open77.players, settings.now, fighters.all
local STEP_MS = arena.info().stepMs

local beam = {}

---The part of a hit that the steps so far have earned.
local charge = 0.0

---@param id integer
---@return integer? victim
local function strike(id)
	local victim = arena.trace(id, set.range, set.antilag and math.min(players.ping(id) or 0, set.antilagMaxMs) or 0)
	local shooter, target = all[id], all[victim]
	shooter.shots = shooter.shots + 1
	if target then
		shooter.hits, shooter.dealt, target.taken = shooter.hits + 1, shooter.dealt + set.damage, target.taken + set.damage
		return victim
	end
end

function beam.step()
	charge = charge + set.hitsPerSecond * STEP_MS
	if charge < 1000 then
		return
	end
	charge = charge - 1000
	local changes, attackers = {}, {}
	for _, id in ipairs(arena.shooters()) do
		local victim = all[id] and strike(id)
		if victim then
			changes[id] = (changes[id] or 0) + set.damage * set.vampire
			changes[victim], attackers[victim] = (changes[victim] or 0) - set.damage, id
		end
		fighters.touch()
	end
	for id, change in pairs(changes) do
		if change > 0 then
			players.heal(id, change)
		elseif change < 0 then
			players.damage(id, -change, { attacker = attackers[id], cause = "firearm", weapon = "beam" })
		end
	end
end

return beam
