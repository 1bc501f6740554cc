---@meta
-- # Stored values
-- Each resource has a key-value store of its own, which [lasts across restarts](storage.md#the-store). By default it
-- holds up to 250,000 keys (`limits.kvpKeys`) and 64 MiB in all (`limits.kvpMiB`). A key may have up to 256 bytes, and
-- a value up to 64 KiB. What a task writes between two waits is stored whole or not at all.
--
-- A write fails with `invalid_key`, `nil_value`, `unsupported_value_type`, `invalid_number`, `value_too_large`,
-- `entry_quota_exceeded` or `byte_quota_exceeded`. While the disk refuses writes, every change fails with
-- `storage_write_failed`, and that includes removals.

Open77.kvp = {}

---@alias Stored string|number|boolean

---Returns a key's value, or `default` if it has none. An integer comes back as an integer, and a float as a float.
---@param key string
---@param default? any
---@return any
function Open77.kvp.get(key, default) end

---Stores a value under a key.
---@param key string
---@param value Stored
---@return boolean ok
---@return string? reason
function Open77.kvp.set(key, value) end

---Returns whether a key has a value.
---@param key string
---@return boolean
function Open77.kvp.has(key) end

---Removes a key.
---@param key string
---@return boolean found
---@return string? reason
function Open77.kvp.delete(key) end

---Returns the keys that start with `prefix`, in sorted order. A `limit` under 1 fails with `invalid_limit`.
---@param prefix? string
---@param limit? integer
---@return string[]?
---@return string? reason
function Open77.kvp.keys(prefix, limit) end

---Returns the same keys as `keys` does, each with its value. The list counts towards `limits.memoryMiB`, so read a
---nearly full store one prefix at a time.
---@param prefix? string
---@param limit? integer
---@return { key: string, value: Stored, type: "string"|"integer"|"number"|"boolean" }[]?
---@return string? reason
function Open77.kvp.find(prefix, limit) end

---Removes the keys that start with `prefix`, or all keys, and returns how many it removed.
---@param prefix? string
---@return integer? count
---@return string? reason
function Open77.kvp.clear(prefix) end

---Adds `delta` (default 1) to a stored number, and returns the sum. A key without a value counts as 0. Also fails with
---`value_not_numeric`, `delta_not_numeric`, `integer_overflow` or `number_overflow`.
---@param key string
---@param delta? number
---@return number?
---@return string? reason
function Open77.kvp.increment(key, delta) end

---Stores a value only if the key has no value yet.
---@param key string
---@param value Stored
---@return boolean ok
---@return string? reason
function Open77.kvp.setIfAbsent(key, value) end

---Stores `value` only if the key's current value equals `expected`, as `==` compares them. If `expected` is nil, the
---key must have no value. If `value` is nil, the key is removed.
---@param key string
---@param expected Stored?
---@param value Stored?
---@return boolean ok
---@return string? reason
function Open77.kvp.compareAndSet(key, expected, value) end

---@class StoreUsage
---@field resource string
---@field entries integer
---@field bytes integer
---@field maximumEntries integer
---@field maximumBytes integer
---@field maximumKeyBytes integer
---@field maximumValueBytes integer

---Returns how much of its store this resource uses, and the limits.
---@return StoreUsage
function Open77.kvp.stats() end
