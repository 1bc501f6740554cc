---@meta
-- The Readyroom API, for editors. It is generated; do not edit it.

-- # The gate
-- See [the gate](gate.md). A player id is a number or a numeric string, here and everywhere.

---@alias PlayerId integer|string

Open77 = {}
Citizen = {}
---@class Open77.ready
Open77.ready = {}

---@class Participation
---@field timeoutMs? number
---@field livenessIntervalMs? number
---@field reason? string

---Gives every later joiner a hold in this resource's name. A second call replaces the first.
---`timeoutMs` defaults to 30,000 and is capped at 600,000. `livenessIntervalMs` is another name for it.
---Fails with `invalid_timeout`.
---@param options? Participation
---@return boolean ok
---@return string? reason
function Open77.ready.participate(options) end

---Takes or refreshes this resource's hold, and restarts its deadline. Fails with `already_ready` or `unknown_player`.
---@param id PlayerId
---@param reason? string
---@return integer? session
---@return string? reason
function Open77.ready.hold(id, reason) end

---Clears this resource's hold. Fails with `session_mismatch`, `not_held` or `unknown_player`.
---@param id PlayerId
---@param session? integer
---@param note? string
---@return boolean ok
---@return string? reason
function Open77.ready.release(id, session, note) end

---True when nothing holds the player, and for an unknown id.
---@param id PlayerId
---@return boolean
function Open77.ready.isReady(id) end

---@class GateStatus
---@field known boolean
---@field ready boolean
---@field session? integer
---@field ageMs? integer
---@field holds { resource: string, reason: string, ageMs: integer, remainingMs: integer }[]

---Who holds the player, and for how much longer.
---@param id PlayerId
---@return GateStatus
function Open77.ready.status(id) end

-- # Events
-- Arguments are copied: nil, booleans, finite numbers, strings, vectors, and tables of those with string or integer keys.
-- A vector stays one in another resource, and is a plain object for a client. Other metatables are dropped.
-- A send fails with `invalid_event_name`, `reserved_event`, `event_argument_limit`, `event_payload_not_serializable`
-- or `event_queue_limit`.

---@class Open77.events
Open77.events = {}
---@class Open77.net
Open77.net = {}

---The id of the player whose event or command is running. It stays right after a `Wait`.
---@type integer
source = nil

---Registers a handler. It runs as a task, and may wait. Besides scripts' and clients' events it hears the host's, whose
---ids are strings. Those about moderation are `open77:admin:playerKicked(id, author)`,
---`open77:admin:playerBanned(id, author, seconds)` and, for the console's `say`, `open77:admin:announcement(text)`.
---The author is `warden` for an operator or `resource` for a script, and 0 seconds means for good.
---@param name string
---@param handler function
---@return integer id
function AddEventHandler(name, handler) end

---Removes a handler.
---@param id integer
---@return boolean found
function RemoveEventHandler(id) end

---Queues an event for this resource or, with `resources.hostWideEvents`, for all.
---@param name string
---@param ... any
---@return boolean ok
---@return string? reason
function TriggerEvent(name, ...) end

---Queues an event for this resource alone, with its arguments as they are.
---@param name string
---@param ... any
---@return boolean ok
---@return string? reason
function TriggerLocalEvent(name, ...) end

---Vetoes the cancellable event being handled. Elsewhere fails with `not_in_cancellable_event`.
---@return boolean ok
---@return string? reason
function CancelEvent() end

---Whether a handler has vetoed the event being handled.
---@return boolean
function WasEventCanceled() end

---Lets clients send an event to this resource's handlers, and registers one if given.
---Clients can never send a reserved name, so a handler of one hears only the host.
---@param name string
---@param handler? function
---@return integer|true|nil id
---@return string? reason
---
---Needs the permission `network.events`.
function RegisterNetEvent(name, handler) end

---Sends an event to a player, or with -1 to all. Also fails with `invalid_target`, `event_payload_too_large`,
---`reserved_callback_event` or `reserved_latent_event`.
---@param name string
---@param target PlayerId
---@param ... any
---@return boolean ok
---@return string? reason
---
---Needs the permission `network.events`.
function TriggerClientEvent(name, target, ...) end

---Sends an event of up to 4 MiB in pieces. The pace is kept between 1 KiB and 2.5 MiB a second.
---Fails with `invalid_player_id`, `player_not_found`, `invalid_rate`, `latent_payload_not_serializable`,
---`latent_payload_too_large`, `resource_stopping` or, at 16 at once, `latent_stream_limit`.
---@param name string
---@param target PlayerId
---@param bytesPerSecond number
---@param ... any
---@return string? stream
---@return string? reason
---
---Needs the permission `network.events`.
function TriggerLatentClientEvent(name, target, bytesPerSecond, ...) end

---@class LatentStatus
---@field id string
---@field name string
---@field target integer
---@field state "sending"|"done"|"failed"|"cancelled"
---@field reason? "player_left"
---@field sentBytes integer
---@field totalBytes integer
---@field sentFrames integer
---@field totalFrames integer
---@field progress number
---@field bytesPerSecond number
---@field elapsedMs integer

---How far one of this resource's streams has come; `progress` is from 0 to 1.
---The last 1,024 that finished are remembered for a minute. Any other fails with `not_found`.
---@param stream string
---@return LatentStatus?
---@return string? reason
function Open77.net.latentStatus(stream) end

---Stops a stream. The client is not told, and never gets the last piece.
---Fails with `not_found` or `already_finished`.
---@param stream string
---@return boolean ok
---@return string? reason
function Open77.net.cancelLatent(stream) end

---@class Verdict
local Verdict = {}

---Queues an event, as `TriggerEvent` does, whose handlers all run, cannot wait, and may call `CancelEvent`.
---@param name string
---@param ... any
---@return Verdict?
---@return string? reason
function TriggerCancellableEvent(name, ...) end

---Waits for the handlers, and tells whether one cancelled the event.
---Where a task cannot wait, it gives `false, "await_requires_scheduler_coroutine"`.
---@return boolean
---@return string? reason
function Verdict:await() end

---The same without waiting. Until the handlers have run it gives `nil, "pending"`.
---@return boolean?
---@return string? status
function Verdict:canceled() end

---Whether the handlers have run.
---@return "pending"|"settled"
function Verdict:status() end

---@class Open77.callbacks
Open77.callbacks = {}

---Answers a callback from clients with the handler's results, or its error. A handler has 120 s.
---Fails with `invalid_callback_name`, `callback_function_required`, `resource_stopping` or, at 256,
---`callback_registration_limit`.
---@param name string
---@param handler fun(source: integer, ...: any): ...
---@return true? ok
---@return string? reason
---
---Needs the permission `network.events`.
function Open77.net.register(name, handler) end

---Stops answering one. Fails with `invalid_callback_name` or `callback_not_found`.
---@param name string
---@return boolean ok
---@return string? reason
---
---Needs the permission `network.events`.
function Open77.net.unregister(name) end

---@class CallbackOptions
---@field name string
---@field resource? string
---@field timeout? number

---Asks a client. `resource` is by default this one, and `timeout` is from 100 to 120,000 ms, by default 10,000.
---Fails with `invalid_player_id`, `player_not_found`, `callback_broadcast_unsupported`, `invalid_callback_name`,
---`invalid_callback_resource`, `invalid_callback_timeout`, `callback_too_many_arguments` (over 29),
---`callback_arguments_not_serializable`, `callback_payload_too_large`, `callback_request_limit` (256 open) or
---`callback_host_limit` (4,096 in all). The promise is rejected with the client's reason, `callback_timeout` or,
---if they leave, `callback_target_stopped`.
---@param id PlayerId
---@param name string|CallbackOptions
---@param ... any
---@return Promise?
---@return string? reason
---
---Needs the permission `network.events`.
function Open77.net.callClient(id, name, ...) end

---The same, and waits for the answer.
---@param id PlayerId
---@param name string|CallbackOptions
---@param ... any
---@return any ...
---
---Needs the permission `network.events`.
function Open77.net.callClientAwait(id, name, ...) end

-- # Threads, timers and time
-- A delay is from 0 to 86,400,000 ms. Under 1 ms it means the next tick.

---@class Open77.time
Open77.time = {}

---Queues a function as a task.
---@param body function
---@return integer id
function CreateThread(body) end

---Suspends the task, also inside `pcall`, a metamethod or a coroutine.
---@param ms? number
function Wait(ms) end

---Runs a function once, after a delay.
---@param ms number
---@param body function
---@return integer id
function SetTimeout(ms, body) end

---Cancels a timeout that has not fired, or drops a thread where it next waits.
---@param id integer?
---@return boolean found
function ClearTimeout(id) end

---Runs a function on each tick on which its last run has ended. Five errors in a row cancel it.
---Fails with `invalid_tick_function` or `task_limit_or_stopping`.
---@param body function
---@return integer? id
---@return string? reason
function SetTick(body) end

---Cancels a tick.
---@param id integer?
---@return boolean found
function ClearTick(id) end

---Milliseconds since the server started. It stands still while a task runs.
---@return integer
function GetGameTimer() end

---The same in seconds.
---@return number
function Open77.time.monotonic() end

---Seconds since 1970, to the millisecond. `os.time` and `os.date` read the same clock.
---@return number
function Open77.time.unix() end

---The time of day in ISO 8601.
---@return string
function Open77.time.utc() end

-- # Promises

promise = {}

---@class Promise
local Promise = {}

---Makes a pending promise.
---@return Promise
function promise.new() end

---Waits for the values, or gives `nil, reason`. Where a task cannot wait, the reason is `await_requires_scheduler_coroutine`.
---@return any ...
function Promise:await() end

---The same as `Promise:await`. Given anything but a promise, it fails with `invalid_promise`.
---@param pending Promise
---@return any ...
function Citizen.Await(pending) end

---Settles it with values. A second time fails with `promise_already_settled`, and a promise that is not
---from `promise.new` with `promise_not_local`.
---@param ... any
---@return boolean ok
---@return string? reason
function Promise:resolve(...) end

---Settles it with a reason, by default `promise_rejected`. It fails as `resolve` does.
---@param reason? string
---@return boolean ok
---@return string? reason
function Promise:reject(reason) end

---Where it stands.
---@return "pending"|"resolved"|"rejected"|"cancelled"
function Promise:status() end

---Starts a thread that calls one of two functions once it has settled. Values of the shape `nil, reason` count as
---a rejection. `ClearTimeout` drops the thread. Fails with `invalid_promise_handler` or `task_limit_or_stopping`.
---@param resolved? function
---@param rejected? fun(reason: string)
---@return integer? id
---@return string? reason
function Promise:next(resolved, rejected) end

-- # Exports
-- Arguments and results are copied as those of events are. A call reaches the provider's current generation, which runs with its own
-- permissions and no `source`. It fails with `resource_preparing`, `invalid_export_name`, `export_resource_unavailable`, `export_not_found`,
-- `export_arguments_not_serializable` or `export_results_not_serializable`.

---@class Open77.exports
Open77.exports = {}

---`exports(name, fn)` offers a function to other resources, in place of any of that name: up to 256, named in up to 64 bytes. It fails with
---`invalid_export_name`, `export_function_required`, `export_registration_limit` or `resource_stopping`.
---Assigning to a field of `exports` raises an error. `exports.resource:name(...)` is `Open77.exports.callSync`.
---@class Exports
---@overload fun(name: string, fn: function): true?, string?
---@field [string] table<string, function>
exports = {}

---Runs an export as a task, which may wait. Also fails with `export_request_limit` or `export_target_busy`, at 256 open calls for either side or 4,096
---in all. The promise is rejected with the provider's error, `export_resource_stopped` or, after 30 s, `export_timeout`. A timeout, or the caller's end,
---cancels the task.
---@param resource string
---@param name string
---@param ... any
---@return Promise?
---@return string? reason
function Open77.exports.call(resource, name, ...) end

---Runs an export at once. A failure is raised as `export RESOURCE:NAME reason`, also for `export_yielded`, `export_raised`, `export_budget_exhausted`
---and, beyond 8 nested calls, `export_recursion_limit`.
---@param resource string
---@param name string
---@param ... any
---@return any ...
function Open77.exports.callSync(resource, name, ...) end

---In an export, the resource that called it.
---@return string?
function GetInvokingResource() end

---In an export, that resource's generation.
---@return integer?
function GetInvokingResourceGeneration() end

-- # Chat and commands

---@class Open77.chat
Open77.chat = {}

---@class ChatLine
---@field text? string What is said. Either this or `args` is needed.
---@field author? string Who says it; "server" unless given.
---@field type? "player"|"system"|"error" How it looks; "system" unless given.
---@field color? integer[] Red, green and blue, each from 0 to 255.
---@field playerId? PlayerId The player who says it.
---@field args? string[] The text, or an author and the text.

---@alias ChatMessage string|ChatLine

---Shows a line to a player, or with -1 or nil to all. With 0 it answers the console that typed the command, where the
---type `error` fails the command. A string has 1 to 4,096 bytes.
---Fails with `invalid_chat_target`, `invalid_chat_message` or `event_queue_limit`.
---@param target PlayerId?
---@param message ChatMessage
---@return boolean ok
---@return string? reason
function Open77.chat.send(target, message) end

---Shows a line to everyone.
---@param message ChatMessage
---@return boolean ok
---@return string? reason
function Open77.chat.broadcast(message) end

---Empties the chat of a player, or with -1 of all.
---@param target PlayerId
---@return boolean ok
---@return string? reason
function Open77.chat.clear(target) end

---Registers a handler of `chat:message`, which hears each typed line that is shown. Fails with `invalid_chat_handler`.
---@param handler fun(id: integer, name: string, text: string)
---@return integer? id
---@return string? reason
function Open77.chat.onMessage(handler) end

---Adds a command for chat and the console, where `source` is 0. Names ignore letter case, and a repeat raises an error.
---A restricted one is for the console and for players who have the right `command.NAME`.
---@param name string
---@param handler fun(source: integer, args: string[], raw: string)
---@param restricted? boolean
---@return true
function RegisterCommand(name, handler, restricted) end

---Lists the commands of all resources, and then the console's verbs that `ExecuteCommand` reaches.
---@return { name: string, resource: string, restricted: boolean, source: "resource"|"console" }[]
function GetRegisteredCommands() end

---Runs a resource's command on the next tick, with `source` 0. A restricted one, and `start`, `stop`, `restart`, `reload` and `ensure`, also need
---`resources.control`. No other command of the host's is reached, and one that nobody has by then is logged.
---Fails with `invalid_command_line`, `empty_command`, `command_line_too_long` (8 KiB), `command_too_many_tokens` (64) or, at 64 in a tick, `command_queue_full`.
---@param line string
---@return boolean ok
---@return string? reason
---
---Needs the permission `runtime.commands`.
function ExecuteCommand(line) end

---@class SuggestionParameter
---@field name string
---@field help? string
---@field optional? boolean

---@class Suggestion
---@field command? string Such as "/buy". Either this or `name` is needed.
---@field help? string
---@field parameters? SuggestionParameter[]
---@field name? string Another name for `command`.
---@field params? SuggestionParameter[] Another name for `parameters`.

---Offers help for a command to a player, or with -1 to all. Help for all also reaches later joiners, until this
---resource ends. Fails with `invalid_chat_target`, `invalid_chat_command` or `invalid_chat_suggestion`.
---@param target PlayerId
---@param command string|Suggestion
---@param help? string
---@param parameters? SuggestionParameter[]
---@return boolean ok
---@return string? reason
---@overload fun(command: string|Suggestion, help?: string, parameters?: SuggestionParameter[]): boolean, string?
function Open77.chat.addSuggestion(target, command, help, parameters) end

---The same for a list. If an item is wrong, nothing is sent.
---@param target PlayerId
---@param list Suggestion[]
---@return boolean ok
---@return string? reason
---@overload fun(list: Suggestion[]): boolean, string?
function Open77.chat.addSuggestions(target, list) end

---Withdraws the help for a command. Fails with `invalid_chat_target` or `invalid_chat_command`.
---@param target PlayerId
---@param command string
---@return boolean ok
---@return string? reason
---@overload fun(command: string): boolean, string?
function Open77.chat.removeSuggestion(target, command) end

-- # Players
-- What reads a player gives nil for an unknown id, and where it also gives a reason that is `invalid_player_id` or
-- `player_not_found`.

---@class Open77.players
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
---
---Needs the permission `players.disconnect`.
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
---
---Needs the permission `players.identity.sensitive`.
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
---
---Needs the permission `players.identity.history`.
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
---
---Needs the permission `players.locale.read`.
function Open77.players.locale(id) end

---Shows a clan tag of up to 32 characters, over those of other resources. With nil, or when this resource stops, the
---one below returns.
---@param id PlayerId
---@param tag? string
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.labels`.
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
---
---Needs the permission `players.labels`.
function Open77.players.setSide(id, side) end

---The player's side.
---@param id PlayerId
---@return string?
function Open77.players.side(id) end

---@class Open77.bots
Open77.bots = {}

---Adds a player who has a body at once, and no client, connection checks or holds. It outlasts a reload, and leaves
---when this resource stops. Fails with `bot_limit`.
---@param name string
---@return integer? id
---@return string? reason
---
---Needs the permission `players.bots`.
function Open77.bots.add(name) end

---Sends one of this resource's bots away. Fails with `not_own_bot`.
---@param id PlayerId
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.bots`.
function Open77.bots.remove(id) end

---The ids of this resource's bots.
---@return integer[]
function Open77.bots.list() end

---Whether a player is a bot.
---@param id PlayerId
---@return boolean?
function Open77.players.isBot(id) end

-- # A player's body
-- What places, hurts or otherwise changes a body passes [the gate](gate.md). It fails with `player_not_found`,
-- `player_not_ready`, `player_not_incarnated` or, while the resource loads, `resource_preparing`. A value that is out
-- of range gives `invalid_argument`.

---@alias DeathCause "unknown"|"firearm"|"melee"|"explosion"|"fall"|"vehicle"|"environment"|"script"

---@class LifeState
---@field playerId integer
---@field revision integer
---@field changedAtServerTick integer
---@field phase "alive"|"dead"
---@field health number
---@field position Position
---@field yaw number
---@field bucket integer
---@field killer integer
---@field killerPlayerId integer
---@field cause DeathCause
---@field weapon string
---@field impulse Position
---@field graceMs integer
---@field graceMilliseconds integer
---@field flags integer
---@field frozen boolean
---@field visible boolean
---@field ghosted boolean

---The player's body, or nil until their client has reported that it is in the world. `health` is a fraction, and
---`killer` is 0 for none. In `flags`, 1 is ghosted, 2 frozen, 4 hidden and 8 safe from falls.
---@param id PlayerId
---@return LifeState?
---@return string? reason
---
---Needs the permission `players.life.read`.
function Open77.players.getLifeState(id) end

---Whether the player is dead, or nil while they have no body.
---@param id PlayerId
---@return boolean?
---
---Needs the permission `players.life.read`.
function Open77.players.isDead(id) end

---Sends the player's client its `player:life` again.
---@param id PlayerId
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.life.resync`.
function Open77.players.requestLifeResync(id) end

---@class TeleportOptions
---@field heading? number
---@field bucket? integer
---@field fade? boolean
---@field fadeOutMs? number
---@field fadeInMs? number
---@field dismount? boolean
---@field timeoutMs? number

---Moves a living player at once, so only `heading` and `bucket` have an effect. The promise has resolved to
---`{x, y, z, state = "settled"}`. Fails with `player_not_alive`, `invalid_player`, `invalid_position`,
---`invalid_heading` or `invalid_bucket`.
---@param id PlayerId
---@param position Position
---@param options? TeleportOptions
---@return Promise?
---@return string? reason
---
---Needs the permission `players.teleport`.
function Open77.players.teleport(id, position, options) end

---Turns a living player. Fails with `player_not_alive`, `invalid_player` or `invalid_heading`.
---@param id PlayerId
---@param yaw number
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.teleport`.
function Open77.players.setHeading(id, yaw) end

---@class Axes
---@field x? number
---@field y? number
---@field z? number

---@class KillOptions
---@field killer? PlayerId
---@field cause? DeathCause
---@field weapon? string
---@field impulse? Axes

---Kills a living player, by default with the cause `script` and the weapon `resource:NAME`. The impulse is held to
---1,000 on each axis. Fails with `invalid_state`.
---@param id PlayerId
---@param options? KillOptions
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.life.kill`.
function Open77.players.kill(id, options) end

---@class ReviveOptions
---@field health? number
---@field graceMs? integer

---Brings a dead player back where they fell, by default with 0.2 of their health. For `graceMs`, by default 3,000 and
---at most 60,000, `damage` does nothing to them. Fails with `invalid_state`.
---@param id PlayerId
---@param options? ReviveOptions
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.life.revive`.
function Open77.players.revive(id, options) end

---@class RespawnOptions
---@field position Position
---@field heading? number
---@field bucket? integer
---@field health? number
---@field graceMs? integer

---The same at a place, by default in bucket 0 with full health and a grace of 5,000.
---@param id PlayerId
---@param options RespawnOptions
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.life.respawn`.
function Open77.players.respawn(id, options) end

---`Open77.players.kill` with positional arguments.
---@param id PlayerId
---@param killer? PlayerId
---@param cause? DeathCause
---@param weapon? string
---@param impulseX? number
---@param impulseY? number
---@param impulseZ? number
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.life.kill`.
function KillPlayer(id, killer, cause, weapon, impulseX, impulseY, impulseZ) end

---The same for `revive`.
---@param id PlayerId
---@param health? number
---@param graceMs? integer
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.life.revive`.
function RevivePlayer(id, health, graceMs) end

---The same for `respawn`.
---@param id PlayerId
---@param x number
---@param y number
---@param z number
---@param heading? number
---@param bucket? integer
---@param health? number
---@param graceMs? integer
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.life.respawn`.
function RespawnPlayer(id, x, y, z, heading, bucket, health, graceMs) end

---Makes or drops this resource's claim to hold the player still. They are frozen while any resource has one. A claim
---ends when its resource stops or reloads, and when the player dies, respawns or changes bucket.
---@param id PlayerId
---@param frozen boolean
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.life.freeze`.
function Open77.players.setFrozen(id, frozen) end

---Whether any resource holds the player still.
---@param id PlayerId
---@return boolean?
---
---Needs the permission `players.life.read`.
function Open77.players.isFrozen(id) end

---With false, claims that the player is hidden from others. The claim works like that of `setFrozen`.
---@param id PlayerId
---@param visible boolean
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.life.visibility`.
function Open77.players.setVisible(id, visible) end

---Whether nothing hides the player. It is true for an unknown one.
---@param id PlayerId
---@return boolean
---
---Needs the permission `players.life.read`.
function Open77.players.isVisible(id) end

---@class GhostOptions
---@field autoClear? boolean
---@field clearDistance? number
---@field clearMs? number

---Lets shots pass through the player, until they die. Unless `autoClear` is false, it also ends once no other living
---player has been within `clearDistance`, by default 3, for `clearMs`, by default 1,000.
---@param id PlayerId
---@param ghosted boolean
---@param options? GhostOptions
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.life.ghost`.
function Open77.players.setGhosted(id, ghosted, options) end

---Whether shots pass through the player.
---@param id PlayerId
---@return boolean?
---
---Needs the permission `players.life.read`.
function Open77.players.isGhosted(id) end

---With false, tells the game that landings are harmless, until the player dies or this resource stops or reloads. Set
---while they are dead, it outlasts the respawn.
---@param id PlayerId
---@param enabled boolean
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.life.falldamage`.
function Open77.players.setFallDamage(id, enabled) end

---Whether landings hurt. It is true for an unknown player, and without the permission `players.life.read`.
---@param id PlayerId
---@return boolean
function Open77.players.isFallDamageEnabled(id) end

---@class SpectateOptions
---@field blendMs? number
---@field distance? number
---@field height? number

---Hides and ghosts a player and has their camera follow another; with no target it ends that. It also ends when this
---resource stops or reloads, and when either player dies, leaves or changes bucket. `blendMs` is 0 to 10,000 (default
---400), `distance` 0 to 100 (4) and `height` -50 to 50 (1.5). Fails with `invalid_target`, `cannot_spectate_self`,
---`target_not_found`, `spectator_not_alive`, `target_not_alive`, `different_bucket`, `target_is_spectating` or
---`not_spectating`.
---@param id PlayerId
---@param target? PlayerId|false
---@param options? SpectateOptions
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.spectate`.
function Open77.players.spectate(id, target, options) end

---Whom the player is watching, or 0.
---@param id PlayerId
---@return integer
---
---Needs the permission `players.life.read`.
function Open77.players.spectating(id) end

---The ids of those who are watching the player, in rising order.
---@param id PlayerId
---@return integer[]
---
---Needs the permission `players.life.read`.
function Open77.players.spectators(id) end

---@class RagdollOptions
---@field direction? number|Axes
---@field distance? number
---@field durationMs? number

---Knocks a player down for `durationMs`, by default and at most 3,000. `direction` is a heading, by default their own,
---or `{x, y}`. `distance`, 0 to 6, is a shove for the client to show. Fails with `body_unavailable`,
---`invalid_direction`, `invalid_duration`, or `motion_busy` until 1.5 s after they got up.
---@param id PlayerId
---@param options? RagdollOptions
---@return { ok: boolean, id: string, durationMs: integer }?
---@return string? reason
---
---Needs the permission `players.motion.control`.
function Open77.players.ragdoll(id, options) end

---Ends this resource's knockdown and freeze of the player. `motion` is `cancelled` and `freeze` is `released`, or
---either is `none`, or `not_owned` if it is another resource's.
---@param id PlayerId
---@return { motion: string, animation: string, freeze: string, clear: boolean }?
---@return string? reason
---
---Needs the permission `players.life.freeze`.
function Open77.players.clearTasks(id) end

-- # Health and stamina
-- A body has two pools of points, each with a maximum of 100 at first. Stamina regenerates 20 points a second, and
-- health none until a rate is set. Reading gives nil for a player without a body. Changes pass [the gate](gate.md),
-- and fail with `invalid_argument`, `invalid_stat_pool` or, for the health of a dead player, `player_not_alive`.

---The player's points, or nil while they have no body.
---@param id PlayerId
---@return { health: number, maxHealth: number, armor: number, godMode: boolean }?
---
---Needs the permission `players.stats.read`.
function Open77.players.getHealth(id) end

---@alias DamageKind "ranged"|"firearm"|"melee"|"explosion"|"quickhack"|"environment"|"fall"|"vehicle"|"unknown"|"script"

---@class DamageOptions
---@field attacker? PlayerId
---@field cause? DamageKind
---@field kind? DamageKind
---@field weapon? string|integer

---Takes points from the armour, and then from health. At 0 the player dies, and the attacker is their killer. `kind`
---is another name for `cause`. In god mode, and in the grace after a revival, it succeeds and takes nothing.
---@param id PlayerId
---@param points number
---@param options? DamageOptions
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.stats.apply`.
function Open77.players.damage(id, points, options) end

---The same with positional arguments.
---@param id PlayerId
---@param points number
---@param attacker? PlayerId
---@param kind? DamageKind
---@param weapon? string|integer
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.stats.apply`.
function DamagePlayer(id, points, attacker, kind, weapon) end

---Adds health, up to the maximum.
---@param id PlayerId
---@param points number
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.stats.apply`.
function Open77.players.heal(id, points) end

---Sets the armour.
---@param id PlayerId
---@param points number
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.stats.apply`.
function Open77.players.setArmor(id, points) end

---Makes `damage` do nothing.
---@param id PlayerId
---@param on boolean
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.stats.apply`.
function Open77.players.setGodMode(id, on) end

---`setGodMode` for the kind `player`. Fails with `kind_required`, `id_required`, `unknown_entity_kind`, or
---`unsupported_entity_kind` for a thing of the game's world.
---@param kind string
---@param id PlayerId
---@param enabled boolean
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.stats.apply`.
function SetEntityInvincible(kind, id, enabled) end

---Lets `damage` hit the player while they are dead, so that a mode hears of finishing blows.
---@param id PlayerId
---@param on boolean
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.stats.apply`.
function Open77.players.setDownedDamageable(id, on) end

---@class Open77.stats
Open77.stats = {}

---@alias StatPool "health"|"stamina"

---@class PoolState
---@field pool StatPool
---@field value number
---@field current number
---@field maximum number
---@field max number
---@field fraction number
---@field percentage number
---@field regenEnabled boolean
---@field regenPerSecond number
---@field regenerating boolean

---@class PlayerStats
---@field playerId integer
---@field revision integer
---@field staminaAuthorityRevision integer
---@field health PoolState
---@field stamina PoolState
---@field armor number
---@field godMode boolean
---@field downedDamageable boolean
---@field lastAttacker integer
---@field lastDamage number
---@field lastAttackKind string
---@field lastBodyPart string

---Both pools, and the last hit. `revision` rises with every change.
---@param id PlayerId
---@return PlayerStats?
---
---Needs the permission `players.stats.read`.
function Open77.stats.get(id) end

---The health pool.
---@param id PlayerId
---@return PoolState?
---
---Needs the permission `players.stats.read`.
function Open77.stats.getHealth(id) end

---The stamina pool.
---@param id PlayerId
---@return PoolState?
---
---Needs the permission `players.stats.read`.
function Open77.stats.getStamina(id) end

---Sets a pool's points, up to its maximum. A health of 0 kills.
---@param id PlayerId
---@param pool StatPool
---@param points number
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.stats.apply`.
function Open77.stats.set(id, pool, points) end

---`set` for health.
---@param id PlayerId
---@param points number
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.stats.apply`.
function Open77.players.setHealth(id, points) end

---`set` for stamina.
---@param id PlayerId
---@param points number
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.stats.apply`.
function Open77.players.setStamina(id, points) end

---Sets a pool's maximum, and lowers its points to that.
---@param id PlayerId
---@param pool StatPool
---@param maximum number
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.stats.apply`.
function Open77.stats.setMax(id, pool, maximum) end

---`setMax` for health.
---@param id PlayerId
---@param maximum number
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.stats.apply`.
function Open77.players.setMaxHealth(id, maximum) end

---`setMax` for stamina.
---@param id PlayerId
---@param maximum number
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.stats.apply`.
function Open77.players.setMaxStamina(id, maximum) end

---Fills a pool. It revives nobody.
---@param id PlayerId
---@param pool StatPool
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.stats.apply`.
function Open77.stats.restore(id, pool) end

---`restore` for health.
---@param id PlayerId
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.stats.apply`.
function Open77.players.restoreHealth(id) end

---`restore` for stamina.
---@param id PlayerId
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.stats.apply`.
function Open77.players.restoreStamina(id) end

---Sets how fast a pool fills while the player lives, which it does in steps of 100 ms.
---@param id PlayerId
---@param pool StatPool
---@param pointsPerSecond number
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.stats.apply`.
function Open77.stats.setRegenRate(id, pool, pointsPerSecond) end

---`setRegenRate` for health.
---@param id PlayerId
---@param pointsPerSecond number
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.stats.apply`.
function Open77.players.setRegen(id, pointsPerSecond) end

---`setRegenRate` for stamina.
---@param id PlayerId
---@param pointsPerSecond number
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.stats.apply`.
function Open77.players.setStaminaRegen(id, pointsPerSecond) end

---Pauses or resumes a pool's regeneration, and keeps its rate.
---@param id PlayerId
---@param pool StatPool
---@param enabled boolean
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.stats.apply`.
function Open77.stats.setRegenEnabled(id, pool, enabled) end

---`setRegenEnabled` for health.
---@param id PlayerId
---@param enabled boolean
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.stats.apply`.
function Open77.players.setRegenEnabled(id, enabled) end

---`setRegenEnabled` for stamina.
---@param id PlayerId
---@param enabled boolean
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.stats.apply`.
function Open77.players.setStaminaRegenEnabled(id, enabled) end

-- # Finding players
-- Players see only those in their own routing bucket, a number from 0 to 4,294,967,295. Any other gives
-- `invalid_bucket`.

---The position of everyone who has a body, by id.
---@return table<integer, { x: number, y: number, z: number, bucket: integer }>
function Open77.players.positions() end

---@class Neighbour
---@field playerId integer
---@field name string
---@field distance number
---@field position Position
---@field heading number
---@field speed number
---@field bucket integer
---@field fresh boolean
---@field ageMs integer

---@class NearbyOptions
---@field bucket? integer|false
---@field includeSelf? boolean
---@field limit? integer
---@field maxAgeMs? number

---Those around a point, or around a player in their bucket, nearest first and then by id. `bucket = false` searches
---them all. Fails with `position_unknown` for a player without a body, or with `invalid_argument`, `invalid_position`,
---`invalid_radius`, `invalid_options`, `invalid_limit` or `invalid_max_age`.
---@param anchor PlayerId|Position
---@param radius? number
---@param options? NearbyOptions
---@return Neighbour[]?
---@return string? reason
function Open77.players.nearby(anchor, radius, options) end

---@class ClosestOptions
---@field radius? number
---@field bucket? integer|false
---@field includeSelf? boolean
---@field limit? integer
---@field maxAgeMs? number

---The first of those. With nobody there it gives nil and no reason.
---@param anchor PlayerId|Position
---@param options? ClosestOptions
---@return Neighbour?
---@return string? reason
function Open77.players.closest(anchor, options) end

---The distance between players or points.
---@param from PlayerId|Position
---@param to PlayerId|Position
---@return number?
---@return string? reason
function Open77.players.distance(from, to) end

---The ids of those in a routing bucket.
---@param bucket integer
---@return integer[]|false
---@return string? reason
function Open77.players.inBucket(bucket) end

---Whether one player sees another: both have a body, in the same bucket. Everyone sees themselves. This and the next
---two fail with `invalid_player` for an id below 1.
---@param viewer PlayerId
---@param subject PlayerId
---@return boolean
---@return string? reason
function Open77.players.isInScope(viewer, subject) end

---The ids of those whom the player sees.
---@param id PlayerId
---@return integer[]|false
---@return string? reason
function Open77.players.inScope(id) end

---The ids of those who see the player.
---@param id PlayerId
---@return integer[]|false
---@return string? reason
function Open77.players.observers(id) end

---@class Open77.routingBuckets
Open77.routingBuckets = {}

---The player's routing bucket, at first 0.
---@param id PlayerId
---@return integer
function Open77.routingBuckets.getPlayer(id) end

---Moves them to another. It needs no body and no open gate.
---@param id PlayerId
---@param bucket integer
---@return boolean ok
---@return string? reason
function Open77.routingBuckets.setPlayer(id, bucket) end

---The bucket of a thing in a game's world, at first 0.
---@param entity integer
---@return integer
function Open77.routingBuckets.getEntity(entity) end

---Records its bucket, for the game or resource that owns it. Fails with `invalid_entity_id`, or `quota_exceeded` with
---65,536 things outside bucket 0.
---@param entity integer
---@param bucket integer
---@return boolean ok
---@return string? reason
function Open77.routingBuckets.setEntity(entity, bucket) end

---@alias LockdownMode "inactive"|"relaxed"|"strict"|"full"

---Tells the clients in a bucket, now and later, how little their games may create. This and the next fail with
---`quota_exceeded` once 65,536 buckets have a setting.
---@param bucket integer
---@param mode LockdownMode
---@return boolean ok
---@return string? reason
function Open77.routingBuckets.setLockdownMode(bucket, mode) end

---Tells them whether their games may show passers-by and traffic.
---@param bucket integer
---@param enabled boolean
---@return boolean ok
---@return string? reason
function Open77.routingBuckets.setPopulationEnabled(bucket, enabled) end

-- # What a player's game shows
-- The host keeps this state and [tells the client](server.md), whose game must carry it out. The calls about eyes,
-- models, wanted levels and drive-bys refuse an id with `invalid_player` or `player_unavailable`.

---@class FadeOptions
---@field timeoutMs? number

---Blacks out the player's screen, or gives it back, over `durationMs` (0 to 10,000, default 500). The client gives it
---back by itself after `timeoutMs` (1,000 to 60,000, default 15,000).
---@param id PlayerId
---@param out boolean
---@param durationMs? number
---@param options? FadeOptions
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.screen`.
function Open77.players.fade(id, out, durationMs, options) end

---`fade` to black.
---@param id PlayerId
---@param durationMs? number
---@param options? FadeOptions
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.screen`.
function Open77.players.fadeOut(id, durationMs, options) end

---`fade` back.
---@param id PlayerId
---@param durationMs? number
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.screen`.
function Open77.players.fadeIn(id, durationMs) end

---@class ScreenRegion
---@field x integer
---@field y integer
---@field w integer
---@field h integer

---@class ScreenshotOptions
---@field url string
---@field format? "jpeg"|"png"
---@field quality? integer
---@field scale? number
---@field region? ScreenRegion
---@field includeOverlay? boolean
---@field settleFrames? integer
---@field maxBytes? integer
---@field encoding? "multipart"|"json"
---@field field? string
---@field filename? string
---@field headers? table<string, string>
---@field fields? table<string, string>
---@field timeoutMs? integer
---@field timeout? integer

---Asks the client to take a picture and upload it to `url`. The promise has the client's answer, or fails with
---`callback_timeout` after `timeout` ms, by default 20,000. `quality` is 1 to 100, `scale` 0.05 to 1, and `timeoutMs`,
---for the upload, 1,000 to 60,000. A wrong option has a reason of its own, such as `invalid_url`.
---@param id PlayerId
---@param options ScreenshotOptions
---@return Promise?
---@return string? reason
---
---Needs the permission `players.screenshot`.
function Open77.players.requestScreenshot(id, options) end

---@class HoloCallOptions
---@field durationMs? integer

---Makes or drops this resource's claim that the player's eyes glow. It ends after `durationMs` (up to 600,000, or 0
---for never), when they die, and when this resource stops or reloads.
---@param id PlayerId
---@param enabled boolean
---@param options? HoloCallOptions
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.holocall.control`.
function Open77.players.setHoloCallEyes(id, enabled, options) end

---Whether any resource has such a claim.
---@param id PlayerId
---@return boolean?
---@return string? reason
---
---Needs the permission `players.holocall.read`.
function Open77.players.getHoloCallEyes(id) end

---@class ModelOptions
---@field appearance? string
---@field durationMs? integer
---@field resetOnDeath? boolean

---Gives a living player the look of a `Character.NAME`, until `durationMs` (up to a day) has passed or this resource
---stops or reloads. Their client has 20 s to confirm it. Setting the same again only renews the time. Fails with
---`invalid_record`, `invalid_appearance`, `invalid_duration` or `model_owned_by_other_resource`.
---@param id PlayerId
---@param record string
---@param options? ModelOptions
---@return boolean ok
---@return integer|string revisionOrReason
---
---Needs the permission `players.model.control`.
function Open77.players.setModel(id, record, options) end

---Gives them their own look back. Fails with `model_owned_by_other_resource`.
---@param id PlayerId
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.model.control`.
function Open77.players.resetModel(id) end

---@class PlayerModel
---@field player integer
---@field record string
---@field appearance string
---@field revision integer
---@field ready boolean
---@field resetOnDeath boolean
---@field remainingMs? integer

---The look that was set, or nil for their own.
---@param id PlayerId
---@return PlayerModel?
---@return string? reason
---
---Needs the permission `players.model.read`.
function Open77.players.getModel(id) end

---Whether their client has confirmed it.
---@param id PlayerId
---@return boolean?
---@return string? reason
---
---Needs the permission `players.model.read`.
function Open77.players.isModelReady(id) end

---@class AttachOptions
---@field parentType "player"|"vehicle"
---@field parentId PlayerId
---@field bone? string
---@field pose? string
---@field offset? Axes
---@field rotation? Axes

---@class Attachment
---@field id string
---@field revision integer
---@field playerId integer
---@field incarnation integer
---@field bucket integer
---@field parentType string
---@field parentId string
---@field parentIncarnation integer
---@field bone string
---@field pose string
---@field offset Position
---@field rotation Position
---@field phase "pending"|"active"|"ended"
---@field reason string

---Binds a living player to another, whom their game is to follow. It is `pending` until their client confirms it,
---within 15 s. It ends when this resource stops or reloads, and when either dies, leaves or changes bucket. An offset
---goes up to 1,000 each way, and a rotation up to 360. `expectedRevision` is 0 for no binding. Fails with
---`invalid_attachment`, `parent_unavailable` (always for a vehicle), `wrong_bucket`, `attachment_cycle`,
---`owned_by_another_resource`, `invalid_revision` or `stale_revision`.
---@param id PlayerId
---@param options AttachOptions
---@param expectedRevision? integer
---@return Attachment?
---@return string? reason
---
---Needs the permission `players.attachments.control`.
function Open77.players.attach(id, options, expectedRevision) end

---Ends this resource's binding of the player.
---@param id PlayerId
---@param expectedRevision? integer
---@return boolean? ok
---@return string? reason
---
---Needs the permission `players.attachments.control`.
function Open77.players.detach(id, expectedRevision) end

---The player's binding, if they have one.
---@param id PlayerId
---@return Attachment?
---@return string? reason
---
---Needs the permission `players.attachments.read`.
function Open77.players.getAttachment(id) end

---This resource's bindings, by player id.
---@return Attachment[]
---
---Needs the permission `players.attachments.read`.
function Open77.players.listAttachments() end

---Sets how badly the game's police want the player, from 0 to 5 but at most their ceiling. Fails with
---`invalid_wanted_level`.
---@param id PlayerId
---@param level integer
---@return { level: integer, requested: integer, maxLevel: integer }?
---@return string? reason
---
---Needs the permission `players.wanted`.
function Open77.players.setWanted(id, level) end

---Sets the ceiling, at first 5, and lowers the level to it.
---@param id PlayerId
---@param level integer
---@return { level: integer, maxLevel: integer }?
---@return string? reason
---
---Needs the permission `players.wanted`.
function Open77.players.setMaxWanted(id, level) end

---What was set.
---@param id PlayerId
---@return { level: integer, maxLevel: integer, enabled: boolean }?
---@return string? reason
---
---Needs the permission `players.wanted.read`.
function Open77.players.getWanted(id) end

---With false, forbids the player to shoot from a vehicle, until this resource allows it, stops or reloads.
---@param id PlayerId
---@param enabled boolean
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.driveby`.
function Open77.players.setDriveByEnabled(id, enabled) end

---Whether no resource forbids that.
---@param id PlayerId
---@return boolean?
---@return string? reason
---
---Needs the permission `players.life.read`.
function Open77.players.isDriveByEnabled(id) end

---Calls `Open77.vehicles.getPlayerSeat`. This and the next five fail with `vehicles_unavailable` unless a game or a
---resource provides their function.
---@param id PlayerId
---@return table?
---@return string? reason
---
---Needs the permission `world.vehicles`.
function Open77.players.getVehicleSeat(id) end

---@class SeatOptions
---@field moveBucket? boolean
---@field exitLocked? boolean
---@field lockExit? boolean

---Calls `Open77.vehicles.warpPlayerIntoVehicle`.
---@param id PlayerId
---@param vehicle integer|string
---@param seat integer|string
---@param options? SeatOptions
---@return boolean ok
---@return string? reason
---
---Needs the permission `world.vehicles`.
function Open77.players.warpIntoVehicle(id, vehicle, seat, options) end

---Calls `Open77.vehicles.taskPlayerEnter`.
---@param id PlayerId
---@param vehicle integer|string
---@param seat integer|string
---@param options? SeatOptions
---@return boolean ok
---@return string? reason
---
---Needs the permission `world.vehicles`.
function Open77.players.taskEnterVehicle(id, vehicle, seat, options) end

---Calls `Open77.vehicles.taskPlayerLeave`.
---@param id PlayerId
---@param vehicle? integer|string
---@return boolean ok
---@return string? reason
---
---Needs the permission `world.vehicles`.
function Open77.players.taskLeaveVehicle(id, vehicle) end

---Calls `Open77.vehicles.forcePlayerOutOfVehicle`.
---@param id PlayerId
---@param vehicle? integer|string
---@return boolean ok
---@return string? reason
---
---Needs the permission `world.vehicles`.
function Open77.players.forceOutOfVehicle(id, vehicle) end

---Calls `Open77.vehicles.setPlayerExitLocked`.
---@param id PlayerId
---@param locked boolean
---@param vehicle? integer|string
---@return boolean ok
---@return string? reason
---
---Needs the permission `world.vehicles`.
function Open77.players.setVehicleExitLocked(id, locked, vehicle) end

-- # Bans and rights
-- See [access](access.md). A user id is a player's identifier; anything else fails with `invalid_user_id`. All of this is stored, for up to 100,000
-- of them (`access_list_full`, `runtime_acl_limit`). While the disk refuses writes, a change fails with `access_persistence_failed`,
-- `ban_persistence_failed` or `acl_persistence_failed`.

---@class Open77.access
Open77.access = {}
---@class Open77.acl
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
---
---Needs the permission `players.access`.
function Open77.access.status() end

---Admits only those on the whitelist, or everyone. Nobody is kicked.
---@param on boolean
---@return true
---
---Needs the permission `players.access`.
function Open77.access.setWhitelist(on) end

---Puts someone on it, with a label for people to read.
---@param userId string
---@param label? string
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.access`.
function Open77.access.allow(userId, label) end

---Takes someone off it.
---@param userId string
---@return boolean found
---
---Needs the permission `players.access`.
function Open77.access.disallow(userId) end

---Whether someone is on it.
---@param userId string
---@return boolean
---
---Needs the permission `players.access`.
function Open77.access.isAllowed(userId) end

---Bans someone, without `seconds` for good, and kicks them if they are on. Also fails with `invalid_reason` or `invalid_duration`.
---@param userId string
---@param reason? string
---@param seconds? number
---@param name? string
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.access`.
function Open77.access.ban(userId, reason, seconds, name) end

---Lifts a ban.
---@param userId string
---@return boolean found
---
---Needs the permission `players.access`.
function Open77.access.unban(userId) end

---Whether a ban stands.
---@param userId string
---@return boolean
---
---Needs the permission `players.access`.
function Open77.access.isBanned(userId) end

---Bans and kicks a player, without `seconds` for good. Fails with `invalid_duration` unless they are more than 0, and with
---`invalid_reason` past 512 bytes.
---@param id PlayerId
---@param reason? string
---@param seconds? number
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.ban`.
function Open77.players.ban(id, reason, seconds) end

---Whether a player has a right. Fails with `invalid_permission` for a pattern, and with `invalid_player_id` for the console's 0.
---@param id PlayerId
---@param right string
---@return boolean allowed
---@return string? reason
---
---Needs the permission `acl.read`.
function Open77.acl.isAllowed(id, right) end

---The same by user id. Fails with `principal_not_connected`.
---@param userId string
---@param right string
---@return boolean allowed
---@return string? reason
---
---Needs the permission `acl.read`.
function IsPrincipalAceAllowed(userId, right) end

---A player's roles.
---@param id PlayerId
---@return string[]|false roles
---@return string? reason
---
---Needs the permission `acl.read`.
function Open77.acl.roles(id) end

---What scripts have given a user. What `acl.jsonc` gives is left out.
---@param userId string
---@return { permissions: string[], roles: string[] }? grants
---@return string? reason
---
---Needs the permission `acl.read`.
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

-- # Resources and saved state

---@class Open77.resource
Open77.resource = {}
---@class Open77.runtime
Open77.runtime = {}
---@class Open77.state
Open77.state = {}

---This resource's name.
---@return string
function Open77.resource.name() end

---How many times a resource has been loaded, or 0 if it is not running. By default this one.
---@param name? string
---@return integer
function Open77.resource.generation(name) end

---Where a resource stands.
---@param name string
---@return "discovered"|"starting"|"running"|"stopping"|"stopped"|"failed"|"blocked"|"missing"
function Open77.resource.state(name) end

---All resources, by name.
---@return { name: string, version: string, state: string, generation: integer, memoryBytes: integer, error?: string }[]
function Open77.resource.list() end

---A manifest as `{name, version, open77Version, autoStart, reloadPolicy, dependencies, permissions, sharedScripts,
---serverScripts, clientScripts, preloadMods, clientFiles}`, or the value for one key. The key may also be spelt as in the
---manifest, such as `auto_start` or `author`. `index` picks from a list, and counts from 0.
---Fails with `invalid_resource_name`, `unknown_resource` or `unknown_metadata_key`.
---@param name string
---@param key? string
---@param index? integer
---@return any
---@return string? reason
function Open77.resource.metadata(name, key, index) end

---How many resources there are.
---@return integer
function GetNumResources() end

---A resource's name by its place in the list, from 0.
---@param index integer
---@return string?
function GetResourceByFindIndex(index) end

---Keeps a copy of one value, of up to 64 KiB, for the next generation. A stop or restart clears it.
---Fails with `unserialisable_state` or `state_too_large`.
---@param value any
---@return boolean ok
---@return string? reason
function Open77.state.save(value) end

---A copy of what was saved.
---@return any
function Open77.state.load() end

---Forgets what was saved.
---@return boolean ok
function Open77.state.clear() end

---Always true: this is the server.
---@return true
function IsDuplicityVersion() end

---The version of the language.
---@return string
function Open77.runtime.luaVersion() end

---Open77's hash of a name: its CRC-32, with its length above that. Fails with `invalid_argument`.
---@param name string
---@return integer?
---@return string? reason
function GetHashKey(name) end

---Whether a player is on or, for another kind, whether `get` of that kind's namespace finds the id. Without the
---namespace nothing exists. Fails with `kind_required`, `unknown_entity_kind`, `id_required` or `invalid_entity_id`.
---@param kind "player"|"vehicle"|"npc"|"prop"|"loot"|"effect"|"elevator"
---@param id integer|string
---@return boolean
---@return string? reason
function DoesEntityExist(kind, id) end

---Whether the server is shutting down, and dropping everyone for that reason.
---@return boolean
function Open77.runtime.isStopping() end

---Starts a resource on the next tick. Fails with `invalid_resource_name`, `unknown_resource` or `command_queue_full`.
---@param name string
---@return boolean ok
---@return string? reason
---
---Needs the permission `resources.control`.
function Open77.resource.start(name) end

---Stops one in the same way.
---@param name string
---@return boolean ok
---@return string? reason
---
---Needs the permission `resources.control`.
function Open77.resource.stop(name) end

---Restarts one in the same way.
---@param name string
---@return boolean ok
---@return string? reason
---
---Needs the permission `resources.control`.
function Open77.resource.restart(name) end

---@class RestartStatus
---@field scheduled boolean
---@field secondsRemaining integer
---@field reason? string

---Schedules a [restart of the server](operating.md#scheduled-restarts) in 5 to 604,800 s, in place of any other.
---Players are told, and resources get `open77:admin:scheduledRestart(seconds, reason)`: at once, then 30, 15, 10, 5, 2
---and 1 minutes before, and 30 and 10 seconds before. Any shutdown begins with `open77:admin:serverShuttingDown(why)`,
---where `why` is `restart` or `shutdown`. Fails with `invalid_delay`, `invalid_reason` (over 200 bytes, or not one
---line) or, in a host that cannot restart, `restart_control_unavailable`.
---@param seconds integer
---@param reason? string
---@return RestartStatus?
---@return string? reason
---
---Needs the permission `runtime.restart`.
function Open77.runtime.scheduleRestart(seconds, reason) end

---Calls off a scheduled restart. Players are told, and resources get `open77:admin:restartCancelled`.
---@return RestartStatus?
---@return string? reason
---
---Needs the permission `runtime.restart`.
function Open77.runtime.cancelRestart() end

---Whether a restart is scheduled, and how soon.
---@return RestartStatus?
---@return string? reason
---
---Needs the permission `runtime.restart`.
function Open77.runtime.restartStatus() end

-- # Log and JSON
-- `print` logs at `INF`, and `warn` at `WRN`. Arguments are joined by tabs, colour and cursor codes are removed and control characters spelled out.

---@class Open77.log
Open77.log = {}
json = {}

---Logs at `DBG`.
---@param ... any
function Open77.log.debug(...) end

---Logs at `INF`.
---@param ... any
function Open77.log.info(...) end

---Logs at `WRN`.
---@param ... any
function Open77.log.warn(...) end

---Logs at `ERR`.
---@param ... any
function Open77.log.error(...) end

---Writes JSON. A table whose keys are positive integers, at least half of them present, is an array; any other is an object.
---An empty table is `{}`, unless it was a list or was decoded from `[]`.
---@param value any
---@return string?
---@return string? reason
function json.encode(value) end

---Stands for null in a table that is sent, encoded or bound to a query.
---@type any
json.null = nil

---An empty table that is written as `[]`.
---@return any[]
function json.array() end

---Reads JSON, keeping every digit of an integer. A null reads as nil, and is written again by `json.encode`.
---Fails with `invalid_json`, and then says what is wrong.
---@param text string
---@return any
---@return string? reason
---@return string? detail
function json.decode(text) end

---Reads up to 1 MiB of JSON as people save it: with a BOM, comments or trailing commas. A key given twice is refused.
---@param text string
---@return any
---@return string? reason
function json.decodeJsonc(text) end

-- # Stored values
-- Each resource has its own: by default up to 250,000 keys (`limits.kvpKeys`) and 64 MiB in all (`limits.kvpMiB`). A key has up to
-- 256 bytes, and a value 64 KiB. A write fails with `invalid_key`, `nil_value`, `unsupported_value_type`, `invalid_number`,
-- `value_too_large`, `entry_quota_exceeded` or `byte_quota_exceeded`. While the disk refuses writes, every change fails with
-- `storage_write_failed`, removals too. What a task writes between two waits is stored whole or not at all.

---@class Open77.kvp
Open77.kvp = {}

---@alias Stored string|number|boolean

---A key's value. An integer comes back as an integer, and a float as a float.
---@param key string
---@param default? any
---@return any
function Open77.kvp.get(key, default) end

---Stores one.
---@param key string
---@param value Stored
---@return boolean ok
---@return string? reason
function Open77.kvp.set(key, value) end

---Whether a key has a value.
---@param key string
---@return boolean
function Open77.kvp.has(key) end

---Removes a key.
---@param key string
---@return boolean found
---@return string? reason
function Open77.kvp.delete(key) end

---The keys, in order. A limit under 1 fails with `invalid_limit`.
---@param prefix? string
---@param limit? integer
---@return string[]?
---@return string? reason
function Open77.kvp.keys(prefix, limit) end

---The same with their values. The list counts towards `limits.memoryMiB`, so read a store that is nearly full by prefix.
---@param prefix? string
---@param limit? integer
---@return { key: string, value: Stored, type: "string"|"integer"|"number"|"boolean" }[]?
---@return string? reason
function Open77.kvp.find(prefix, limit) end

---Removes keys.
---@param prefix? string
---@return integer? count
---@return string? reason
function Open77.kvp.clear(prefix) end

---Adds to a number, by default 1 to 0, and gives the sum. Also fails with `value_not_numeric`, `delta_not_numeric`, `integer_overflow`
---or `number_overflow`.
---@param key string
---@param delta? number
---@return number?
---@return string? reason
function Open77.kvp.increment(key, delta) end

---Stores a value only if the key has none.
---@param key string
---@param value Stored
---@return boolean ok
---@return string? reason
function Open77.kvp.setIfAbsent(key, value) end

---Stores one, or with nil removes the key, only if its value is `==` to the expected one. To expect nil is to expect no value.
---@param key string
---@param expected Stored?
---@param value Stored?
---@return boolean ok
---@return string? reason
function Open77.kvp.compareAndSet(key, expected, value) end

---How much is used.
---@return { resource: string, entries: integer, bytes: integer, maximumEntries: integer, maximumBytes: integer, maximumKeyBytes: integer, maximumValueBytes: integer }
function Open77.kvp.stats() end

-- # Files
-- Paths are below the resource's `data/`, and a file is at most 16 MiB. No `.lua` file can be written. The calls block the server, and a load
-- that fails undoes them. They fail with `invalid_path`, `path_outside_resource`, `not_found`, `not_a_file`, `not_a_directory`,
-- `file_too_large` or `io_error`.

---@class Open77.io
Open77.io = {}

---A file's bytes.
---@param path string
---@return string?
---@return string? reason
---
---Needs the permission `filesystem.read`.
function Open77.io.read(path) end

---Its value, as `json.decodeJsonc` reads it. A file with comments or trailing commas may have up to 6 MiB and
---100,000 objects and lists. Also fails with `invalid_json`.
---@param path string
---@return any
---@return string? reason
---
---Needs the permission `filesystem.read`.
function Open77.io.readJson(path) end

---Whether a file or folder is there. A path that is refused gives nil, and not false.
---@param path string
---@return boolean?
---@return string? reason
---
---Needs the permission `filesystem.read`.
function Open77.io.exists(path) end

---What it is. Only a file has a size.
---@param path string
---@return { name: string, type: "file"|"directory", size?: integer, modifiedUtc: string }?
---@return string? reason
---
---Needs the permission `filesystem.read`.
function Open77.io.stat(path) end

---What is in a folder, in order of name.
---@param path? string
---@return { name: string, type: "file"|"directory", size?: integer }[]?
---@return string? reason
---
---Needs the permission `filesystem.read`.
function Open77.io.list(path) end

---Replaces a file in one step, making its folders.
---@param path string
---@param text string
---@return boolean ok
---@return string? reason
---
---Needs the permission `filesystem.write`.
function Open77.io.write(path, text) end

---The same for a value. Also fails with `json_encode_failed`.
---@param path string
---@param value any
---@return boolean ok
---@return string? reason
---
---Needs the permission `filesystem.write`.
function Open77.io.writeJson(path, value) end

---Adds to a file: the whole text, or none of it.
---@param path string
---@param text string
---@return boolean ok
---@return string? reason
---
---Needs the permission `filesystem.write`.
function Open77.io.append(path, text) end

---Makes a folder and its parents, unless they are there.
---@param path string
---@return boolean ok
---@return string? reason
---
---Needs the permission `filesystem.write`.
function Open77.io.makeDirectory(path) end

---Removes a file, and never a folder.
---@param path string
---@return boolean ok
---@return string? reason
---
---Needs the permission `filesystem.write`.
function Open77.io.remove(path) end

---Renames a file or folder. If `to` is taken it fails with `already_exists`, unless it may overwrite.
---@param from string
---@param to string
---@param overwrite? boolean
---@return boolean ok
---@return string? reason
---
---Needs the permission `filesystem.write`.
function Open77.io.move(from, to, overwrite) end

---Copies a file, by the same rule. It needs `filesystem.read` too.
---@param from string
---@param to string
---@param overwrite? boolean
---@return boolean ok
---@return string? reason
---
---Needs the permission `filesystem.write`.
function Open77.io.copy(from, to, overwrite) end

---Reads from `data/`, or else from the resource's own folder. Another's name fails with `cross_resource_read_denied`.
---@param resource string
---@param path string
---@return string?
---@return string? reason
---
---Needs the permission `filesystem.read`.
function LoadResourceFile(resource, path) end

---Writes below `data/`. Another's name fails with `cross_resource_write_denied`.
---@param resource string
---@param path string
---@param text string
---@return boolean ok
---@return string? reason
---
---Needs the permission `filesystem.write`.
function SaveResourceFile(resource, path, text) end

-- # Tunables and convars

---@class Open77.tunables
Open77.tunables = {}
---@class Open77.convars
Open77.convars = {}

---@class Tunable
---@field value Stored
---@field type? "number"|"integer"|"boolean"|"string"|"enum"
---@field min? number
---@field max? number
---@field step? number
---@field choices? (string|number)[]
---@field apply? "live"|"next_round"|"next_match"
---@field description? string
---@field label? string
---@field unit? string
---@field group? string
---@field order? number

---Declares up to 128 settings that operators can change, and gives a table that always shows their values. What was set is stored. A bad declaration
---raises an error, and so does reading a key that is not declared.
---@param tunables table<string, Tunable>
---@return table<string, any>
function Open77.tunables.declare(tunables) end

---The value in effect. Fails with `unknown_tunable`.
---@param key string
---@return any
---@return string? reason
function Open77.tunables.get(key) end

---Changes one, and sends this resource `onTunableChanged(key, value, pending)`. Unless it applies `live`, it is pending until `promote`.
---@param key string
---@param value Stored
---@return boolean ok
---@return string message
---@return boolean pending
function Open77.tunables.set(key, value) end

---A copy of all the values.
---@return table<string, any>
function Open77.tunables.capture() end

---Those that are pending.
---@return table<string, any>
function Open77.tunables.pending() end

---Puts them into effect.
---@return string[] keys
function Open77.tunables.promote() end

---A value by a name in any letter case: from `SetConvar`, the setting `convars`, or this resource's tunables.
---@param name string
---@param default? string
---@return string
function GetConvar(name, default) end

---The same as a whole number.
---@param name string
---@param default? integer
---@return integer
function GetConvarInt(name, default) end

---The same from `true`, `1`, `yes`, `on` and their opposites.
---@param name string
---@param default? boolean
---@return boolean
function GetConvarBool(name, default) end

---Sets one for all resources, until the server stops. A name is up to 128 letters, digits and `_.:-`. Fails with `invalid_convar_name`,
---`invalid_convar_value`, `convar_value_too_long` beyond 8 KiB or, at 4,096 names, `convar_limit`.
---@param name string
---@param value Stored
---@return boolean ok
---@return string? reason
function SetConvar(name, value) end

-- # State bags
-- Values that all resources can read, and that clients get a copy of. A player's bag reaches only the clients in that player's routing bucket.
-- A bag has up to 64 keys of 64 bytes (a letter, then letters, digits and `_.-`), values of 4 KiB,
-- and 16 KiB in all. A write needs `state.write`, and fails with `invalid_state_key`, `state_value_too_large`, `state_value_not_serializable`,
-- `bag_key_limit`, `bag_byte_limit`, `player_not_found` or, at 8,192 entities, `bag_limit`. `bag.key = value` raises that as an error.
-- A kind or an id that names no bag fails with `invalid_state_selector`.

---@class StateBag
---@field [string] any
local StateBag = {}

---@class BagSelector
---@field kind string
---@field id? integer|string

---The server's own bag, named `global`. `Open77.state.global` is the same.
---@type StateBag
GlobalState = nil

---@type StateBag
Open77.state.global = nil

---The bag `player:ID` of whoever has the id now. It ends when they leave, and change handlers see each key go.
---@param id PlayerId
---@return StateBag
function Open77.state.player(id) end

---The bag `KIND:ID` of something of the game's, such as a `vehicle`, `npc` or `prop`.
---@param kind string|BagSelector
---@param id? integer|string
---@return StateBag
function Open77.state.entity(kind, id) end

---A player's bag, as FiveM has it.
---@param id PlayerId
---@return { state: StateBag, source: PlayerId }
function Player(id) end

---The same for an entity: the bag of the vehicle, NPC or prop with this id if one has values, and otherwise the bag `entity:ID`.
---@param id integer
---@return { state: StateBag }
function Entity(id) end

---A copy of a value, as `bag.key` gives.
---@param key string
---@return any
function StateBag:get(key) end

---Sets or, with nil, deletes one. With `replicated` false, no client gets it.
---@param key string
---@param value any
---@param replicated? boolean
---@return boolean ok
---@return string? reason
function StateBag:set(key, value, replicated) end

---A copy of all.
---@return table<string, any>
function StateBag:all() end

---Deletes one key, or all. Fails with `unknown_bag` if the bag is empty.
---@param key? string
---@return boolean ok
---@return string? reason
function StateBag:clear(key) end

---A number that grows with each change.
---@return integer
function StateBag:revision() end

---The bag's kind and its id, as a string. The global bag has no id.
---@return BagSelector
function StateBag:selector() end

---Runs a handler for what has changed by each tick, in a bag, in a kind of bag such as `player`, or with nil or `*` in any. The key is nil or `*`
---for any too. Also fails with `handler_required`.
---@param selector StateBag|BagSelector|string|nil
---@param key string?
---@param handler fun(bag: BagSelector, key: string, value: any, previous: any)
---@return integer? id
---@return string? reason
function Open77.state.onChange(selector, key, handler) end

---The same, as FiveM has it, with the bag's name. The name `entity:ID` stands for any kind of entity with that id.
---@param key string?
---@param bag string?
---@param handler fun(bag: string, key: string, value: any, reserved: nil, replicated: true)
---@return integer? id
---@return string? reason
function AddStateBagChangeHandler(key, bag, handler) end

---Removes a change handler, if it is still there. Fails with `invalid_subscription` for what is no id.
---@param id integer
---@return boolean ok
---@return string? reason
function Open77.state.offChange(id) end

---Lets clients [ask to set a key](storage.md#state-bags) in a bag or a kind of bag. The validator accepts by returning `true`, and may add a value to
---store in place of the client's. Also fails with `validator_required`.
---@param selector StateBag|BagSelector|string
---@param key string
---@param validator fun(source: integer, value: any): boolean, any
---@return boolean ok
---@return string? reason
---
---Needs the permission `state.write`.
function Open77.state.allowRequest(selector, key, validator) end

---Takes back what this resource has allowed.
---@param selector StateBag|BagSelector|string
---@param key string
---@return boolean ok
---@return string? reason
---
---Needs the permission `state.write`.
function Open77.state.denyRequest(selector, key) end

-- # SQL
-- See [SQL](storage.md#sql). Each query has two forms. `MySQL.query(sql, values, callback)` calls back with the result or `nil, reason`, and
-- `MySQL.query.await(sql, values)` gives the result or raises the reason. Both need `database.access`.

---The database.
MySQL = {}

---Gives the rows or, for a statement that only changes some, `{ affectedRows, insertId }`.
---@class MySQL.query
---@overload fun(sql: string, values?: table|function, callback?: fun(result: table, reason: string?)): boolean, string?
MySQL.query = {}

---The same, waiting.
---@param sql string
---@param values? table
---@return table
---
---Needs the permission `database.access`.
function MySQL.query.await(sql, values) end

---Gives the first row.
---@class MySQL.single
---@overload fun(sql: string, values?: table|function, callback?: fun(result: table?, reason: string?)): boolean, string?
MySQL.single = {}

---The same, waiting.
---@param sql string
---@param values? table
---@return table?
---
---Needs the permission `database.access`.
function MySQL.single.await(sql, values) end

---Gives the first column of the first row.
---@class MySQL.scalar
---@overload fun(sql: string, values?: table|function, callback?: fun(result: any, reason: string?)): boolean, string?
MySQL.scalar = {}

---The same, waiting.
---@param sql string
---@param values? table
---@return any
---
---Needs the permission `database.access`.
function MySQL.scalar.await(sql, values) end

---Gives the new id, which is a string from 2^63 on.
---@class MySQL.insert
---@overload fun(sql: string, values?: table|function, callback?: fun(result: integer, reason: string?)): boolean, string?
MySQL.insert = {}

---The same, waiting.
---@param sql string
---@param values? table
---@return integer
---
---Needs the permission `database.access`.
function MySQL.insert.await(sql, values) end

---Gives the count of rows that matched.
---@class MySQL.update
---@overload fun(sql: string, values?: table|function, callback?: fun(result: integer, reason: string?)): boolean, string?
MySQL.update = {}

---The same, waiting.
---@param sql string
---@param values? table
---@return integer
---
---Needs the permission `database.access`.
function MySQL.update.await(sql, values) end

---Runs 1 to 64 statements, each SQL or `{ query = sql, values = {...} }`, so that all take effect or none. `values` serves
---the statements that have none of their own.
---@class MySQL.transaction
---@overload fun(statements: (string|table)[], values?: table|function, callback?: fun(ok: boolean, reason: string?)): boolean, string?
MySQL.transaction = {}

---The same, waiting. It raises an error for statements that cannot be sent, but gives `false, reason` for a rollback.
---@param statements (string|table)[]
---@param values? table
---@return boolean ok
---@return string? reason
---
---Needs the permission `database.access`.
function MySQL.transaction.await(statements, values) end

---Runs a function once the database is reachable. Fails with `database_unavailable` if there is none.
---@param body function
---@return boolean ok
---@return string? reason
---
---Needs the permission `database.access`.
function MySQL.ready(body) end

---Whether it has been reached. Until then the reason is `database_unavailable`, `database_connecting` or `database_unreachable`. A later outage
---shows only as queries that fail.
---@return boolean ok
---@return string? reason
---
---Needs the permission `database.access`.
function MySQL.isReady() end

-- # HTTP

---@class Open77.http
Open77.http = {}

---Asks a host in `http.allowedHosts`, and follows no redirect. A table as the body is sent as JSON. The method is `GET`, which is the default,
---`POST`, `PUT`, `PATCH`, `DELETE`, `HEAD` or `OPTIONS`, in any letter case. Bodies are at most 256 KiB, and there may be 64 headers. It fails with
---`http_unavailable`, `invalid_url`, `host_not_allowed`, `invalid_method`, `invalid_body`, `body_too_large`, `invalid_headers`, `invalid_header`,
---`too_many_headers` or, at 16 at once, `too_many_requests`, and later with `timeout`, `response_too_large` or `request_failed`. Either way, and also
---without the permission, the callback gets status 0 and the reason.
---@param url string
---@param callback? fun(status: integer, body: string?, headers: table<string, string>, reason: string?)
---@param method? string
---@param body? string|table
---@param headers? table<string, string|number|boolean>
---@return boolean ok
---@return string? reason
---
---Needs the permission `http.request`.
function Open77.http.request(url, callback, method, body, headers) end

---@class HttpRequest
---@field method string
---@field path string
---@field route string
---@field query table<string, string>
---@field headers table<string, string>
---@field body string
---@field remoteAddress string
---@field setDataHandler fun(take: fun(body: string))

---@class HttpResponse
---@field send fun(status: integer|string|table?, body?: string|table, headers?: table<string, string>)
---@field json fun(status: any, value?: any)
---@field text fun(status: integer|string, text?: string)
---@field writeHead fun(status: integer, headers?: table<string, string>)
---@field write fun(body: string)

---Answers `/RESOURCE/PREFIX` and below at `httpHandlers.listen`, for anyone who can reach that port, and gives that route. The longest prefix wins.
---A request's `path` is what follows `/RESOURCE`, and its headers are found in any letter case. `send`, `json` or `text` ends the response, of up to
---4 MiB, and a second one fails with `already_sent`. The status may be left out, and a table goes as JSON. A body over 256 KiB gives 413, an error
---500, no answer in time 504, and a stop or 64 open requests 503. Fails with `http_handlers_unavailable`, `invalid_prefix` or `invalid_handler`.
---@param prefix string
---@param handler fun(request: HttpRequest, response: HttpResponse)
---@return string? route
---@return string? reason
---
---Needs the permission `http.serve`.
function Open77.http.listen(prefix, handler) end

---Stops answering a prefix. Also fails with `route_not_found`.
---@param prefix string
---@return boolean ok
---@return string? reason
---
---Needs the permission `http.serve`.
function Open77.http.unlisten(prefix) end

---This resource's routes, the longest first.
---@return string[]
function Open77.http.routes() end

---`listen` for the prefix `/`, or with nil `unlisten`.
---@param handler? fun(request: HttpRequest, response: HttpResponse)
---@return string|true|nil route
---@return string? reason
---
---Needs the permission `http.serve`.
function SetHttpHandler(handler) end

-- # Vectors
-- Plain tables with `x`, `y`, `z` and `w`. They take `+ - * /` with a vector, a plain table or a number, and negation,
-- `#`, `==`, `..`, `tostring` and swizzles such as `v.xy`. A vector stays one through an event, an export or saved state.
-- Each constructor also takes one table or one number. A constructor or a method gives `nil, "invalid_vector"` for an
-- argument that does not fit. An operator raises an error for one, and for a result that is not finite.

---@class Vector: Position
---@field w number
---@field length fun(self: Vector): number
---@field lengthSquared fun(self: Vector): number
---@field distance fun(self: Vector, to: Position): number
---@field distanceSquared fun(self: Vector, to: Position): number
---@field dot fun(self: Vector, with: Position): number
---@field cross fun(self: Vector, with: Position): Vector
---@field normalize fun(self: Vector): Vector
---@field lerp fun(self: Vector, to: Position, share: number): Vector
---@field unpack fun(self: Vector): ...
---@field table fun(self: Vector): Position
---@operator add(Position|number): Vector
---@operator sub(Position|number): Vector
---@operator mul(Position|number): Vector
---@operator div(Position|number): Vector
---@operator unm: Vector
---@operator len: number

---Makes one of two components.
---@param x number|table
---@param y? number
---@return Vector
function vector2(x, y) end

---Of three.
---@param x number|table
---@param y? number
---@param z? number
---@return Vector
function vector3(x, y, z) end

---Of four.
---@param x number|table
---@param y? number
---@param z? number
---@param w? number
---@return Vector
function vector4(x, y, z, w) end

---Of as many as are given.
---@param ... number|table
---@return Vector
function vec(...) end

---@class Quat: Position
---@field w number
---@field normalize fun(self: Quat): Quat
---@field mul fun(self: Quat, by: Quat): Quat
---@field rotate fun(self: Quat, v: Position): Vector
---@field unpack fun(self: Quat): ...
---@field table fun(self: Quat): table

---Makes a rotation. It has no arithmetic operators: `mul` is the Hamilton product, and `rotate` turns a vector by a
---quat of length 1. Fails with `invalid_quat`.
---@param x number|table
---@param y? number
---@param z? number
---@param w? number
---@return Quat
function quat(x, y, z, w) end

-- # The controller
-- See [the controller link](controller.md). An event is at most 256 KiB of JSON.

---@class Open77.controller
Open77.controller = {}

---Takes a type of command. The handler gives the reply's data, or `nil, code, detail`, within 10 s.
---@param type string
---@param handler fun(command: table): (table?, string?, string?)
---@return boolean ok
---@return string? reason
---
---Needs the permission `controller`.
function Open77.controller.register(type, handler) end

---Adds an event to the durable log. Fails with `invalid_event_name`, `reserved_event`, `event_payload_not_serializable`, `event_payload_too_large` or
---`event_log_full`.
---@param type string
---@param fields? table
---@return boolean ok
---@return string? reason
---
---Needs the permission `controller`.
function Open77.controller.emit(type, fields) end

---Sets, or with nil clears, the fields that all of this resource's events and replies carry, and `server_exited` too. They outlast a reload.
---@param fields? table
---@return boolean ok
---@return string? reason
---
---Needs the permission `controller`.
function Open77.controller.setContext(fields) end

---Sets, or with nil clears, the events that the host emits if this resource stops or fails, or at the next start after a crash. Each has a `type`.
---@param events? table[]
---@return boolean ok
---@return string? reason
---
---Needs the permission `controller`.
function Open77.controller.setWill(events) end

---The name of this host's event log.
---@return string
---
---Needs the permission `controller`.
function Open77.controller.allocationId() end

-- # The arena
-- The [bundled game](practice.md#the-arena). A host with another game has no `Open77.arena`. Before each step, the
-- resource that started it gets `onArenaStep(timeMs)`.

---@class Open77.arena
Open77.arena = {}

---Runs the arena until `stop`, or until this resource stops. Fails with `arena_in_use` and the resource that has it.
---@return boolean ok
---@return string? reason
---@return string? owner
---
---Needs the permission `arena`.
function Open77.arena.start() end

---Stops it, if this resource has it.
---
---Needs the permission `arena`.
function Open77.arena.stop() end

---@class ArenaMap
---@field name string
---@field width number
---@field depth number
---@field boxes { min: Position, max: Position }[]
---@field spawns { position: Position, yaw: number }[]

---The map and the world's constants.
---@return { map: ArenaMap, stepMs: integer, runSpeed: number, friction: number, stopSpeed: number, eyeHeight: number }
function Open77.arena.info() end

---@class ArenaBody
---@field position Position
---@field velocity Position
---@field yaw number
---@field pitch number
---@field health number
---@field alive boolean
---@field grounded boolean
---@field firing boolean

---A player's body. With `agoMs`, up to 1,000, its position and velocity are those of that time, but never from before
---a respawn or teleport.
---@param id PlayerId
---@param agoMs? number
---@return ArenaBody?
function Open77.arena.body(id, agoMs) end

---The living players whose trigger is down.
---@return integer[]
function Open77.arena.shooters() end

---Follows a player's line of sight to the first other body, with the others rewound by at most 240 ms.
---@param id PlayerId
---@param range number
---@param rewindMs? number
---@return integer? hit
---@return number distance
function Open77.arena.trace(id, range, rewindMs) end

---Whether no box is between two points.
---@param from Position
---@param to Position
---@return boolean
function Open77.arena.inSight(from, to) end

---How far a player could walk in a direction.
---@param id PlayerId
---@param yaw number
---@param limit number
---@return number?
function Open77.arena.clearance(id, yaw, limit) end

---Sets the velocity that the next step starts from. The gate applies, as for a placement.
---@param id PlayerId
---@param velocity Position
---@return boolean ok
---@return string? reason
---
---Needs the permission `arena`.
function Open77.arena.setVelocity(id, velocity) end

---@class ArenaInput
---@field forward? number
---@field right? number
---@field yaw? number
---@field pitch? number
---@field jump? boolean
---@field fire? boolean

---Does for one of this resource's bots what `arena:input` does for a human.
---@param id PlayerId
---@param input? ArenaInput
---@return boolean ok
---@return string? reason
---
---Needs the permission `arena`.
function Open77.arena.setInput(id, input) end

-- # Metrics
-- Figures for [`GET /metrics`](operating.md#metrics), labelled with this resource. A name is up to 64 of `a-z`, `0-9` and
-- `_`, starts with a letter, and does not end in `_total`, `_bucket`, `_sum`, `_count` or `_seconds`. It keeps one kind in
-- all resources. Until the server restarts, a resource may have 32 names and all together 512. A value is at most 1e100.
-- A call fails with `invalid_metric_arguments`, `invalid_metric_name`, `invalid_metric_value`, `metric_type_conflict`,
-- `metric_limit` or, where nothing serves metrics, as in `readyroom test`, `metrics_disabled`.

---@class Open77.metrics
Open77.metrics = {}

---Adds an amount, by default 1 and never below 0, to the counter `open77_gameplay_NAME_total`.
---@param name string
---@param amount? number
---@return boolean ok
---@return string? reason
---
---Needs the permission `metrics.write`.
function Open77.metrics.increment(name, amount) end

---Sets the gauge `open77_gameplay_NAME`. A stop of the resource sets it to 0, and a reload does not.
---@param name string
---@param value number
---@return boolean ok
---@return string? reason
---
---Needs the permission `metrics.write`.
function Open77.metrics.gauge(name, value) end

---Adds a duration to the histogram `open77_gameplay_NAME_seconds`.
---@param name string
---@param seconds number
---@return boolean ok
---@return string? reason
---
---Needs the permission `metrics.write`.
function Open77.metrics.observe(name, seconds) end

-- # Notifications

---@class Open77.notifications
Open77.notifications = {}

---@alias NotificationType "info"|"success"|"warning"|"error"

---@alias NotificationPosition "middle_left"|"top_left"|"top_center"|"top_right"|"bottom_left"|"bottom_center"|"bottom_right"

---@class Notification
---@field message? string One line of 1 to 384 bytes. A new notification needs it.
---@field title? string At most 96 bytes.
---@field icon? string A badge of text, at most 16 bytes.
---@field type? NotificationType "info" unless given.
---@field position? NotificationPosition "middle_left" unless given.
---@field durationMs? integer From 750 to 120,000, or 0 to stay; 5,000 unless given.
---@field progress? boolean Whether a bar shows the time left; true unless given.
---@field color? string As "#RRGGBB", in place of the type's colour.
---@field data? table Goes to the client as it is.
---@field id? string 1 to 96 letters, digits and `_:.-`. The host makes one up unless it is given.
---@field replace? boolean Lets `id` be that of a notification that is on show.
---@field text? string Another name for `message`.
---@field kind? NotificationType Another name for `type`.
---@field duration? integer Another name for `durationMs`.

---Shows a short notice to a player, or with -1 to all, and gives its id. It goes when this resource ends.
---Fails with `invalid_target`, `duplicate_notification_id`, `notification_limit`, or `invalid_` and what is wrong.
---@param playerId PlayerId
---@param definition Notification
---@return string? id
---@return string? reason
---
---Needs the permission `network.events`.
function Open77.notifications.send(playerId, definition) end

---Shows a notice to everyone who is connected. One id stands for all the copies.
---@param definition Notification
---@return string? id
---@return string? reason
---
---Needs the permission `network.events`.
function Open77.notifications.broadcast(definition) end

---Changes the given fields of one of this resource's notifications, and starts its time again.
---Fails with `notification_not_found` unless it is on show.
---@param id string
---@param patch Notification
---@return boolean ok
---@return string? reason
---
---Needs the permission `network.events`.
function Open77.notifications.update(id, patch) end

---Takes one of this resource's notifications away. That succeeds for one that has lately expired, too.
---Fails with `notification_not_found`.
---@param id string
---@return boolean ok
---@return string? reason
---
---Needs the permission `network.events`.
function Open77.notifications.dismiss(id) end

---Takes all of this resource's notifications from a player or, with no id, from everyone.
---@param playerId? PlayerId
---@return boolean ok
---@return string? reason
---
---Needs the permission `network.events`.
function Open77.notifications.clear(playerId) end

-- # Zones
-- A zone is a table that describes an area, such as `{ position = vector3(0, 0, 0), radius = 5 }`. A point on its surface is inside. Lengths are
-- metres, and angles are degrees anticlockwise as seen from above. Each call gives `nil, reason` for a bad zone: `invalid_definition`, `unknown_shape`,
-- `invalid_position`, `invalid_radius`, `invalid_max_height`, `max_height_unsupported`, `invalid_size`, `invalid_rotation`, `invalid_points`,
-- `too_many_points`, `degenerate_polygon`, `invalid_height_range`, `invalid_zones`, `too_many_zones`, `zone_nesting_too_deep` or `invalid_attach`.
--
-- | `shape` | Fields |
-- |---|---|
-- | `cylinder` or `circle`, the default | `position`, a `radius` of up to 2,000, and `maxHeight` above and below, by default 6 |
-- | `sphere` | `position` and `radius` |
-- | `box` | `position` at its centre, the full `size` of up to 4,000 a side, and `rotation` |
-- | `poly` or `polygon` | 3 to 512 `points`, which may be concave. Without `minZ` or `maxZ` it has no floor or ceiling. |
-- | `combo`, `combination` or `multi` | 1 to 64 `zones`, nested up to 4 deep. A point is inside if it is in any. |
--
-- A zone's anchor is its `position` or, without one, the centre of its bounds. The options `origin` and `rotation` move the anchor and turn the zone
-- about it. A zone with `attach` needs `origin` (`origin_required`), and its `offset` is for the script to add. `grace` widens a zone by up to 2,000,
-- with rounded corners. Bad options fail with `invalid_options`, `invalid_grace`, `invalid_origin` or `invalid_rotation`.

---@class Open77.zones
Open77.zones = {}

---@class Zone
---@field shape? "cylinder"|"circle"|"sphere"|"box"|"poly"|"polygon"|"combo"|"combination"|"multi"
---@field position? Position
---@field radius? number
---@field maxHeight? number
---@field size? Position
---@field rotation? number
---@field points? { x: number, y: number }[]
---@field minZ? number
---@field maxZ? number
---@field zones? Zone[]
---@field attach? ZoneAttachment
---@field [string] any

---@class ZoneAttachment
---@field entity? integer|string
---@field player? PlayerId
---@field offset? Position
---@field followHeading? boolean

---@class ZoneOptions
---@field grace? number
---@field origin? Position
---@field rotation? number

---@class ZonePlayerOptions
---@field grace? number
---@field origin? Position
---@field rotation? number
---@field bucket? integer|false
---@field maxAgeMs? number
---@field limit? integer

---Whether a point is inside. Also fails with `invalid_point`.
---@param zone Zone
---@param point Position
---@param options? ZoneOptions
---@return boolean? inside
---@return string? reason
function Open77.zones.contains(zone, point, options) end

---Whether a player is inside, and in the routing bucket `bucket` if that is given. Where that cannot be known it gives nil and
---`invalid_player_id`, `player_not_found` or, for a player without a body, `position_unknown`. Positions are always current, so all pass `maxAgeMs`.
---@param id PlayerId
---@param zone Zone
---@param options? ZonePlayerOptions
---@return boolean? inside
---@return string? reason
function Open77.zones.containsPlayer(id, zone, options) end

---The players inside, as `Open77.players.nearby` gives them, the nearest to the anchor first. Without `bucket` it looks in all.
---Also fails with `invalid_bucket`, `invalid_max_age` or `invalid_limit`.
---@param zone Zone
---@param options? ZonePlayerOptions
---@return Neighbour[]? players
---@return string? reason
function Open77.zones.playersIn(zone, options) end

---Checks a zone, and gives a copy with its defaults filled in and its `bounds`. The copy is a plain table, and a zone like any other.
---@param zone Zone
---@return Zone? checked
---@return string? reason
function Open77.zones.normalize(zone) end

---An upright cylinder around a zone. `minZ` or `maxZ` is nil where the zone has no floor or ceiling.
---@param zone Zone
---@return { x: number, y: number, z: number, radius: number, minZ?: number, maxZ?: number }? bounds
---@return string? reason
function Open77.zones.bounds(zone) end

Open77.events.on = AddEventHandler
Open77.events.off = RemoveEventHandler
Open77.events.emit = TriggerEvent
Open77.events.emitLocal = TriggerLocalEvent
Open77.events.cancel = CancelEvent
Open77.events.wasCanceled = WasEventCanceled
Open77.net.on = RegisterNetEvent
RegisterServerEvent = RegisterNetEvent
Open77.net.emitClient = TriggerClientEvent
Open77.net.emitLatent = TriggerLatentClientEvent
Open77.events.emitCancellable = TriggerCancellableEvent
Open77.callbacks.register = Open77.net.register
Open77.callbacks.unregister = Open77.net.unregister
Open77.callbacks.callClient = Open77.net.callClient
Open77.callbacks.callClientAwait = Open77.net.callClientAwait
Citizen.CreateThread = CreateThread
Citizen.Wait = Wait
Citizen.SetTimeout = SetTimeout
Citizen.ClearTimeout = ClearTimeout
Citizen.SetTick = SetTick
Citizen.ClearTick = ClearTick
GetUnixTime = Open77.time.unix
GetUtcTimestamp = Open77.time.utc
Open77.runtime.commands = GetRegisteredCommands
Open77.runtime.executeCommand = ExecuteCommand
GetPlayers = Open77.players.all
GetPlayerName = Open77.players.name
GetPlayerPosition = Open77.players.position
GetPlayerRead = Open77.players.get
DropPlayer = Open77.players.disconnect
Open77.players.kick = Open77.players.disconnect
GetPlayerIdentifier = Open77.players.identifier
GetPlayerIdentity = Open77.players.identity
GetPlayerEndpoint = Open77.players.endpoint
GetPlayerPing = Open77.players.ping
GetPlayerLocale = Open77.players.locale
GetPlayerLifeState = Open77.players.getLifeState
IsPlayerDead = Open77.players.isDead
RequestPlayerLifeResync = Open77.players.requestLifeResync
SetPlayerFrozen = Open77.players.setFrozen
IsPlayerFrozen = Open77.players.isFrozen
SetPlayerVisible = Open77.players.setVisible
IsPlayerVisible = Open77.players.isVisible
SetPlayerGhosted = Open77.players.setGhosted
IsPlayerGhosted = Open77.players.isGhosted
SpectatePlayer = Open77.players.spectate
GetPlayerSpectateTarget = Open77.players.spectating
GetPlayerSpectators = Open77.players.spectators
GetPlayerHealth = Open77.players.getHealth
HealPlayer = Open77.players.heal
SetPlayerArmor = Open77.players.setArmor
SetPlayerGodMode = Open77.players.setGodMode
SetPlayerDownedDamageable = Open77.players.setDownedDamageable
GetPlayerStats = Open77.stats.get
Open77.players.getStats = Open77.stats.get
Open77.stats.health = Open77.stats.getHealth
Open77.stats.stamina = Open77.stats.getStamina
Open77.stats.setHealth = Open77.players.setHealth
SetPlayerHealth = Open77.players.setHealth
Open77.stats.setStamina = Open77.players.setStamina
SetPlayerStamina = Open77.players.setStamina
Open77.stats.setHealthMax = Open77.players.setMaxHealth
SetPlayerMaxHealth = Open77.players.setMaxHealth
Open77.stats.setStaminaMax = Open77.players.setMaxStamina
SetPlayerMaxStamina = Open77.players.setMaxStamina
Open77.stats.restoreHealth = Open77.players.restoreHealth
RestorePlayerHealth = Open77.players.restoreHealth
Open77.stats.restoreStamina = Open77.players.restoreStamina
RestorePlayerStamina = Open77.players.restoreStamina
Open77.stats.setHealthRegenRate = Open77.players.setRegen
SetPlayerRegen = Open77.players.setRegen
Open77.stats.setStaminaRegenRate = Open77.players.setStaminaRegen
SetPlayerStaminaRegen = Open77.players.setStaminaRegen
Open77.stats.setHealthRegenEnabled = Open77.players.setRegenEnabled
SetPlayerRegenEnabled = Open77.players.setRegenEnabled
Open77.stats.setStaminaRegenEnabled = Open77.players.setStaminaRegenEnabled
SetPlayerStaminaRegenEnabled = Open77.players.setStaminaRegenEnabled
GetPlayersPositions = Open77.players.positions
GetPlayersNearby = Open77.players.nearby
GetPlayerDistance = Open77.players.distance
GetPlayersInBucket = Open77.players.inBucket
IsPlayerInScope = Open77.players.isInScope
GetPlayersInScope = Open77.players.inScope
GetPlayerObservers = Open77.players.observers
GetPlayerRoutingBucket = Open77.routingBuckets.getPlayer
SetPlayerRoutingBucket = Open77.routingBuckets.setPlayer
GetEntityRoutingBucket = Open77.routingBuckets.getEntity
SetEntityRoutingBucket = Open77.routingBuckets.setEntity
SetRoutingBucketEntityLockdownMode = Open77.routingBuckets.setLockdownMode
SetRoutingBucketPopulationEnabled = Open77.routingBuckets.setPopulationEnabled
FadePlayerScreen = Open77.players.fade
GetPlayerHoloCallEyes = Open77.players.getHoloCallEyes
SetPlayerModel = Open77.players.setModel
ResetPlayerModel = Open77.players.resetModel
GetPlayerModel = Open77.players.getModel
IsPlayerModelReady = Open77.players.isModelReady
BanPlayer = Open77.players.ban
IsPlayerAceAllowed = Open77.acl.isAllowed
GetCurrentResourceName = Open77.resource.name
GetCurrentResourceGeneration = Open77.resource.generation
GetResourceState = Open77.resource.state
GetResourceMetadata = Open77.resource.metadata
joaat = GetHashKey
StartResource = Open77.resource.start
StopResource = Open77.resource.stop
Citizen.Trace = Open77.log.debug
warn = Open77.log.warn
GetResourceKvp = Open77.kvp.get
SetResourceKvp = Open77.kvp.set
DeleteResourceKvp = Open77.kvp.delete
Open77.convars.get = GetConvar
Open77.convars.getInt = GetConvarInt
Open77.convars.getBool = GetConvarBool
Open77.convars.set = SetConvar
RemoveStateBagChangeHandler = Open77.state.offChange
Open77.database = MySQL
MySQL.prepare = MySQL.query
MySQL.rawExecute = MySQL.update
PerformHttpRequest = Open77.http.request
vec2 = vector2
vec3 = vector3
vec4 = vector4

-- The keys of open77.lua.
---@type fun(value: string|string[]|boolean)
resource = nil
---@type fun(value: string|string[]|boolean)
version = nil
---@type fun(value: string|string[]|boolean)
open77_version = nil
---@type fun(value: string|string[]|boolean)
auto_start = nil
---@type fun(value: string|string[]|boolean)
reload_policy = nil
---@type fun(value: string|string[]|boolean)
dependency = nil
---@type fun(value: string|string[]|boolean)
dependencies = nil
---@type fun(value: string|string[]|boolean)
permission = nil
---@type fun(value: string|string[]|boolean)
permissions = nil
---@type fun(value: string|string[]|boolean)
shared_script = nil
---@type fun(value: string|string[]|boolean)
shared_scripts = nil
---@type fun(value: string|string[]|boolean)
server_script = nil
---@type fun(value: string|string[]|boolean)
server_scripts = nil
---@type fun(value: string|string[]|boolean)
client_script = nil
---@type fun(value: string|string[]|boolean)
client_scripts = nil
---@type fun(value: string|string[]|boolean)
server_export = nil
---@type fun(value: string|string[]|boolean)
server_exports = nil
---@type fun(value: string|string[]|boolean)
export = nil
---@type fun(value: string|string[]|boolean)
file = nil
---@type fun(value: string|string[]|boolean)
files = nil
---@type fun(value: string|string[]|boolean)
web_file = nil
---@type fun(value: string|string[]|boolean)
web_files = nil
---@type fun(value: string|string[]|boolean)
web_ui_page = nil
---@type fun(value: string|string[]|boolean)
ui_page = nil
---@type fun(value: string|string[]|boolean)
web_ui_auto_create = nil
---@type fun(value: string|string[]|boolean)
loadscreen = nil
---@type fun(value: string|string[]|boolean)
pause_menu_logo = nil
---@type fun(value: string|string[]|boolean)
preload_mod = nil
---@type fun(value: string|string[]|boolean)
preload_mods = nil
---@type fun(value: string|string[]|boolean)
controller_command = nil
---@type fun(value: string|string[]|boolean)
controller_commands = nil
---@type fun(value: string|string[]|boolean)
namespace = nil
---@type fun(value: string|string[]|boolean)
stand_in = nil
---@type fun(value: string|string[]|boolean)
fx_version = nil
---@type fun(value: string|string[]|boolean)
game = nil
---@type fun(value: string|string[]|boolean)
games = nil
---@type fun(value: string|string[]|boolean)
lua54 = nil
---@type fun(value: string|string[]|boolean)
use_experimental_fxv2_oal = nil
---@type fun(value: string|string[]|boolean)
author = nil
---@type fun(value: string|string[]|boolean)
description = nil
---@type fun(value: string|string[]|boolean)
provide = nil
---@type fun(value: string|string[]|boolean)
provides = nil
---@type fun(value: string|string[]|boolean)
escrow = nil
---@type fun(value: string|string[]|boolean)
escrow_ignore = nil
---@type fun(value: string|string[]|boolean)
license = nil
---@type fun(value: string|string[]|boolean)
repository = nil
