-- Where characters are kept: in the database if the server has one, and otherwise in the key-value store.
-- Both calls may wait, and raise an error if they fail.

local storage = {}

if select(2, MySQL.isReady()) == "database_unavailable" then
	---@param identifier string
	---@return string? role
	function storage.load(identifier)
		return Open77.kvp.get("role:" .. identifier)
	end

	---@param identifier string
	---@param role string
	function storage.save(identifier, role)
		assert(Open77.kvp.set("role:" .. identifier, role))
	end

	return storage
end

local hasTable = false

---@async
local function ensureTable()
	if not hasTable then
		MySQL.query.await([[CREATE TABLE IF NOT EXISTS characters (
			identifier VARBINARY(1024) PRIMARY KEY, role VARCHAR(16) NOT NULL)]])
		hasTable = true
	end
end

return {
	---@async
	---@param identifier string
	---@return string? role
	load = function(identifier)
		ensureTable()
		return MySQL.scalar.await("SELECT role FROM characters WHERE identifier = ?", { identifier })
	end,

	---@async
	---@param identifier string
	---@param role string
	save = function(identifier, role)
		MySQL.update.await("REPLACE INTO characters (identifier, role) VALUES (?, ?)", { identifier, role })
	end,
}
