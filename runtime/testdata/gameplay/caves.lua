-- A generated map: noise, a cellular automaton, a flood fill and a picture.
local SIZE = 96

local function lattice(x, y, level)
	local hash = (x * 374761393 + y * 668265263 + level * 69069) & 0x7fffffff
	return ((hash ~ (hash >> 13)) * 1274126177 & 0xffff) / 0xffff
end

local function mix(a, b, t)
	return a + (b - a) * t * t * (3 - 2 * t)
end

local function noise(x, y, level)
	local left, top = math.floor(x), math.floor(y)
	local upper = mix(lattice(left, top, level), lattice(left + 1, top, level), x - left)
	local lower = mix(lattice(left, top + 1, level), lattice(left + 1, top + 1, level), x - left)
	return mix(upper, lower, y - top)
end

local function build(cellAt)
	local map = {}
	for y = 0, SIZE - 1 do
		local row = {}
		for x = 0, SIZE - 1 do
			row[x] = cellAt(x, y)
		end
		map[y] = row
	end
	return map
end

local function smooth(map)
	return build(function(x, y)
		local rocks = 0
		for dy = -1, 1 do
			local row = map[y + dy]
			for dx = -1, 1 do
				if not row or row[x + dx] ~= "." then
					rocks = rocks + 1
				end
			end
		end
		return rocks >= 5 and "#" or "."
	end)
end

local function flood(map, x, y)
	local queue, head = { { x, y } }, 1
	while queue[head] do
		x, y = table.unpack(queue[head])
		head = head + 1
		if map[y] and map[y][x] == "." then
			map[y][x] = "~"
			for _, step in ipairs({ { x + 1, y }, { x - 1, y }, { x, y + 1 }, { x, y - 1 } }) do
				queue[#queue + 1] = step
			end
		end
	end
end

local water = 0
for level = 1, 14 do
	local map = build(function(x, y)
		return noise(x / 9, y / 9, level) * 0.7 + noise(x / 3, y / 3, level) * 0.3 > 0.58 and "#" or "."
	end)
	for _ = 1, 3 do
		map = smooth(map)
	end
	for x = 8, SIZE - 8, 16 do
		flood(map, x, SIZE // 2)
	end
	for y = 0, SIZE - 1 do
		water = water + select(2, table.concat(map[y], "", 0, SIZE - 1):gsub("~", ""))
	end
end
print(water)
