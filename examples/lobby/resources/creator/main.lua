-- The holding pattern: keep a new player out of the world until they have a character.

local HEARTBEAT_MS = 5000
local ROLES = { netrunner = true, solo = true, techie = true }

---Roles by player identifier. Saved state survives a hot reload.
---@type table<string, string>
local characters = Open77.state.load() or {}

---The session of each player whose dialog is open, by player id.
---@type table<integer, integer>
local asking = {}

-- Everyone who connects from now on arrives already held in this resource's name.
Open77.ready.participate({ timeoutMs = 15000, reason = "character_lookup" })

---Opens the dialog, and keeps the hold alive for as long as it is open.
---@param id integer
---@param session integer
local function ask(id, session)
	asking[id] = session
	TriggerClientEvent("creator:open", id)
	Open77.chat.send(id, "Choose a role: /role netrunner, /role solo or /role techie")
	Open77.ready.hold(id, "character_creation")
	---@async
	CreateThread(function()
		Wait(HEARTBEAT_MS)
		while asking[id] == session and Open77.ready.hold(id, "character_creation") do
			Wait(HEARTBEAT_MS)
		end
	end)
end

---Stores a player's choice and lets them in, if their dialog is open and the role exists.
---@param id integer
---@param role any Whatever the client sent.
local function choose(id, role)
	local session = asking[id]
	local identifier = GetPlayerIdentifier(id)
	if not session or not identifier then
		return
	end
	if not ROLES[role] then
		Open77.chat.send(id, "The roles are netrunner, solo and techie.")
		return
	end

	asking[id] = nil
	characters[identifier] = role
	Open77.state.save(characters)
	Open77.ready.release(id, session, "created")
end

AddEventHandler("onPlayerConnected", function(playerId)
	local id = tonumber(playerId) --[[@as integer]]
	-- Read the session before any wait, such as a query: by its end the id may be
	-- somebody else's, and only the session tells the two apart.
	local session = Open77.ready.status(id).session --[[@as integer]]
	if characters[GetPlayerIdentifier(id)] then
		Open77.ready.release(id, session, "returning")
	else
		ask(id, session)
	end
end)

-- A reload drops this resource's holds, and onPlayerConnected is not replayed. Holding
-- here, while the script loads, keeps those gates shut through it.
for _, id in ipairs(GetPlayers()) do
	local status = Open77.ready.status(id)
	if not status.ready and not characters[GetPlayerIdentifier(id)] then
		ask(id, status.session --[[@as integer]])
	end
end

AddEventHandler("onPlayerDisconnected", function(playerId)
	asking[tonumber(playerId)] = nil
end)

RegisterNetEvent("creator:submit", function(role)
	choose(source, role)
end)

RegisterCommand("role", function(id, args)
	choose(id, args[1])
end)
