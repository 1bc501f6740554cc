-- Characters that are copied, changed, compared and written out as text.
local function copy(value)
	if type(value) ~= "table" then
		return value
	end
	local result = {}
	for key, inner in pairs(value) do
		result[key] = copy(inner)
	end
	return result
end

local function countChanges(old, new)
	if type(old) ~= "table" or type(new) ~= "table" then
		return old == new and 0 or 1
	end
	local changes = 0
	for key, value in pairs(new) do
		changes = changes + countChanges(old[key], value)
	end
	return changes
end

local function write(value, out)
	if type(value) == "string" then
		out[#out + 1] = string.format("%q", value)
	elseif type(value) ~= "table" then
		out[#out + 1] = tostring(value)
	else
		out[#out + 1] = "{"
		for key, inner in pairs(value) do
			out[#out + 1] = "[" .. key .. "]="
			write(inner, out)
			out[#out + 1] = ","
		end
		out[#out + 1] = "}"
	end
	return out
end

local character = {
	name = "Ada",
	job = { title = "medic", grade = 2, onDuty = false },
	money = { cash = 120, bank = 5000 },
	position = { x = 10.5, y = -3.25, z = 40.0 },
	bag = {},
}
for slot = 1, 12 do
	character.bag[slot] = { item = "item" .. slot, count = slot, tags = { "common", "tradable" } }
end

local changes, bytes = 0, 0
for turn = 1, 9000 do
	local before = copy(character)
	character.money.cash = character.money.cash + turn % 7
	character.bag[turn % 12 + 1].count = turn
	changes = changes + countChanges(before, character)
	if turn % 4 == 0 then
		bytes = bytes + #table.concat(write(character, {}))
	end
end
print(changes, bytes)
