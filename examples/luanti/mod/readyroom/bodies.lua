-- Reports where players are and how they fare, and carries out orders about their health.

---@type Mod
local mod = ...
local link = mod.link
local visits = mod.visits
local convert = mod.convert

-- The reason for a change of health that a script has ordered. A hold does not prevent such a change.
local ORDERED = { type = "set_hp", readyroom = true }
-- So many positions fit into one report.
local BODIES_PER_REPORT = 64

---@class ReportedBody
---@field position Vector
---@field heading number
---@field health integer
---@field max_health integer

---The visits whose body has been reported at least once.
---@type table<Visit, true>
local introduced = setmetatable({}, { __mode = "k" })

---@param player Player
---@return ReportedBody
local function read_body(player)
	return {
		position = convert.position(player:get_pos()),
		heading = convert.heading_of(player),
		health = player:get_hp(),
		max_health = player:get_properties().hp_max,
	}
end

---Reports a body that Readyroom does not know of: that of a player who has joined, or has respawned.
---@param visit Visit
local function report_body(visit)
	local body = read_body(visit.player)
	introduced[visit] = true
	visit.reported = body
	link.report({
		type = "body",
		player = visit.key,
		position = body.position,
		heading = body.heading,
		health = body.health,
		maxHealth = body.max_health,
	})

	if body.health == 0 then -- The player has joined dead.
		visit.reported = nil
		link.report({ type = "died", player = visit.key })
	end
end

---Reports a change of health, and adds the player to `moved` if they have moved or turned.
---@param visit Visit
---@param moved table[]
local function report_changes(visit, moved)
	local known = visit.reported --[[@as ReportedBody]]
	local body = read_body(visit.player)
	visit.reported = body

	if body.health ~= known.health or body.max_health ~= known.max_health then
		link.report({ type = "health", player = visit.key, health = body.health, maxHealth = body.max_health })
	end
	if body.heading ~= known.heading or not vector.equals(body.position, known.position) then
		local at = body.position
		table.insert(moved, { player = visit.key, x = at.x, y = at.y, z = at.z, heading = body.heading })
	end
end

core.register_globalstep(function()
	-- Changes are looked for only when nothing is queued, so a slow link gets the latest state and no backlog.
	local is_idle = link.is_idle()
	local moved = {}
	for _, visit in pairs(visits.by_key) do
		local has_respawned = not visit.reported and visit.player:get_hp() > 0 and not visit.journey
		if visit.reported and is_idle then
			report_changes(visit, moved)
		elseif not introduced[visit] or has_respawned then
			report_body(visit)
		end
	end

	for first = 1, #moved, BODIES_PER_REPORT do
		local last = math.min(first + BODIES_PER_REPORT - 1, #moved)
		link.report({ type = "positions", bodies = { unpack(moved, first, last) } })
	end
end)

core.register_on_dieplayer(function(player, reason)
	local visit = visits.of(player)
	if not visit then
		return
	end

	local report = { type = "died", player = visit.key }
	-- Readyroom knows the cause of a death that a script has ordered.
	if not reason.readyroom then
		local killer = visits.of(reason.object)
		report.cause = reason.type
		report.killer = killer and killer.key
		report.weapon = killer and killer.player:get_wielded_item():get_name() or reason.node
	end
	visit.reported = nil
	link.report(report)
end)

---Sets the health of a living player. Luanti counts whole points, so a fraction is rounded up.
---@param visit Visit
---@param health number
local function set_health(visit, health)
	if visit.player:get_hp() > 0 then
		visit.player:set_hp(math.max(math.ceil(health), 0), table.copy(ORDERED))
	end
end

visits.on_order("setHealth", function(visit, order)
	set_health(visit, order.health)
end)

visits.on_order("damage", function(visit, order)
	set_health(visit, visit.player:get_hp() - math.ceil(order.points))
end)

visits.on_order("heal", function(visit, order)
	local most = visit.player:get_properties().hp_max
	set_health(visit, math.min(visit.player:get_hp() + order.points, most))
end)

visits.on_order("kill", function(visit)
	set_health(visit, 0)
end)

visits.on_order("respawn", function(visit, order)
	local player = visit.player
	if player:get_hp() > 0 then
		return -- The player has pressed the button first.
	end

	local target = order.position and convert.position(order.position) or player:get_pos()
	player:respawn()
	core.close_formspec(visit.name, "")
	set_health(visit, order.health)

	-- If the target has no ground, the player stays at the game's own spawn.
	mod.teleport.start(visit, target, function()
		if order.heading then
			player:set_look_horizontal(convert.yaw(order.heading))
		end
	end)
end)
