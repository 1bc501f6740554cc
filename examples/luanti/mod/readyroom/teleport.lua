-- Moves players. A script cannot see the terrain, so its target may be in rock, in mid-air or not generated yet.
-- The player waits where they are while the map loads, and is then put on the nearest ground above or below it.

---@type Mod
local mod = ...
local link = mod.link
local visits = mod.visits
local hold = mod.hold

-- How many nodes above and below a target are searched for ground.
local REACH = 64
-- No map reaches further than this from its centre.
local MAP_LIMIT = 31000

---@class Teleport
local teleport = {}

---Returns the definition of the node at a place, or nil if it is unknown, not loaded or harmful.
---@param column Vector
---@param y number
---@return NodeDefinition?
local function harmless_node(column, y)
	local name = core.get_node({ x = column.x, y = y, z = column.z }).name
	local definition = core.registered_nodes[name]
	if name ~= "ignore" and definition and (definition.damage_per_second or 0) <= 0 then
		return definition
	end
end

---Returns whether a player whose feet are at a height has ground or water below, and room to breathe.
---@param column Vector
---@param y number
---@return boolean
local function can_stand(column, y)
	local ground = harmless_node(column, y - 1)
	local feet = harmless_node(column, y)
	local head = harmless_node(column, y + 1)
	if not (ground and feet and head) then
		return false
	end
	local has_support = ground.walkable or ground.liquidtype ~= "none"
	return has_support and not feet.walkable and not head.walkable and head.liquidtype == "none"
end

---@param column Vector The node that the feet are to be in.
---@return Vector?
local function find_ground(column)
	for distance = 0, REACH do
		for _, y in ipairs({ column.y - distance, column.y + distance }) do
			if can_stand(column, y) then
				return { x = column.x, y = y - 0.5, z = column.z } -- Whole numbers are the centres of nodes.
			end
		end
	end
end

---Moves a player to the ground near a target. It replaces any teleport of theirs that is under way.
---@param visit Visit
---@param target Vector In Luanti's coordinates.
---@param done fun(failure: string?) Not called if the visit ends first.
function teleport.start(visit, target, done)
	if math.max(math.abs(target.x), math.abs(target.y), math.abs(target.z)) > MAP_LIMIT then
		return done("invalid_position")
	end

	local column = { x = math.floor(target.x + 0.5), y = math.ceil(target.y), z = math.floor(target.z + 0.5) }
	local journey = {}
	visit.journey = journey

	local function arrive()
		if visits.by_key[visit.key] ~= visit then
			return
		elseif visit.journey ~= journey then
			return done("superseded")
		end

		visit.journey = nil
		local ground = find_ground(column)
		if visit.player:get_hp() == 0 then
			return done("player_not_alive")
		elseif not ground then
			return done("no_ground")
		end
		hold.anchor_at(visit, ground)
		done()
	end

	local lowest = { x = column.x, y = column.y - REACH - 1, z = column.z }
	local highest = { x = column.x, y = column.y + REACH + 1, z = column.z }
	core.emerge_area(lowest, highest, function(_, _, blocks_left)
		if blocks_left == 0 then
			core.after(0, arrive)
		end
	end)
end

visits.on_order("teleport", function(visit, order)
	local function finish(failure)
		if order.heading and not failure then
			visit.player:set_look_horizontal(mod.convert.yaw(order.heading))
		end
		link.answer(order, {
			error = failure,
			position = mod.convert.position(visit.player:get_pos()),
			heading = mod.convert.heading_of(visit.player),
		})
	end

	if order.position then
		teleport.start(visit, mod.convert.position(order.position), finish)
	else
		finish()
	end
end)

return teleport
