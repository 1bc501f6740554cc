-- An event bus with closures, varargs and pcall.
local handlers = {}

local function on(name, handler)
	handlers[name] = handlers[name] or {}
	table.insert(handlers[name], handler)
	return function()
		for index, other in ipairs(handlers[name]) do
			if other == handler then
				return table.remove(handlers[name], index)
			end
		end
	end
end

local failures = 0

local function emit(name, ...)
	for _, handler in ipairs(handlers[name] or {}) do
		if not pcall(handler, ...) then
			failures = failures + 1
		end
	end
end

local damage, kills = {}, 0
on("hit", function(attacker, _, amount)
	damage[attacker] = (damage[attacker] or 0) + amount
end)
on("hit", function(attacker, victim, amount)
	if amount > 90 then
		emit("kill", attacker, victim)
	end
end)
on("kill", function(attacker, victim)
	if attacker == victim then
		error("a player cannot score on themselves")
	end
	kills = kills + select("#", attacker, victim) // 2
end)

for round = 1, 60000 do
	local heard = 0
	local off = on("hit", function()
		heard = heard + 1
	end)
	for shot = 1, 5 do
		emit("hit", round % 32 + 1, (round + shot * round) % 32 + 1, (round * shot) % 100)
	end
	off()
	assert(heard == 5)
end
print(kills, failures, damage[1])
