---@meta
-- # Tickets, hashes and passwords
-- These functions are for resources that keep accounts, or that sign what they send.
-- [Tickets](tickets.md) has examples. They are Readyroom's own.
--
-- In `readyroom test` and `explore`, random bytes, salts and the ticket key follow from `simulation.seed`, and new
-- password hashes have the lowest cost. Runs are therefore quick and repeatable, and nothing that they make is secret.

Open77.crypto = {}
Open77.tickets = {}

---@alias ByteEncoding "raw"|"hex"|"base64"|"base64url"

---@class TicketOptions
---@field name? string
---@field seconds? number

---Returns a ticket with which a client can connect as `userId`, and logs that it did. The ticket lasts for `seconds`,
---which is an hour by default and at most 7 days. With `name`, it also fixes the player's name.
---
---The user id must start with this resource's name and a colon, or else the call fails with `identifier_not_allowed`.
---For an owner's id it fails with `operator_principal`. [A setting](tickets.md#tickets-from-a-resource) lifts both
---limits. Also fails with `invalid_user_id`, `invalid_options`, `invalid_duration` or `tickets_unavailable`.
---@param userId string
---@param options? TicketOptions
---@return string? ticket
---@return string? reason
function Open77.tickets.issue(userId, options) end

---Returns 1 to 65,536 bytes that nobody can predict. The default encoding is `raw`.
---@param count integer
---@param encoding? ByteEncoding
---@return string
function Open77.crypto.randomBytes(count, encoding) end

---Returns the SHA-256 digest of a string. The default encoding is `hex`. For a password, use `hashPassword`.
---@param data string
---@param encoding? ByteEncoding
---@return string
function Open77.crypto.sha256(data, encoding) end

---Returns the HMAC-SHA-256 of a string. The default encoding is `hex`. Compare signatures with `equal`.
---@param key string
---@param data string
---@param encoding? ByteEncoding
---@return string
function Open77.crypto.hmacSha256(key, data, encoding) end

---Returns whether both values are strings with the same bytes. Its time depends only on their lengths, so it does not
---reveal how much of a guess was right.
---@param a any
---@param b any
---@return boolean
function Open77.crypto.equal(a, b) end

---Returns a string in base64. With `forUrl`, it uses the alphabet for URLs and adds no padding.
---@param data string
---@param forUrl? boolean
---@return string
function Open77.crypto.base64Encode(data, forUrl) end

---Decodes base64, or with `forUrl` its form for URLs. Padding is optional, and line breaks are ignored. Fails with
---`invalid_base64`.
---@param text string
---@param forUrl? boolean
---@return string? data
---@return string? reason
function Open77.crypto.base64Decode(text, forUrl) end

---Returns a salted Argon2id hash to store, which starts with `$argon2id$v=19$m=19456,t=2,p=1$`. The task waits while
---the work is done off the loop, so players may have left when the call returns.
---
---Fails with `invalid_password` unless the password is a string of 1 to 1,024 bytes, with `too_many_requests` if 32
---calls of this resource are pending, and with `timeout` after a minute. The host works on at most two hashes at once.
---@param password string
---@return string? hash
---@return string? reason
function Open77.crypto.hashPassword(password) end

---Returns whether a hash was made from a password. It waits and fails as `hashPassword` does, and a wrong password
---gets `false` with no reason.
---
---The hash may come from another program, if it is Argon2id of version 19 in the PHC string format. Anything else fails
---with `invalid_hash`, as does a hash that asks for over 128 MiB, 10 passes or 8 lanes, or whose memory times its
---passes is over 512 MiB.
---@param password string
---@param hash string
---@return boolean matches
---@return string? reason
function Open77.crypto.verifyPassword(password, hash) end
