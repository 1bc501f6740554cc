-- Guards whose behaviour is a coroutine each, with a scheduler and state machines.
local clock, alarms = 0, 0

local function wait(ticks)
	local wake = clock + ticks
	while clock < wake do
		coroutine.yield()
	end
end

local function walkTo(guard, x, y)
	while true do
		local dx, dy = x - guard.x, y - guard.y
		local distance = math.sqrt(dx * dx + dy * dy)
		if distance <= guard.speed then
			guard.x, guard.y = x, y
			return
		end
		guard.x = guard.x + dx / distance * guard.speed
		guard.y = guard.y + dy / distance * guard.speed
		coroutine.yield()
	end
end

local states = {
	patrol = function(guard)
		for _, stop in ipairs(guard.route) do
			walkTo(guard, stop.x, stop.y)
			if (clock + guard.id) % 11 == 0 then
				return "alert"
			end
		end
		return "rest"
	end,
	alert = function(guard)
		alarms = alarms + 1
		walkTo(guard, 0, 0)
		return "patrol"
	end,
	rest = function(guard)
		wait(guard.id % 5 + 1)
		return "patrol"
	end,
}

local brains = {}
for id = 1, 200 do
	local route = { { x = id, y = 10 }, { x = id + 20, y = 30 }, { x = id - 5, y = 45 } }
	local guard = { id = id, x = 0, y = 0, speed = 1.5 + id % 3, route = route, state = "patrol" }
	brains[id] = coroutine.create(function()
		while true do
			guard.state = states[guard.state](guard)
		end
	end)
end
for tick = 1, 6000 do
	clock = tick
	for _, brain in ipairs(brains) do
		assert(coroutine.resume(brain))
	end
end
print(alarms)
