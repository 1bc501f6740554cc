-- Chat and name tags. What players type goes through Readyroom, so that scripts can answer or block it.

---@type Mod
local mod = ...
local link = mod.link
local visits = mod.visits
local plain = mod.convert.plain

---Passes a typed line on to Readyroom, and returns whether Readyroom is there to take it.
---@param name string
---@param text string
---@return boolean
local function submit(name, text)
	local visit = visits.by_name[name]
	if not visit or not link.is_up() then
		return false
	end
	return link.report({ type = "chat", player = visit.key, text = plain(text) })
end

---@param name string
---@param line string A command with its arguments, without the slash.
local function submit_command(name, line)
	if not submit(name, "/" .. line) then
		core.chat_send_player(name, "The server's scripts are not running. Please try again in a moment.")
	end
end

-- These handlers are registered last, so that other mods can mute a player or claim a command first.
core.register_on_mods_loaded(function()
	core.register_on_chat_message(function(name, text)
		-- Luanti itself refuses a player who may not shout, and shows the line while Readyroom is away.
		return core.get_player_privs(name).shout and submit(name, text)
	end)

	core.register_on_chatcommand(function(name, command, arguments)
		if core.registered_chatcommands[command] then
			return false
		end
		submit_command(name, arguments == "" and command or command .. " " .. arguments)
		return true
	end)
end)

core.register_chatcommand("rr", {
	params = "<command>",
	description = "Run a command of Readyroom that has the same name as one of Luanti",
	func = function(name, line)
		submit_command(name, line)
		return true
	end,
})

function link.orders.say(order)
	local line = plain(order.text)
	if order.author then
		line = core.format_chat_message(plain(order.author), line)
	end
	for _, key in ipairs(order.players) do
		local visit = visits.by_key[key]
		if visit then
			core.chat_send_player(visit.name, line)
		end
	end
end

---The text that each player with a tag had above their head before, by name.
---@type table<string, string>
local untagged = {}

---@param visit Visit
---@param tag? string Nil takes the tag away.
local function set_tag(visit, tag)
	local name = visit.name
	if tag then
		untagged[name] = untagged[name] or visit.player:get_nametag_attributes().text
		visit.player:set_nametag_attributes({ text = ("[%s] %s"):format(plain(tag), name) })
	elseif untagged[name] then
		visit.player:set_nametag_attributes({ text = untagged[name] })
		untagged[name] = nil
	end
end

visits.on_order("label", function(visit, order)
	set_tag(visit, order.tag)
end)

-- A new session starts without tags.
table.insert(link.on_attached, function()
	for _, visit in pairs(visits.by_key) do
		set_tag(visit, nil)
	end
end)

core.register_on_leaveplayer(function(player)
	untagged[player:get_player_name()] = nil
end)
