---Offers a function that logs each call, and then gives what `answer` gives.
---@param name string
---@param answer function
local function offer(name, answer)
	exports(name, function(...)
		local shown = table.pack(...)
		for n = 1, shown.n do
			shown[n] = type(shown[n]) == "table" and json.encode(shown[n]) or tostring(shown[n])
		end
		print(("%s calls %s(%s)"):format(GetInvokingResource(), name, table.concat(shown, ", ")))
		return answer(...)
	end)
end

---Gives a promise that has been kept already.
---@param value any
---@return Promise
local function resolved(value)
	local kept = promise.new()
	kept:resolve(value)
	return kept
end

local lastId = 0

---@return integer
local function nextId()
	lastId = lastId + 1
	return lastId
end

---@type table<integer, table>
local things = {}

---Keeps a thing, with the fields of its definition, and gives its id.
---@param thing table
---@param definition any
---@return integer
local function remember(thing, definition)
	for key, value in pairs(type(definition) == "table" and definition or {}) do
		thing[key] = value
	end
	thing.id = nextId()
	things[thing.id] = thing
	return thing.id
end

---Lists the things, oldest first.
---@return table[]
local function everything()
	local list = {}
	for id = 1, lastId do
		list[#list + 1] = things[id]
	end
	return list
end

return offer, resolved, remember, everything
