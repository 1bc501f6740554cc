-- Looks each joiner up, and holds them until they have a character.

local storage = require("storage")

local HEARTBEAT_MS = 5000
local ROLES = { netrunner = true, solo = true, techie = true }

---One connection of a player. Code that waits keeps the visit and not just the id, because by the end
---of the wait the player may have left and the id may be someone else's.
---@class Visit
---@field id integer
---@field session integer
---@field identifier string
---@field asking? boolean Whether the player is being asked to choose a role.
---@field role? string

---@type table<integer, Visit>
local visits = {}

Open77.ready.participate({ timeoutMs = 15000, reason = "character_lookup" })

---@param visit Visit
---@param role string
local function finish(visit, role)
	visit.role = role
	-- If the id is someone else's by now, the session keeps their gate shut.
	Open77.ready.release(visit.id, visit.session)
end

---Calls the storage, and sends the player away if that fails: letting them in could lose their character.
---@async
---@param visit Visit
---@param call function
---@return boolean stillHere
---@return any result
local function callStorage(visit, call, ...)
	local ok, result = pcall(call, visit.identifier, ...)
	local isConnected = visits[visit.id] == visit
	if not ok and isConnected then
		warn(result)
		DropPlayer(visit.id, "Your character cannot be reached; try again soon.")
	end
	return ok and isConnected, result
end

---Looks a player up. If they have no character, it asks for a role and keeps the hold alive until they choose.
---@async
---@param id integer
local function greet(id)
	local session = Open77.ready.status(id).session
	local identifier = GetPlayerIdentifier(id)
	if not session or not identifier then
		return
	end
	local visit = { id = id, session = session, identifier = identifier }
	visits[id] = visit

	local stillHere, role = callStorage(visit, storage.load)
	if stillHere and role then
		finish(visit, role)
	elseif stillHere then
		visit.asking = true
		Open77.chat.send(id, "Choose a role: /role netrunner, /role solo or /role techie")
		while visits[id] == visit and not visit.role and Open77.ready.hold(id, "character_creation") do
			Wait(HEARTBEAT_MS)
		end
	end
end

AddEventHandler("onPlayerConnected", function(playerId)
	-- A reload may end this work in the middle of a Wait. That is normal for a thread, but would log
	-- a warning for a handler.
	---@async
	CreateThread(function() greet(tonumber(playerId) --[[@as integer]]) end)
end)

AddEventHandler("onPlayerDisconnected", function(playerId)
	visits[tonumber(playerId)] = nil
end)

-- onPlayerConnected is not replayed after a reload. Holding at file scope keeps those gates shut through it.
for _, id in ipairs(GetPlayers()) do
	Open77.ready.hold(id, "character_lookup")
	---@async
	CreateThread(function() greet(id) end)
end

---@async
RegisterCommand("role", function(id, args)
	local visit = visits[id]
	local role = args[1]
	if not (visit and visit.asking) then
		return
	elseif not ROLES[role] then
		Open77.chat.send(id, "The roles are netrunner, solo and techie.")
		return
	end
	visit.asking = false
	if callStorage(visit, storage.save, role) then
		finish(visit, role)
	end
end)

exports("roleOf", function(id)
	return visits[id] and visits[id].role
end)
