---@meta
-- # The controller
-- These functions connect a resource to your backend, through [the controller link](controller.md). An event may have
-- up to 256 KiB of JSON.

Open77.controller = {}

---Registers the handler for one type of command. Within 10 s, the handler must return the reply's data, or
---`nil, code, detail` to refuse the command.
---@param type string
---@param handler fun(command: table): (table?, string?, string?)
---@return boolean ok
---@return string? reason
function Open77.controller.register(type, handler) end

---Adds an event to the durable event log. Fails with `invalid_event_name`, `reserved_event`,
---`event_payload_not_serializable`, `event_payload_too_large` or `event_log_full`.
---@param type string
---@param fields? table
---@return boolean ok
---@return string? reason
function Open77.controller.emit(type, fields) end

---Sets fields that are added to all of this resource's events and replies, and to the host's `server_exited` event. The
---fields outlast a reload. Pass nil to clear them.
---@param fields? table
---@return boolean ok
---@return string? reason
function Open77.controller.setContext(fields) end

---Sets the events that the host emits on this resource's behalf if the resource stops or fails. After a crash, the host
---emits them at its next start. Each event needs a `type`. Pass nil to clear them.
---@param events? table[]
---@return boolean ok
---@return string? reason
function Open77.controller.setWill(events) end

---Returns the id that names this host's event log.
---@return string
function Open77.controller.allocationId() end
