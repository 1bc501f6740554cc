-- The commands that scripts send with Open77.game.command. Each is a function in a table, and no text is evaluated.

---@type Mod
local mod = ...
local link = mod.link

local MAX_ARGUMENTS = 32

---Returns a result that JSON can carry, or nil and a reason. The arguments come from a script, unchecked.
---@alias Command fun(...: any): any, string?

---@type table<string, Command>
local commands = {}

function link.orders.command(order)
	local command = commands[order.name]
	if not command then
		return link.answer(order, { error = "unknown_command" })
	end

	local args = order.args or {}
	local succeeded, result, reason = pcall(command, unpack(args, 1, math.min(table.maxn(args), MAX_ARGUMENTS)))
	if succeeded then
		link.answer(order, { result = result, error = reason and tostring(reason) })
	else
		core.log("error", ("[readyroom] The command %s failed: %s"):format(order.name, tostring(result)))
		link.answer(order, { error = "command_failed" })
	end
end

---@param value any
---@param lowest number
---@param highest number
---@return boolean
local function is_between(value, lowest, highest)
	return type(value) == "number" and value >= lowest and value <= highest
end

---Gives a player up to one stack of an item, and returns how many fitted into their inventory.
function commands.give(player_id, item, count)
	local visit = mod.visits.by_id(player_id)
	if not visit then
		return nil, "player_not_found"
	elseif item == "" or not core.registered_items[item] then
		return nil, "unknown_item"
	end

	local stack = ItemStack(item)
	count = count or 1
	if not is_between(count, 1, stack:get_stack_max()) or count % 1 ~= 0 then
		return nil, "invalid_argument"
	end
	stack:set_count(count)
	return count - visit.player:get_inventory():add_item("main", stack):get_count()
end

---Sets the time of day, in hours from 0 to 24.
function commands.setTime(hours)
	if not is_between(hours, 0, 24) then
		return nil, "invalid_argument"
	end
	core.set_timeofday(hours / 24)
	return true
end

---Adds a command, or replaces the one of that name.
---@param name string
---@param command Command
return function(name, command)
	assert(type(name) == "string" and type(command) == "function", "register_command takes a name and a function")
	commands[name] = command
end
