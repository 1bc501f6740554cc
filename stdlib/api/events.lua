---@meta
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
function RegisterNetEvent(name, handler) end

---Sends an event to a player, or with -1 to all. Also fails with `invalid_target`.
---@param name string
---@param target PlayerId
---@param ... any
---@return boolean ok
---@return string? reason
function TriggerClientEvent(name, target, ...) end

---Sends an event of up to 4 MiB in pieces, at 1,000 bytes to 1 MiB a second. Also fails with `latent_stream_limit`, at 16 at once.
---@param name string
---@param target PlayerId
---@param bytesPerSecond number
---@param ... any
---@return integer? stream
---@return string? reason
function TriggerLatentClientEvent(name, target, bytesPerSecond, ...) end

---@class Verdict
local Verdict = {}

---Queues an event, as `TriggerEvent` does, whose handlers all run, cannot wait, and may call `CancelEvent`.
---@param name string
---@param ... any
---@return Verdict|false
---@return string? reason
function TriggerCancellableEvent(name, ...) end

---Waits for the handlers, and tells whether one cancelled the event.
---@return boolean
function Verdict:await() end

---The same without waiting.
---@return boolean
function Verdict:canceled() end

---Whether the handlers have run.
---@return "pending"|"settled"
function Verdict:status() end

Open77.callbacks = {}

---Answers a callback from clients with the handler's results, or its error. Fails with `invalid_callback_name` or, at 256,
---`callback_registration_limit`.
---@param name string
---@param handler fun(source: integer, ...: any): ...
---@return boolean ok
---@return string? reason
function Open77.net.register(name, handler) end

---Stops answering one.
---@param name string
---@return boolean found
function Open77.net.unregister(name) end

---Asks a client. The timeout is from 100 to 120,000 ms, by default 10,000. Fails with `invalid_callback_name`, `invalid_callback_timeout`,
---`callback_broadcast_unsupported`, `player_not_found` or, at 256 open, `callback_request_limit`. The promise is rejected with the client's reason,
---`callback_timeout` or, if they leave, `callback_target_stopped`.
---@param id PlayerId
---@param name string|{ name: string, timeout?: number }
---@param ... any
---@return Promise?
---@return string? reason
function Open77.net.callClient(id, name, ...) end

---The same, and waits for the answer.
---@param id PlayerId
---@param name string|{ name: string, timeout?: number }
---@param ... any
---@return any ...
function Open77.net.callClientAwait(id, name, ...) end
