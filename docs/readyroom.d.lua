---@meta
-- The Readyroom API, for editors. It is generated; do not edit it.

-- # The gate
-- See [the gate](gate.md). A player id is a number or a numeric string, here and everywhere.

---@alias PlayerId integer|string

Open77 = {}
Citizen = {}
Open77.ready = {}

---Gives every later joiner a hold in this resource's name. A second call replaces the first.
---`timeoutMs` defaults to 30,000 and is capped at 600,000. Fails with `invalid_timeout`.
---@param options? { timeoutMs?: number, livenessIntervalMs?: number, reason?: string }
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

-- # Chat and commands

Open77.chat = {}

---@alias ChatMessage string|{ text: string, author?: string, type?: "player"|"system", color?: integer[] }

---Shows a line to a player, with -1 to all, or with 0 at the console that typed the command.
---Fails with `invalid_chat_target` or `invalid_chat_message`.
---@param target PlayerId
---@param message ChatMessage
---@return boolean ok
---@return string? reason
function Open77.chat.send(target, message) end

---Shows a line to everyone.
---@param message ChatMessage
---@return boolean ok
---@return string? reason
function Open77.chat.broadcast(message) end

---Sends `chat:clear` to a player, or with -1 to all.
---@param target PlayerId
---@return boolean ok
---@return string? reason
function Open77.chat.clear(target) end

---Registers a handler of `chat:message`.
---@param handler fun(id: string, name: string, text: string)
---@return integer id
function Open77.chat.onMessage(handler) end

---Adds a command for chat and the console, where `source` is 0. Names ignore letter case, and a repeat raises an error.
---A restricted one is for the console and for players who have the right `command.NAME`.
---@param name string
---@param handler fun(source: integer, args: string[], raw: string)
---@param restricted? boolean
---@return true
function RegisterCommand(name, handler, restricted) end

---Lists the commands of all resources.
---@return { name: string, resource: string, restricted: boolean }[]
function GetRegisteredCommands() end

-- # Events
-- Arguments are copied: nil, booleans, finite numbers, strings, and tables of those with string or integer keys.
-- A send fails with `invalid_event_name`, `reserved_event`, `event_argument_limit`, `event_payload_not_serializable`,
-- `event_payload_too_large` or `event_queue_limit`.

Open77.events = {}
Open77.net = {}

---The id of the player whose event or command is running. It stays right after a `Wait`.
---@type integer
source = nil

---Registers a handler. It runs as a task, and may wait.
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
---@param name string
---@param handler? function
---@return integer|true|nil id
---@return string? reason
---
---Needs the permission `network.events`.
function RegisterNetEvent(name, handler) end

---Sends an event to a player, or with -1 to all. Also fails with `invalid_target`.
---@param name string
---@param target PlayerId
---@param ... any
---@return boolean ok
---@return string? reason
---
---Needs the permission `network.events`.
function TriggerClientEvent(name, target, ...) end

-- # Log and JSON
-- `print` logs at `INF`, and `warn` at `WRN`. Arguments are joined by tabs, colour codes are removed and control characters spelled out.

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
---@type userdata
json.null = nil

---An empty table that is written as `[]`.
---@return any[]
function json.array() end

---Reads JSON, keeping every digit of an integer. A null reads as nil, and is written again by `json.encode`.
---@param text string
---@return any
---@return string? reason
function json.decode(text) end

-- # Players
-- What reads a player gives nil for an unknown id. What places or hurts one fails with `player_not_found`,
-- `player_not_ready`, `player_not_incarnated` or, while the resource loads, `resource_preparing`.

Open77.players = {}

---@class Position
---@field x number
---@field y number
---@field z number

---The ids of everyone, bots too, in rising order.
---@return integer[]
function Open77.players.all() end

---The player's name. It is theirs to choose unless their ticket has one.
---@param id PlayerId
---@return string?
function Open77.players.name(id) end

---Who the player is, from their ticket. A guest's starts with `guest:`.
---@param id PlayerId
---@return string?
function Open77.players.identifier(id) end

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
---@field heading? number

---All of the above at once.
---@param id PlayerId
---@return PlayerSummary?
function Open77.players.get(id) end

---Disconnects a player once the running tasks are done. The first reason wins, cut to 127 bytes.
---Fails with `invalid_player_id` or `player_not_found`.
---@param id PlayerId
---@param reason? string
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.disconnect`.
function Open77.players.disconnect(id, reason) end

---@class LifeState
---@field playerId integer
---@field revision integer
---@field phase "alive"|"dead"
---@field health number
---@field position Position
---@field yaw number
---@field bucket integer
---@field killer integer
---@field cause string
---@field weapon string
---@field graceMs integer

---The player's body, or nil until their client has reported that it is in the world. `health` is a fraction.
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

---Moves a living player. The promise has resolved to `{x, y, z, state = "settled"}`. Fails with `player_not_alive` or `invalid_position`.
---@param id PlayerId
---@param position Position
---@param options? { heading?: number, bucket?: integer }
---@return Promise?
---@return string? reason
---
---Needs the permission `players.teleport`.
function Open77.players.teleport(id, position, options) end

---Kills a living player. Fails with `invalid_state`, or `invalid_argument` for a cause other than
---`unknown`, `firearm`, `melee`, `explosion`, `fall`, `vehicle`, `environment` and `script`.
---@param id PlayerId
---@param options? { killer?: PlayerId, cause?: string, weapon?: string, impulse?: Position }
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.life.kill`.
function Open77.players.kill(id, options) end

---Brings a dead player back where they fell, by default with 0.2 of their health. Fails with `invalid_state`.
---@param id PlayerId
---@param options? { health?: number, graceMs?: integer }
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.life.revive`.
function Open77.players.revive(id, options) end

---Brings a dead player back at a place, by default in bucket 0 with full health. Fails with `invalid_state`.
---@param id PlayerId
---@param options? { position?: Position, heading?: number, bucket?: integer, health?: number, graceMs?: integer }
---@return boolean ok
---@return string? reason
---
---Needs the permission `players.life.respawn`.
function Open77.players.respawn(id, options) end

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

---The same as `Promise:await`.
---@param pending Promise
---@return any ...
function Citizen.Await(pending) end

---Settles it with values. A second time fails with `promise_already_settled`.
---@param ... any
---@return boolean ok
---@return string? reason
function Promise:resolve(...) end

---Settles it with a reason.
---@param reason string
---@return boolean ok
---@return string? reason
function Promise:reject(reason) end

---Where it stands.
---@return "pending"|"resolved"|"rejected"|"cancelled"
function Promise:status() end

---Starts a thread that calls one of two functions once it has settled.
---@param resolved? function
---@param rejected? fun(reason: string)
---@return integer id
function Promise:next(resolved, rejected) end

-- # Resources and saved state

Open77.resource = {}
Open77.runtime = {}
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

---A manifest's value for a key, or a table of all. `index` counts from 0. Fails with `unknown_resource` or `unknown_metadata_key`.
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
---Fails with `unserialisable_state`, `state_too_large` or, in `onResourceStop`, `resource_stopping`.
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

---Open77's hash of a name: its CRC-32, with its length above that.
---@param name string
---@return integer
function GetHashKey(name) end

-- # Threads, timers and time
-- A delay is from 0 to 86,400,000 ms. Under 1 ms it means the next tick.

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

---Cancels a timeout.
---@param id integer?
---@return boolean found
function ClearTimeout(id) end

---Runs a function on each tick on which its last run has ended. Five errors in a row cancel it.
---@param body function
---@return integer id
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

---Seconds since 1970, to the millisecond.
---@return number
function Open77.time.unix() end

---The time of day in ISO 8601.
---@return string
function Open77.time.utc() end

Open77.events.on = AddEventHandler
Open77.events.off = RemoveEventHandler
Open77.events.emit = TriggerEvent
Open77.events.emitLocal = TriggerLocalEvent
Open77.events.cancel = CancelEvent
Open77.events.wasCanceled = WasEventCanceled
Open77.net.on = RegisterNetEvent
RegisterServerEvent = RegisterNetEvent
Open77.net.emitClient = TriggerClientEvent
Citizen.Trace = Open77.log.debug
warn = Open77.log.warn
GetPlayers = Open77.players.all
GetPlayerName = Open77.players.name
GetPlayerIdentifier = Open77.players.identifier
GetPlayerPosition = Open77.players.position
DropPlayer = Open77.players.disconnect
Open77.players.kick = Open77.players.disconnect
GetCurrentResourceName = Open77.resource.name
GetCurrentResourceGeneration = Open77.resource.generation
GetResourceState = Open77.resource.state
GetResourceMetadata = Open77.resource.metadata
joaat = GetHashKey
Citizen.CreateThread = CreateThread
Citizen.Wait = Wait
Citizen.SetTimeout = SetTimeout
Citizen.ClearTimeout = ClearTimeout
Citizen.SetTick = SetTick
Citizen.ClearTick = ClearTick
GetUnixTime = Open77.time.unix
GetUtcTimestamp = Open77.time.utc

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
exports = nil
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
