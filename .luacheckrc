std = "lua54"
max_line_length = 120

-- The API's globals are whatever its definitions declare.
read_globals = {}
for line in io.lines("docs/readyroom.d.lua") do
	read_globals[#read_globals + 1] = line:match("^function ([%w_]+)%(") or line:match("^([%w_]+) =")
end

read_globals.GlobalState = { read_only = false, other_fields = true }

local testing = { "describe", "it", "beforeEach", "expect", "server", "explore" }
files["**/tests/**"] = { read_globals = testing }
files["cmd/internal/luatest/testing.lua"] = { globals = testing }

-- Definitions declare globals and have no bodies.
for _, path in ipairs({ "stdlib/api", "docs" }) do
	files[path] = { global = false, unused = false, unused_args = false }
end

-- The Luanti mod runs in the game's own Lua, and has none of the API's globals.
files["examples/luanti/mod"] = {
	std = "luajit",
	new_read_globals = { "core", "vector", "ItemStack", table = { fields = { "copy" } } },
	new_globals = { "readyroom" },
}
files["examples/luanti/mod/luanti.d.lua"] = { global = false, unused = false, unused_args = false }
for _, path in ipairs({ "game", "typist" }) do
	files["cmd/readyroom/testdata/luanti/" .. path] = { std = "luajit", read_globals = { "core" } }
end
