---@meta
-- # Bans and rights
-- [Who may connect](access.md) explains bans, the whitelist and rights. A user id is a player's identifier, and
-- anything else fails with `invalid_user_id`.
--
-- Every change is stored, for up to 100,000 user ids. Beyond that, a change fails with `access_list_full` or
-- `runtime_acl_limit`. While the disk refuses writes, a change fails with `access_persistence_failed`,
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
---@field address? string The address that a guest's ban covers. It needs the permission `players.identity.sensitive`.

---Returns the whitelist and the bans. An entry's `addedBy` or `bannedBy` is `console` or `resource:NAME`.
---@return { whitelistEnabled: boolean, whitelist: WhitelistEntry[], bans: BanEntry[] }
function Open77.access.status() end

---Turns the whitelist on or off. While it is on, only the users on it are admitted. Nobody who is connected is kicked.
---@param on boolean
---@return true
function Open77.access.setWhitelist(on) end

---Adds a user to the whitelist. `label` is a note for people to read.
---@param userId string
---@param label? string
---@return boolean ok
---@return string? reason
function Open77.access.allow(userId, label) end

---Removes a user from the whitelist.
---@param userId string
---@return boolean found
function Open77.access.disallow(userId) end

---Returns whether a user is on the whitelist.
---@param userId string
---@return boolean
function Open77.access.isAllowed(userId) end

---Bans a user, and kicks them if they are connected. Without `seconds`, the ban is permanent. A guest's ban also
---[covers their address](access.md#banning-a-guest). Also fails with `invalid_reason` or `invalid_duration`.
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

---Returns whether a user is banned at the moment.
---@param userId string
---@return boolean
function Open77.access.isBanned(userId) end

---Bans and kicks a connected player. Without `seconds`, the ban is permanent. Fails with `invalid_duration` if
---`seconds` is 0 or less, and with `invalid_reason` if the reason is over 512 bytes. A guest's ban also
---[covers their address](access.md#banning-a-guest).
---@param id PlayerId
---@param reason? string
---@param seconds? number
---@return boolean ok
---@return string? reason
function Open77.players.ban(id, reason, seconds) end

---Returns whether a player has a right. Fails with `invalid_permission` if `right` is a pattern, and with
---`invalid_player_id` for the console's id 0.
---@param id PlayerId
---@param right string
---@return boolean allowed
---@return string? reason
function Open77.acl.isAllowed(id, right) end

---Returns whether the player with this user id has a right. Fails with `principal_not_connected`.
---@param userId string
---@param right string
---@return boolean allowed
---@return string? reason
function IsPrincipalAceAllowed(userId, right) end

---Returns a player's roles.
---@param id PlayerId
---@return string[]|false roles
---@return string? reason
function Open77.acl.roles(id) end

---Returns the rights and roles that scripts or the console have given a user, without those of `acl.jsonc`.
---@param userId string
---@return { permissions: string[], roles: string[] }? grants
---@return string? reason
function Open77.acl.grants(userId) end

---Gives a user a right. This resource needs a permission `acl.grant:PATTERN` whose pattern covers the right.
---[Rights that scripts give](access.md#rights-that-scripts-give) lists the reasons for a refusal.
---@param userId string
---@param right string
---@return true? ok
---@return string? reason
function Open77.acl.grant(userId, right) end

---Takes back a right that a script or the console gave. It needs the same permission as `grant`.
---@param userId string
---@param right string
---@return true? ok
---@return string? reason
function Open77.acl.revoke(userId, right) end

---Gives a user a role. This resource must be allowed to grant all of the role's rights.
---@param userId string
---@param role string
---@return true? ok
---@return string? reason
function Open77.acl.addRole(userId, role) end

---Takes a role from a user. It needs the same permissions as `addRole`.
---@param userId string
---@param role string
---@return true? ok
---@return string? reason
function Open77.acl.removeRole(userId, role) end

---Creates a role, or replaces its rights. Without `rights`, it deletes the role and takes it from every user who has
---it. This resource needs a permission `acl.define:PATTERN` whose pattern covers both the old rights and the new.
---@param role string
---@param rights? string|string[]
---@return true? ok
---@return string? reason
function Open77.acl.definePermission(role, rights) end
