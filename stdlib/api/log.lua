---@meta
-- # Log and JSON
-- `print` logs at `INF`, and `warn` at `WRN`. Arguments are joined by tabs, colour and cursor codes are removed and control characters spelled out.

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
