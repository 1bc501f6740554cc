-- The game's own events, which scripts get as readyroom:game:NAME.

---@type Mod
local mod = ...
local link = mod.link
local visits = mod.visits

---Sends scripts an event. It is dropped if there is no session, or if the link is far behind.
---@param name string
---@param player? Object The event's `source`. An event about an object that is not a player is dropped.
---@param ... any Values that JSON can carry.
local function emit(name, player, ...)
	local visit = visits.of(player)
	if link.is_congested() or player and not visit then
		return
	end
	if not link.report({ type = "event", name = name, player = visit and visit.key, args = { ... } }) then
		core.log("warning", ("[readyroom] The event %s is too large, or is not valid as JSON."):format(name))
	end
end

core.register_on_dignode(function(position, node, digger)
	if digger then
		emit("dig", digger, node.name, mod.convert.position(position))
	end
end)

core.register_on_placenode(function(position, node, placer)
	if placer then
		emit("place", placer, node.name, mod.convert.position(position))
	end
end)

core.register_on_cheat(function(player, cheat)
	emit("cheat", player, cheat.type)
end)

return emit
