---@meta
-- # Bans and rights
-- See [access](access.md). A user id is a player's identifier. All of this is stored, for up to 100,000 of them (`access_list_full`).

Open77.access = {}
Open77.acl = {}

---The whitelist and the bans.
---@return { whitelist: boolean, allowed: string[], bans: { userId: string, name: string, reason: string, expiresAt?: string }[] }
function Open77.access.status() end

---Admits only those on the whitelist, or everyone. Nobody is kicked.
---@param on boolean
---@return true
function Open77.access.setWhitelist(on) end

---Puts someone on it. Fails with `invalid_user_id`.
---@param userId string
---@return boolean ok
---@return string? reason
function Open77.access.allow(userId) end

---Takes someone off it.
---@param userId string
---@return boolean found
function Open77.access.disallow(userId) end

---Whether someone is on it.
---@param userId string
---@return boolean
function Open77.access.isAllowed(userId) end

---Bans someone, without `seconds` for good, and kicks them if they are on.
---@param userId string
---@param reason? string
---@param seconds? number
---@param name? string
---@return boolean ok
---@return string? reason
function Open77.access.ban(userId, reason, seconds, name) end

---Lifts a ban.
---@param userId string
---@return boolean found
function Open77.access.unban(userId) end

---Whether a ban stands.
---@param userId string
---@return boolean
function Open77.access.isBanned(userId) end

---Bans and kicks a player.
---@param id PlayerId
---@param reason? string
---@param seconds? number
---@return boolean ok
---@return string? reason
function Open77.players.ban(id, reason, seconds) end

---Whether a player has a right. The console, 0, has all.
---@param id PlayerId
---@param right string
---@return boolean
function Open77.acl.isAllowed(id, right) end

---A player's roles.
---@param id PlayerId
---@return string[]
function Open77.acl.roles(id) end

---Gives a right. It needs a permission `acl.grant:PATTERN` that covers the right. Fails with `guests_have_no_rights`.
---@param userId string
---@param right string
---@return boolean ok
---@return string? reason
function Open77.acl.grant(userId, right) end

---Takes one that was granted, with the same permission. Fails with `granted_by_file`.
---@param userId string
---@param right string
---@return boolean ok
---@return string? reason
function Open77.acl.revoke(userId, right) end

---Gives a role of `acl.jsonc`, all of whose rights this resource must be able to grant. Also fails with `unknown_role`.
---@param userId string
---@param role string
---@return boolean ok
---@return string? reason
function Open77.acl.addRole(userId, role) end

---Takes a role in the same way.
---@param userId string
---@param role string
---@return boolean ok
---@return string? reason
function Open77.acl.removeRole(userId, role) end
