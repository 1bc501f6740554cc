-- Keeps the accounts, and issues their tickets. Only a hash of each password is stored.

local attempts = require("attempts")

local TICKET_SECONDS = 12 * 60 * 60
local MIN_PASSWORD_CHARACTERS = 10
local MAX_PASSWORD_BYTES = 1024

-- The host keeps these names from guests, but leaves the name in a ticket to whoever issues it.
local RESERVED_NAMES = { "admin", "administrator", "console", "moderator", "readyroom", "server", "system" }

-- These limits hold for each period of ten minutes.
local REGISTRATIONS_PER_NETWORK = 20
local GUESSES_PER_NETWORK = 10
local GUESSES_PER_ACCOUNT = 30

---@class Account
---@field name string The name as it was registered. Its key has it in lower case.
---@field hash string
---@field network string Where the last sign-in came from.

---@alias Refusal "bad_name"|"bad_password"|"name_taken"|"wrong_password"|"too_many_attempts"|"unavailable"

local accounts = {}

---Returns the same text for names that are easily taken for each other, such as Bill, B1LL and _BiII_.
---@param name string
---@return string
local function lookOf(name)
	return (name:lower():gsub("[_01i]", { ["_"] = "", ["0"] = "o", ["1"] = "l", ["i"] = "l" }))
end

---@param name string
---@return boolean
local function isReserved(name)
	local bare = name:match("^[%d_]*(.-)[%d_]*$")
	for _, reserved in ipairs(RESERVED_NAMES) do
		if lookOf(bare) == lookOf(reserved) then
			return true
		end
	end
	return false
end

---Returns an account's identifier, which is also its key in the store, or nil if the name cannot be an account's.
---@param name string
---@return string?
local function identifierOf(name)
	local isValid = #name >= 3 and #name <= 20 and not name:find("[^A-Za-z0-9_]")
	if isValid and not isReserved(name) then
		return GetCurrentResourceName() .. ":" .. name:lower()
	end
end

---@param identifier string
---@return Account?
local function find(identifier)
	local stored = Open77.kvp.get(identifier)
	return stored and json.decode(stored)
end

---@param identifier string
---@param account Account
---@return string? ticket
---@return Refusal?
local function ticketFor(identifier, account)
	local ticket = Open77.tickets.issue(identifier, { name = account.name, seconds = TICKET_SECONDS })
	if not ticket then
		return nil, "unavailable"
	end
	return ticket
end

---Creates an account, and returns a ticket for it.
---@param name string
---@param password string
---@param address string
---@return string? ticket
---@return Refusal?
function accounts.register(name, password, address)
	local identifier = identifierOf(name)
	local network = attempts.networkOf(address)
	if not identifier then
		return nil, "bad_name"
	elseif #password > MAX_PASSWORD_BYTES or (utf8.len(password) or 0) < MIN_PASSWORD_CHARACTERS then
		return nil, "bad_password"
	elseif not attempts.take("register " .. network, REGISTRATIONS_PER_NETWORK) then
		return nil, "too_many_attempts"
	elseif find(identifier) then
		return nil, "name_taken"
	end

	local hash = Open77.crypto.hashPassword(password)
	if not hash then
		return nil, "unavailable"
	end

	-- Someone else may have taken the name while the hash was being made.
	local account = { name = name, hash = hash, network = network }
	if not Open77.kvp.setIfAbsent(identifier, assert(json.encode(account))) then
		return nil, find(identifier) and "name_taken" or "unavailable"
	end
	return ticketFor(identifier, account)
end

---Returns a ticket if the password is the account's.
---@param name string
---@param password string
---@param address string
---@return string? ticket
---@return Refusal?
function accounts.signIn(name, password, address)
	-- An attempt is counted before the wait, so that guesses that are sent all at once are limited too.
	local network = attempts.networkOf(address)
	local giveBack = attempts.take("guess from " .. network, GUESSES_PER_NETWORK)
	if not giveBack then
		return nil, "too_many_attempts"
	end

	local identifier = identifierOf(name)
	local account = identifier and find(identifier)
	if not identifier or not account then
		return nil, "wrong_password"
	end

	-- The account's limit spares its usual network, or else strangers could lock its owner out.
	if network ~= account.network and not attempts.take("guess at " .. identifier, GUESSES_PER_ACCOUNT) then
		return nil, "too_many_attempts"
	end

	local matches, failure = Open77.crypto.verifyPassword(password, account.hash)
	if failure and failure ~= "invalid_password" then
		giveBack()
		return nil, "unavailable"
	elseif not matches then
		return nil, "wrong_password"
	end

	giveBack()
	account.network = network
	Open77.kvp.set(identifier, assert(json.encode(account)))
	return ticketFor(identifier, account)
end

return accounts
