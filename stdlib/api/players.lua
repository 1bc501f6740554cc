---@meta
-- # Players
-- What reads a player gives nil for an unknown id, and where it also gives a reason that is `invalid_player_id` or
-- `player_not_found`.

Open77.players = {}

---@class Position
---@field x number
---@field y number
---@field z number

---The ids of everyone, bots too, in rising order.
---@return integer[]
function Open77.players.all() end

---How many humans the server admits.
---@return integer
function Open77.players.capacity() end

---The player's name. It is theirs to choose unless their ticket has one.
---@param id PlayerId
---@return string?
function Open77.players.name(id) end

---Where the player is, or nil while they have no body.
---@param id PlayerId
---@return { x: number, y: number, z: number, bucket: integer }?
function Open77.players.position(id) end

---@class PlayerSummary
---@field playerId integer
---@field name string
---@field identifier string
---@field userId string
---@field bucket integer
---@field ready boolean
---@field fresh boolean
---@field guest boolean
---@field bot boolean
---@field position? Position
---@field velocity? Position
---@field speed? number
---@field heading? number
---@field yaw? number
---@field ageMs? integer
---@field stateFlags? integer
---@field flags? table<string, boolean>
---@field health? number
---@field maxHealth? number
---@field armor? number
---@field godMode? boolean
---@field lifePhase? "alive"|"dead"
---@field alive? boolean
---@field dead? boolean
---@field ghosted? boolean
---@field fallDamage? boolean

---Much about a player at once. The optional fields need a body. Those from `health` on also need the permission of
---`getHealth`, and those from `lifePhase` on that of `getLifeState`.
---@param id PlayerId
---@return PlayerSummary?
---@return string? reason
function Open77.players.get(id) end

---Disconnects a player once the running tasks are done. The first reason wins. One of more than 127 bytes, or with a
---control character, fails with `invalid_reason`, and the player stays.
---@param id PlayerId
---@param reason? string
---@return boolean ok
---@return string? reason
function Open77.players.disconnect(id, reason) end

---Who the player is, from their ticket. A guest's starts with `guest:`.
---@param id PlayerId
---@return string?
function Open77.players.identifier(id) end

---@class PlayerIdentity
---@field userId string
---@field name string
---@field joinedAt string
---@field license? string
---@field steam? string

---Who the player is, and when they came. `userId` is their identifier. So is `license`, without the dashes if it is a
---GUID, but guests and bots have none. If the identifier is a 64-bit Steam id, `steam` is that in hexadecimal.
---@param id PlayerId
---@return PlayerIdentity?
function Open77.players.identity(id) end

---@class PlayerIdentifiers
---@field open77 string
---@field userId string
---@field name string
---@field joinedAt string
---@field license? string
---@field steam? string
---@field endpoint? string

---The same, with the identifier also as `open77`, and with `endpoint` if this resource may read that.
---@param id PlayerId
---@return PlayerIdentifiers?
---@return string? reason
function Open77.players.identifiers(id) end

---The identifiers as a list of `type:value`, such as `open77:ada`, `name:Ada` and `license:ada`.
---@param id PlayerId
---@return string[]?
---@return string? reason
function GetPlayerIdentifiers(id) end

---One of them, without its type: `open77`, `userId`, `name`, `license` or `steam`, in any letter case. Nobody here has
---a `fingerprint` or `gog`. Fails with `identifier_not_linked`, `unknown_identifier_type` or
---`invalid_identifier_type`.
---@param id PlayerId
---@param kind string
---@return string?
---@return string? reason
function GetPlayerIdentifierByType(id, kind) end

---The `ip:port` that the player connects from, which behind a proxy is the proxy's. Fails with `endpoint_unavailable`.
---@param id PlayerId
---@return string?
---@return string? reason
function Open77.players.endpoint(id) end

---The round trip to their client in milliseconds. It is measured only while it is being asked for, so at first it
---fails with `ping_unavailable`, as it always does for a bot.
---@param id PlayerId
---@return integer?
---@return string? reason
function Open77.players.ping(id) end

---@class PlayerVisits
---@field userId string
---@field lastSeenUtc string
---@field playerId? integer
---@field connectedAtUtc? string
---@field sessionSeconds? number
---@field name? string
---@field online? boolean
---@field firstSeenUtc? string
---@field previousSeenUtc? string
---@field joinCount? integer
---@field totalPlaySeconds? number

---How long the player has been on. The fields from `firstSeenUtc` on need the permission `players.identity.history`.
---@param id PlayerId
---@return PlayerVisits?
---@return string? reason
function Open77.players.sessionStats(id) end

---The visits of an identifier, whether or not its player is on. Those of guests and bots are forgotten when they
---leave. Fails with `invalid_identifier` or `identity_unknown`.
---@param identifier string
---@return PlayerVisits?
---@return string? reason
function Open77.players.lastSeen(identifier) end

---The milliseconds since the player was admitted.
---@param id PlayerId
---@return integer?
---@return string? reason
function GetPlayerTimeOnline(id) end

---The age of the player's position, which is 0 since the host owns it. Without a body it fails with `no_packet_yet`.
---@param id PlayerId
---@return integer?
---@return string? reason
function GetPlayerLastMsg(id) end

---@class PlayerLocale
---@field code string
---@field gameLanguage string
---@field voiceLanguage string
---@field subtitles string
---@field chromium string
---@field ageMs integer
---@field revision integer

---The languages that their client has reported; `code` is a tag such as `pt-BR`. Fails with `not_reported`.
---@param id PlayerId
---@return PlayerLocale?
---@return string? reason
function Open77.players.locale(id) end

---Shows a clan tag of up to 32 characters, over those of other resources. With nil, or when this resource stops, the
---one below returns.
---@param id PlayerId
---@param tag? string
---@return boolean ok
---@return string? reason
function Open77.players.setTag(id, tag) end

---The tag that shows.
---@param id PlayerId
---@return string?
function Open77.players.tag(id) end

---Puts the player on a side, or on none, until this resource stops.
---@param id PlayerId
---@param side? string
---@return boolean ok
---@return string? reason
function Open77.players.setSide(id, side) end

---The player's side.
---@param id PlayerId
---@return string?
function Open77.players.side(id) end

Open77.bots = {}

---Adds a player who has a body at once, and no client, connection checks or holds. It outlasts a reload, and leaves
---when this resource stops. Fails with `bot_limit`.
---@param name string
---@return integer? id
---@return string? reason
function Open77.bots.add(name) end

---Sends one of this resource's bots away. Fails with `not_own_bot`.
---@param id PlayerId
---@return boolean ok
---@return string? reason
function Open77.bots.remove(id) end

---The ids of this resource's bots.
---@return integer[]
function Open77.bots.list() end

---Whether a player is a bot.
---@param id PlayerId
---@return boolean?
function Open77.players.isBot(id) end
