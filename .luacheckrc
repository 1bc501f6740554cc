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
