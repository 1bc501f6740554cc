---@meta
-- # Stored values
-- Each resource has its own: by default up to 250,000 keys (`limits.kvpKeys`) and 64 MiB in all (`limits.kvpMiB`). A key has up to
-- 256 bytes, and a value 64 KiB. A write fails with `invalid_key`, `nil_value`, `unsupported_value_type`, `invalid_number`,
-- `value_too_large`, `entry_quota_exceeded` or `byte_quota_exceeded`. While the disk refuses writes, every change fails with
-- `storage_write_failed`, removals too. What a task writes between two waits is stored whole or not at all.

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
