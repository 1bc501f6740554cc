---@meta
-- # Bans and rights
-- See [access](access.md). A user id is a player's identifier; anything else fails with `invalid_user_id`. All of this is stored, for up to 100,000
-- of them (`access_list_full`, `runtime_acl_limit`). While the disk refuses writes, a change fails with `access_persistence_failed`,
-- `ban_persistence_failed` or `acl_persistence_failed`.

Open77.access = {}
Open77.acl = {}

---@class WhitelistEntry
---@field userId string
---@field label string
---@field addedAt? string
---@field addedBy? string

---@class BanEntry
---@field userId string
---@field name string
---@field reason string
---@field bannedAt? string
---@field bannedBy? string
---@field expiresAt? string

---The whitelist and the bans. An entry's author is `console` or `resource:NAME`.
---@return { whitelistEnabled: boolean, whitelist: WhitelistEntry[], bans: BanEntry[] }
function Open77.access.status() end

---Admits only those on the whitelist, or everyone. Nobody is kicked.
---@param on boolean
---@return true
function Open77.access.setWhitelist(on) end

---Puts someone on it, with a label for people to read.
---@param userId string
---@param label? string
---@return boolean ok
---@return string? reason
function Open77.access.allow(userId, label) end

---Takes someone off it.
---@param userId string
---@return boolean found
function Open77.access.disallow(userId) end

---Whether someone is on it.
---@param userId string
---@return boolean
function Open77.access.isAllowed(userId) end

---Bans someone, without `seconds` for good, and kicks them if they are on. Also fails with `invalid_reason` or `invalid_duration`.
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

---Bans and kicks a player, without `seconds` for good. Fails with `invalid_duration` unless they are more than 0, and with
---`invalid_reason` past 512 bytes.
---@param id PlayerId
---@param reason? string
---@param seconds? number
---@return boolean ok
---@return string? reason
function Open77.players.ban(id, reason, seconds) end

---Whether a player has a right. Fails with `invalid_permission` for a pattern, and with `invalid_player_id` for the console's 0.
---@param id PlayerId
---@param right string
---@return boolean allowed
---@return string? reason
function Open77.acl.isAllowed(id, right) end

---The same by user id. Fails with `principal_not_connected`.
---@param userId string
---@param right string
---@return boolean allowed
---@return string? reason
function IsPrincipalAceAllowed(userId, right) end

---A player's roles.
---@param id PlayerId
---@return string[]|false roles
---@return string? reason
function Open77.acl.roles(id) end

---What scripts have given a user. What `acl.jsonc` gives is left out.
---@param userId string
---@return { permissions: string[], roles: string[] }? grants
---@return string? reason
function Open77.acl.grants(userId) end

---Gives a right. It needs a permission `acl.grant:PATTERN` that covers the right. See [its refusals](access.md#rights-that-scripts-give).
---@param userId string
---@param right string
---@return true? ok
---@return string? reason
function Open77.acl.grant(userId, right) end

---Takes one that a script gave, with the same permission.
---@param userId string
---@param right string
---@return true? ok
---@return string? reason
function Open77.acl.revoke(userId, right) end

---Gives a role, all of whose rights this resource must be able to grant.
---@param userId string
---@param role string
---@return true? ok
---@return string? reason
function Open77.acl.addRole(userId, role) end

---Takes a role in the same way.
---@param userId string
---@param role string
---@return true? ok
---@return string? reason
function Open77.acl.removeRole(userId, role) end

---Makes a role, or replaces its rights. With none it deletes the role, and takes it from all who have it. It needs a permission
---`acl.define:PATTERN` that covers the old rights and the new.
---@param role string
---@param rights? string|string[]
---@return true? ok
---@return string? reason
function Open77.acl.definePermission(role, rights) end
