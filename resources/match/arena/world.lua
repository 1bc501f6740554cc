-- What a match does with the bundled arena: it runs the arena, and takes its spawn points from the map.
-- The files of this folder are loaded only on a server whose game is the arena.

local map = Open77.arena.info().map

local arena = {}

arena.mapName = map.name

---@return boolean ok
---@return string? owner The resource that has the arena instead.
function arena.open()
	local ok, _, owner = Open77.arena.start()
	return ok, owner
end

function arena.close()
	Open77.arena.stop()
end

---Returns a seat's spawn point. One side has the first half of the spawn points, and the other the rest.
---@param side string
---@param place integer
---@return { position?: Position, yaw?: number }
function arena.spawnFor(side, place)
	local half = math.max(#map.spawns // 2, 1)
	return map.spawns[math.min((place - 1) % half + 1 + (side == "t" and half or 0), #map.spawns)]
end

return arena
