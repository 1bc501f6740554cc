-- Who is near whom and inside which area: a spatial hash with string keys, and sets.
local CELL = 50
local cells, players, entered = {}, {}, 0

local function cellKey(x, y)
	return math.floor(x / CELL) .. ":" .. math.floor(y / CELL)
end

local function place(player)
	local key = cellKey(player.x, player.y)
	if key == player.cell then
		return
	end
	if player.cell then
		cells[player.cell][player] = nil
	end
	cells[key] = cells[key] or {}
	cells[key][player], player.cell = true, key
end

local function inside(corners, x, y)
	local crossed, last = false, corners[#corners]
	for _, corner in ipairs(corners) do
		local spans = (corner.y > y) ~= (last.y > y)
		if spans and x < (last.x - corner.x) * (y - corner.y) / (last.y - corner.y) + corner.x then
			crossed = not crossed
		end
		last = corner
	end
	return crossed
end

local function look(player)
	local near = {}
	for dx = -CELL, CELL, CELL do
		for dy = -CELL, CELL, CELL do
			for other in pairs(cells[cellKey(player.x + dx, player.y + dy)] or {}) do
				if other ~= player and (other.x - player.x) ^ 2 + (other.y - player.y) ^ 2 < CELL * CELL then
					near[other.id] = true
					entered = entered + (player.near[other.id] and 0 or 1)
				end
			end
		end
	end
	player.near = near
end

local market = {
	{ x = 100, y = 80 }, { x = 320, y = 60 }, { x = 380, y = 240 }, { x = 220, y = 360 }, { x = 90, y = 260 },
}
for id = 1, 250 do
	players[id] = { id = id, x = id * 53 % 500 + 0.5, y = id * 29 % 499 + 0.5, near = {} }
end
local shopping = 0
for tick = 1, 160 do
	for id, player in ipairs(players) do
		player.x, player.y = (player.x + id % 7 - 3) % 500, (player.y + (id + tick) % 5 - 1) % 500
		place(player)
	end
	for _, player in ipairs(players) do
		look(player)
		shopping = shopping + (inside(market, player.x, player.y) and 1 or 0)
	end
end
print(entered, shopping)
