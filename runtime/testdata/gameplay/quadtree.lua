-- A quadtree that is built again on every tick: recursion, vectors with operators, and short-lived tables.
local Vector = {}
Vector.__index = Vector

local function vector(x, y)
	return setmetatable({ x = x, y = y }, Vector)
end

function Vector.__add(a, b)
	return vector(a.x + b.x, a.y + b.y)
end

function Vector.__sub(a, b)
	return vector(a.x - b.x, a.y - b.y)
end

function Vector:length()
	return (self.x ^ 2 + self.y ^ 2) ^ 0.5
end

local function newNode(centre, half)
	return { centre = centre, half = half, points = {} }
end

local function insert(node, point)
	if #node.points < 4 then
		table.insert(node.points, point)
		return
	end
	node.children = node.children or {}
	local right, up = point.x > node.centre.x, point.y > node.centre.y
	local index, half = (right and 2 or 1) + (up and 2 or 0), node.half / 2
	if not node.children[index] then
		node.children[index] = newNode(node.centre + vector(right and half or -half, up and half or -half), half)
	end
	return insert(node.children[index], point)
end

local function countNear(node, place, radius)
	local reach = node.half + radius
	if math.abs(place.x - node.centre.x) > reach or math.abs(place.y - node.centre.y) > reach then
		return 0
	end
	local count = 0
	for _, point in ipairs(node.points) do
		if (point - place):length() < radius then
			count = count + 1
		end
	end
	for _, child in pairs(node.children or {}) do
		count = count + countNear(child, place, radius)
	end
	return count
end

local points, total = {}, 0
for n = 1, 400 do
	points[n] = vector(n * 37 % 997 - 500, n * 91 % 991 - 500)
end
for tick = 1, 40 do
	local root = newNode(vector(0, 0), 600)
	for n, point in ipairs(points) do
		points[n] = point + vector((n + tick) % 3 - 1, (n * tick) % 3 - 1)
		insert(root, points[n])
	end
	for _, point in ipairs(points) do
		total = total + countNear(root, point, 40.5)
	end
end
print(total)
