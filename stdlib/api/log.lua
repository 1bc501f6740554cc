---@meta
-- # Log and JSON
-- `print` logs at the level `INF`, and `warn` at `WRN`. The log joins a call's arguments with tabs. It removes colour
-- and cursor codes, and spells out other control characters.

Open77.log = {}
json = {}

---Logs at the level `DBG`.
---@param ... any
function Open77.log.debug(...) end

---Logs at the level `INF`.
---@param ... any
function Open77.log.info(...) end

---Logs at the level `WRN`.
---@param ... any
function Open77.log.warn(...) end

---Logs at the level `ERR`.
---@param ... any
function Open77.log.error(...) end

---Returns a value as JSON text. A table whose keys are all positive integers becomes an array, with null in its holes.
---But if its highest key is over 16 and more than half of the array would be holes, it becomes an object, as any other
---table does. An empty table becomes `{}`, unless it has been a list or was decoded from `[]`.
---@param value any
---@return string?
---@return string? reason
function json.encode(value) end

---Stands for null in a table that you send, encode or pass to a query.
---@type any
json.null = nil

---Returns an empty table that is encoded as `[]`.
---@return any[]
function json.array() end

---Returns the value of JSON text, and keeps every digit of an integer. A null reads as nil, but its table remembers it,
---so that `json.encode` writes the null again. Fails with `invalid_json`, and the third result then says what is wrong.
---@param text string
---@return any
---@return string? reason
---@return string? detail
function json.decode(text) end

---Returns the value of up to 1 MiB of JSON as people save it, which may have a BOM, comments and trailing commas. It
---refuses an object that has the same key twice.
---@param text string
---@return any
---@return string? reason
function json.decodeJsonc(text) end
