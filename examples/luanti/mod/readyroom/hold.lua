-- What being held or frozen does to a player. Neither can move, and a held player cannot interact or be hurt.
-- All of it lives in memory, so that a crash or the removal of the mod leaves nothing behind in the world.

---@type Mod
local mod = ...
local link = mod.link
local visits = mod.visits

-- A client hears of an attachment a step or two later than of a move, and ignores moves while it is attached.
-- So every move is made with an anchor, which is kept for at least this long.
local SETTLE_SECONDS = 0.3

---@class Hold
local hold = {}

---The anchor of each player who has one, by name.
---@type table<string, { object: Object?, position: Vector, since: number }>
local anchors = {}

-- The server ignores the moves of a player who is attached to an object, so this also stops a modified client.
-- It leaves the physics overrides to other mods.
core.register_entity("readyroom:anchor", {
	initial_properties = { is_visible = false, pointable = false, physical = false, static_save = false },
	on_activate = function(self)
		self.object:set_armor_groups({ immortal = 1 })
	end,
})

---@param player Player
local function drop_anchor(player)
	local name = player:get_player_name()
	local object = anchors[name] and anchors[name].object
	anchors[name] = nil
	if object then
		object:remove() -- This detaches the player.
	end
end

---Puts a player at a position, out of any boat or cart, and keeps them there until they may move.
---@param visit Visit
---@param position Vector
function hold.anchor_at(visit, position)
	drop_anchor(visit.player)
	visit.player:set_detach()
	visit.player:set_pos(position)

	local object = core.add_entity(position, "readyroom:anchor")
	if object then
		visit.player:set_attach(object)
	end
	anchors[visit.name] = { object = object, position = position, since = link.now() }
end

core.register_globalstep(function()
	for _, visit in pairs(visits.by_key) do
		local player = visit.player
		local anchor = anchors[visit.name]
		local must_stay = visit.held or visit.frozen or visit.journey

		if player:get_hp() == 0 then
			drop_anchor(player) -- The game could not move an attached player to their spawn.
		elseif must_stay and not anchor then
			hold.anchor_at(visit, player:get_pos())
		elseif anchor and must_stay and not (anchor.object and player:get_attach() == anchor.object) then
			-- The engine removes an anchor whose part of the map is not loaded yet.
			hold.anchor_at(visit, anchor.position)
		elseif not must_stay and anchor and link.now() - anchor.since > SETTLE_SECONDS then
			drop_anchor(player)
		end
	end
end)

core.register_on_leaveplayer(drop_anchor)

visits.on_order("freeze", function(visit)
	visit.frozen = true
end)

visits.on_order("unfreeze", function(visit)
	visit.frozen = false
end)

---@param name string
---@return boolean
local function is_held(name)
	local visit = visits.by_name[name]
	return visit ~= nil and visit.held == true
end

local is_telling_client = false

-- The engine asks for the privilege "interact" before each dig, placement, punch and use of an item. To revoke it
-- would change the world's database, so it is only hidden from the engine. Lua code always sees the true
-- privileges, because commands such as /grant store what they have read.
core.register_on_mods_loaded(function()
	local handler = core.get_auth_handler()
	local get_auth = handler.get_auth

	function handler.get_auth(name)
		local auth = get_auth(name)
		if not auth or not is_held(name) then
			return auth
		end

		local has_lua_caller = debug.getinfo(2, "l") ~= nil
		if is_telling_client or not has_lua_caller then
			auth = table.copy(auth)
			auth.privileges.interact = nil
		end
		return auth
	end
end)

---Holds or releases a player.
---@param visit Visit
---@param held boolean
function hold.set_held(visit, held)
	visit.held = held
	is_telling_client = true
	core.notify_authentication_modified(visit.name)
	is_telling_client = false
end

core.register_on_punchplayer(function(player)
	return is_held(player:get_player_name())
end)

core.register_on_player_hpchange(function(player, change, reason)
	if change < 0 and is_held(player:get_player_name()) and not reason.readyroom then
		return 0, true
	end
	return change
end, true)

return hold
