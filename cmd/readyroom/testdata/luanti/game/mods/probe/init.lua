-- The whole of a tiny game: stone, a hand that digs it, and a way for a test to look inside the server.

core.register_node("probe:stone", { groups = { cracky = 1 } })
core.register_alias("mapgen_stone", "probe:stone")
core.register_alias("mapgen_water_source", "air")
core.register_alias("mapgen_river_water_source", "air")
core.register_item(":", {
	type = "none",
	tool_capabilities = { groupcaps = { cracky = { times = { 0.1 }, uses = 0 } } },
})

core.register_on_newplayer(function(player)
	player:set_pos({ x = 0, y = 2.5, z = 0 })
	player:get_inventory():add_item("main", "probe:stone 50")
end)

-- A test writes a chunk of Lua to this file, and finds its results in the log.
local question = core.get_worldpath() .. "/question.lua"

local function answer(...)
	local words = { ... }
	for index = 1, select("#", ...) do
		words[index] = tostring(words[index])
	end
	core.log("action", "ANSWER " .. table.concat(words, " "))
end

core.register_globalstep(function()
	local file = io.open(question)
	if file then
		local source = file:read("*a")
		file:close()
		os.remove(question)
		answer(assert(loadstring("local ada = ... " .. source))(core.get_player_by_name("Ada")))
	end
end)
