-- Keeps track of who is on. A visit lasts from a player's join to their leave, or to the end of the link's session.

---@type Mod
local mod = ...
local link = mod.link

---@class Visit
---@field key string What the link calls the visit. No two visits have the same key.
---@field name string
---@field player Player
---@field id? integer What scripts call the player, once Readyroom has admitted them.
---@field held? boolean
---@field frozen? boolean
---@field journey? table Stands for the teleport that is under way.
---@field reported? ReportedBody What Readyroom knows of the body. It is nil before the first report and after a death.

---@class Visits
---@field by_name table<string, Visit>
---@field by_key table<string, Visit>
local visits = { by_name = {}, by_key = {} }

local count = 0

---Ends the visit of a player, if they have one.
---@param name string
function visits.remove(name)
	local visit = visits.by_name[name]
	if visit then
		visits.by_name[name] = nil
		visits.by_key[visit.key] = nil
	end
end

---Starts a visit, in place of any that the player has.
---@param player Player
---@return Visit
function visits.add(player)
	count = count + 1
	local visit = { key = tostring(count), name = player:get_player_name(), player = player }
	visits.remove(visit.name)
	visits.by_name[visit.name] = visit
	visits.by_key[visit.key] = visit
	return visit
end

---Returns the visit of an object, or nil if the object is not a player.
---@param object any
---@return Visit?
function visits.of(object)
	-- Machines of other mods pass tables that imitate a player.
	if type(object) == "userdata" then
		return visits.by_name[object:get_player_name()]
	end
end

---Returns the visit of the player whom scripts know by an id.
---@param id any
---@return Visit?
function visits.by_id(id)
	for _, visit in pairs(visits.by_key) do
		if visit.id and visit.id == tonumber(id) then
			return visit
		end
	end
end

---Sets the handler for a type of order that is about one player. It is not called if that player has left.
---@param order_type string
---@param handler fun(visit: Visit, order: Order)
function visits.on_order(order_type, handler)
	link.orders[order_type] = function(order)
		local visit = visits.by_key[order.player]
		if visit then
			handler(visit, order)
		else
			link.answer(order, { error = "player_not_found" })
		end
	end
end

return visits
