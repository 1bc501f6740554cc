-- A* over a grid, with a binary heap.
local SIZE = 64
local walls = {}
local seed = 7
for y = 1, SIZE do
	walls[y] = {}
	for x = 1, SIZE do
		seed = (seed * 1103515245 + 12345) % 2147483648
		walls[y][x] = seed // 65536 % 100 < 22
	end
end

local function push(heap, node)
	local at = #heap + 1
	heap[at] = node
	while at > 1 and heap[at // 2].cost > node.cost do
		heap[at], heap[at // 2] = heap[at // 2], node
		at = at // 2
	end
end

local function pop(heap)
	local top, last = heap[1], table.remove(heap)
	local count, at = #heap, 1
	while count > 0 do
		local child = at * 2
		if child < count and heap[child + 1].cost < heap[child].cost then
			child = child + 1
		end
		if child > count or heap[child].cost >= last.cost then
			heap[at] = last
			break
		end
		heap[at] = heap[child]
		at = child
	end
	return top
end

local steps = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }

local function distance(fromX, fromY, toX, toY)
	local open, best = { { x = fromX, y = fromY, walked = 0, cost = 0 } }, {}
	while #open > 0 do
		local node = pop(open)
		if node.x == toX and node.y == toY then
			return node.walked
		end
		for _, step in ipairs(steps) do
			local x, y, walked = node.x + step[1], node.y + step[2], node.walked + 1
			local key = y * 1000 + x
			if walls[y] and walls[y][x] == false and walked < (best[key] or math.huge) then
				best[key] = walked
				push(open, { x = x, y = y, walked = walked, cost = walked + math.abs(toX - x) + math.abs(toY - y) })
			end
		end
	end
	return 0
end

local total = 0
for trip = 1, 120 do
	total = total + distance(1 + trip % 9, 1 + trip % 7, SIZE - trip % 5, SIZE - trip % 11)
end
print(total)
