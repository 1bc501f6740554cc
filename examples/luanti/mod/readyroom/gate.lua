-- Reports who joins and leaves. Everyone who joins is held until Readyroom releases or kicks them.

---@type Mod
local mod = ...
local link = mod.link
local visits = mod.visits
local hold = mod.hold

local MEMBER_PRIVILEGE = core.settings:get("secure.readyroom_member_privilege") or ""

if MEMBER_PRIVILEGE ~= "" then
	core.register_on_mods_loaded(function()
		if not core.registered_privileges[MEMBER_PRIVILEGE] then
			core.register_privilege(MEMBER_PRIVILEGE, { description = "Is not a guest of Readyroom" })
		end
	end)
end

---Returns the identifier of an account, whose password Luanti has checked.
---@param name string
---@return string
local function identifier_of(name)
	local is_member = MEMBER_PRIVILEGE == "" or core.get_player_privs(name)[MEMBER_PRIVILEGE]
	return (is_member and "luanti:" or "guest:luanti:") .. name
end

---@param player Player
local function join(player)
	local visit = visits.add(player)
	hold.set_held(visit, not link.is_abandoned())
	link.report({
		type = "join",
		player = visit.key,
		name = visit.name,
		identifier = identifier_of(visit.name),
		address = core.get_player_ip(visit.name),
	})
	if visit.held and not link.is_up() then
		core.chat_send_player(visit.name, "Please wait: the server's scripts are not running yet.")
	end
end

core.register_on_joinplayer(join)

core.register_on_leaveplayer(function(player, timed_out)
	local visit = visits.of(player)
	if visit then
		link.report({ type = "leave", player = visit.key, reason = timed_out and "timeout" or nil })
		visits.remove(visit.name)
	end
end)

table.insert(link.on_attached, function()
	for _, player in ipairs(core.get_connected_players()) do
		-- A player who is still loading has no visit, and is reported when they join.
		if visits.of(player) then
			join(player)
		end
	end
end)

table.insert(link.on_abandoned, function()
	for _, visit in pairs(visits.by_key) do
		visit.frozen = false
		hold.set_held(visit, false)
	end
end)

visits.on_order("admit", function(visit, order)
	visit.id = order.playerId
end)

visits.on_order("release", function(visit)
	hold.set_held(visit, false)
end)

visits.on_order("kick", function(visit, order)
	core.disconnect_player(visit.name, mod.convert.plain(order.reason or "Disconnected."))
end)
