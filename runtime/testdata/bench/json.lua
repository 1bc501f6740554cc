local rows = {}
for i = 1, 20 do
	local position = { x = i / 4, y = -i, z = 0.5 }
	rows[i] = { id = i, name = "player " .. i, ready = i % 2 == 0, position = position, tags = { "a", "b" } }
end
for _ = 1, 500 do
	rows = json.decode(json.encode(rows))
end
assert(rows[20].id == 20)
