-- Where characters are kept: in the database if the server has one, and otherwise in the key-value store.
-- Both calls may wait, and raise an error if they fail.

local storage = {}

local _, reason = MySQL.isReady()
local hasDatabase = reason ~= "database_unavailable"
local hasTable = false

---@async
local function ensureTable()
	if not hasTable then
		MySQL.query.await([[CREATE TABLE IF NOT EXISTS characters (
			identifier VARBINARY(1024) PRIMARY KEY, role VARCHAR(16) NOT NULL)]])
		hasTable = true
	end
end

---@async
---@param identifier string
---@return string? role This is nil for a player who has no character.
function storage.load(identifier)
	if not hasDatabase then
		return Open77.kvp.get("role:" .. identifier)
	end
	ensureTable()
	return MySQL.scalar.await("SELECT role FROM characters WHERE identifier = ?", { identifier })
end

---@async
---@param identifier string
---@param role string
function storage.save(identifier, role)
	if hasDatabase then
		MySQL.update.await("REPLACE INTO characters (identifier, role) VALUES (?, ?)", { identifier, role })
	else
		assert(Open77.kvp.set("role:" .. identifier, role))
	end
end

return storage
