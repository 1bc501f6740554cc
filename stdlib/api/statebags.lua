---@meta
-- # State bags
-- Values that all resources and clients can read. A bag has up to 64 keys of 64 bytes (a letter, then letters, digits and `_.-`), values of 4 KiB,
-- and 16 KiB in all. A write needs `state.write`, and fails with `invalid_state_key`, `state_value_too_large`, `state_value_not_serializable`,
-- `bag_key_limit`, `bag_byte_limit`, `player_not_found` or, at 4,096 entities, `bag_limit`. `bag.key = value` raises that as an error.

---@class StateBag
---@field [string] any
local StateBag = {}

---The server's own bag, named `global`. `Open77.state.global` is the same.
---@type StateBag
GlobalState = nil

---@type StateBag
Open77.state.global = nil

---The bag `player:ID` of whoever has the id now. It ends when they leave.
---@param id PlayerId
---@return StateBag
function Open77.state.player(id) end

---The bag `KIND:ID` of something of the game's.
---@param kind string
---@param id integer
---@return StateBag
function Open77.state.entity(kind, id) end

---A player's bag, as FiveM has it.
---@param id PlayerId
---@return { state: StateBag }
function Player(id) end

---The same for the bag `entity:ID`.
---@param id integer
---@return { state: StateBag }
function Entity(id) end

---A copy of a value, as `bag.key` gives.
---@param key string
---@return any
function StateBag:get(key) end

---Sets or, with nil, deletes one. With `replicated` false, no client gets it.
---@param key string
---@param value any
---@param replicated? boolean
---@return boolean ok
---@return string? reason
function StateBag:set(key, value, replicated) end

---A copy of all.
---@return table<string, any>
function StateBag:all() end

---Deletes all.
---@return boolean ok
---@return string? reason
function StateBag:clear() end

---A number that grows with each change.
---@return integer
function StateBag:revision() end

---The bag's name.
---@return string
function StateBag:selector() end

---Registers an event handler for what has changed by each tick, in a bag, in a kind of bag such as `player`, or in any.
---@param selector StateBag|string|nil
---@param key string?
---@param handler fun(bag: string, key: string, value: any, previous: any)
---@return integer id
function Open77.state.onChange(selector, key, handler) end

---The same, as FiveM has it.
---@param key string?
---@param bag string?
---@param handler fun(bag: string, key: string, value: any, reserved: nil, replicated: true)
---@return integer id
function AddStateBagChangeHandler(key, bag, handler) end
