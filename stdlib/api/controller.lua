---@meta
-- # The controller
-- See [the controller link](controller.md). An event is at most 256 KiB of JSON.

Open77.controller = {}

---Takes a type of command. The handler gives the reply's data, or `nil, code, detail`, within 10 s.
---@param type string
---@param handler fun(command: table): (table?, string?, string?)
---@return boolean ok
---@return string? reason
function Open77.controller.register(type, handler) end

---Adds an event to the durable log. Fails with `invalid_event_name`, `reserved_event`, `event_payload_not_serializable`, `event_payload_too_large` or
---`event_log_full`.
---@param type string
---@param fields? table
---@return boolean ok
---@return string? reason
function Open77.controller.emit(type, fields) end

---Sets, or with nil clears, the fields that all of this resource's events and replies carry, and `server_exited` too. They outlast a reload.
---@param fields? table
---@return boolean ok
---@return string? reason
function Open77.controller.setContext(fields) end

---Sets, or with nil clears, the events that the host emits if this resource stops or fails, or at the next start after a crash. Each has a `type`.
---@param events? table[]
---@return boolean ok
---@return string? reason
function Open77.controller.setWill(events) end

---The name of this host's event log.
---@return string
function Open77.controller.allocationId() end
