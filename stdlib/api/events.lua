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
