-- Sends guests to a form, where they register or sign in and get a ticket for their account.
--
-- No command takes a password. A line with a forgotten slash is public chat, and a mistyped command is offered to
-- every resource, whereas a request to this resource's route reaches no other resource and no log.

local form = require("form")

assert(Open77.http.listen("/", form.serve))

---@param playerId integer
local function showTheWay(playerId)
	local url = GetConvar("accounts_form_url", "")
	Open77.chat.send(playerId, ("Register or sign in at %s. Never type a password in the chat."):format(url))
end

AddEventHandler("onPlayerReady", function(playerId)
	local id = tonumber(playerId) --[[@as integer]]
	local identifier = Open77.players.identifier(id)
	if identifier and identifier:find("^guest:") then
		showTheWay(id)
	end
end)

-- Players try these out of habit. Since the commands exist, whatever follows them goes no further.
RegisterCommand("register", showTheWay)
RegisterCommand("login", showTheWay)

-- This command is restricted, and acl.jsonc gives it to the role admin.
RegisterCommand("announce", function(_, words)
	Open77.chat.broadcast(table.concat(words, " "))
end, true)
