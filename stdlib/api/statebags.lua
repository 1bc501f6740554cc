---@meta
-- # State bags
-- Values that all resources can read, and that clients get a copy of. A player's bag reaches only the clients in that player's routing bucket.
-- A bag has up to 64 keys of 64 bytes (a letter, then letters, digits and `_.-`), values of 4 KiB,
-- and 16 KiB in all. A write needs `state.write`, and fails with `invalid_state_key`, `state_value_too_large`, `state_value_not_serializable`,
-- `bag_key_limit`, `bag_byte_limit`, `player_not_found` or, at 8,192 entities, `bag_limit`. `bag.key = value` raises that as an error.
-- A kind or an id that names no bag fails with `invalid_state_selector`.

---@class StateBag
---@field [string] any
local StateBag = {}

---@class BagSelector
---@field kind string
---@field id? integer|string

---The server's own bag, named `global`. `Open77.state.global` is the same.
---@type StateBag
GlobalState = nil

---@type StateBag
Open77.state.global = nil

---The bag `player:ID` of whoever has the id now. It ends when they leave, and change handlers see each key go.
---@param id PlayerId
---@return StateBag
function Open77.state.player(id) end

---The bag `KIND:ID` of something of the game's, such as a `vehicle`, `npc` or `prop`.
---@param kind string|BagSelector
---@param id? integer|string
---@return StateBag
function Open77.state.entity(kind, id) end

---A player's bag, as FiveM has it.
---@param id PlayerId
---@return { state: StateBag, source: PlayerId }
function Player(id) end

---The same for an entity: the bag of the vehicle, NPC or prop with this id if one has values, and otherwise the bag `entity:ID`.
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

---Deletes one key, or all. Fails with `unknown_bag` if the bag is empty.
---@param key? string
---@return boolean ok
---@return string? reason
function StateBag:clear(key) end

---A number that grows with each change.
---@return integer
function StateBag:revision() end

---The bag's kind and its id, as a string. The global bag has no id.
---@return BagSelector
function StateBag:selector() end

---Runs a handler for what has changed by each tick, in a bag, in a kind of bag such as `player`, or with nil or `*` in any. The key is nil or `*`
---for any too. Also fails with `handler_required`.
---@param selector StateBag|BagSelector|string|nil
---@param key string?
---@param handler fun(bag: BagSelector, key: string, value: any, previous: any)
---@return integer? id
---@return string? reason
function Open77.state.onChange(selector, key, handler) end

---The same, as FiveM has it, with the bag's name. The name `entity:ID` stands for any kind of entity with that id.
---@param key string?
---@param bag string?
---@param handler fun(bag: string, key: string, value: any, reserved: nil, replicated: true)
---@return integer? id
---@return string? reason
function AddStateBagChangeHandler(key, bag, handler) end

---Removes a change handler, if it is still there. Fails with `invalid_subscription` for what is no id.
---@param id integer
---@return boolean ok
---@return string? reason
function Open77.state.offChange(id) end

---Lets clients [ask to set a key](storage.md#state-bags) in a bag or a kind of bag. The validator accepts by returning `true`, and may add a value to
---store in place of the client's. Also fails with `validator_required`.
---@param selector StateBag|BagSelector|string
---@param key string
---@param validator fun(source: integer, value: any): boolean, any
---@return boolean ok
---@return string? reason
function Open77.state.allowRequest(selector, key, validator) end

---Takes back what this resource has allowed.
---@param selector StateBag|BagSelector|string
---@param key string
---@return boolean ok
---@return string? reason
function Open77.state.denyRequest(selector, key) end
