---@meta
-- # Events
-- Arguments are copied: nil, booleans, finite numbers, strings, vectors, and tables of those with string or integer keys.
-- A vector stays one in another resource, and is a plain object for a client. Other metatables are dropped.
-- A send fails with `invalid_event_name`, `reserved_event`, `event_argument_limit`, `event_payload_not_serializable`
-- or `event_queue_limit`.

Open77.events = {}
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
function RegisterNetEvent(name, handler) end

---Sends an event to a player, or with -1 to all. Also fails with `invalid_target`, `event_payload_too_large`,
---`reserved_callback_event` or `reserved_latent_event`.
---@param name string
---@param target PlayerId
---@param ... any
---@return boolean ok
---@return string? reason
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

Open77.callbacks = {}

---Answers a callback from clients with the handler's results, or its error. A handler has 120 s.
---Fails with `invalid_callback_name`, `callback_function_required`, `resource_stopping` or, at 256,
---`callback_registration_limit`.
---@param name string
---@param handler fun(source: integer, ...: any): ...
---@return true? ok
---@return string? reason
function Open77.net.register(name, handler) end

---Stops answering one. Fails with `invalid_callback_name` or `callback_not_found`.
---@param name string
---@return boolean ok
---@return string? reason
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
function Open77.net.callClient(id, name, ...) end

---The same, and waits for the answer.
---@param id PlayerId
---@param name string|CallbackOptions
---@param ... any
---@return any ...
function Open77.net.callClientAwait(id, name, ...) end
