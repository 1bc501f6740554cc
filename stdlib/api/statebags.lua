---@meta
-- # State bags
-- A [state bag](storage.md#state-bags) holds values that all resources can read, and that the host copies to clients. A
-- player's bag reaches only the clients in that player's routing bucket.
--
-- A bag holds up to 64 keys and 16 KiB in all. A key has up to 64 bytes: a letter, and then letters, digits and `_.-`.
-- A value has up to 4 KiB.
--
-- A write needs the permission `state.write`. It fails with `invalid_state_key`, `state_value_too_large`,
-- `state_value_not_serializable`, `bag_key_limit`, `bag_byte_limit`, `player_not_found` or `bag_limit` (8,192 entities
-- have bags). The assignment `bag.key = value` raises such a reason as an error. A kind or an id that names no bag
-- fails with `invalid_state_selector`.

---@class StateBag
---@field [string] any
local StateBag = {}

---@class BagSelector
---@field kind string
---@field id? integer|string

---The server's own bag, whose name is `global`. `Open77.state.global` is the same bag.
---@type StateBag
GlobalState = nil

---@type StateBag
Open77.state.global = nil

---Returns the bag `player:ID` of the player who has this id now. The bag ends when the player leaves, and change
---handlers see each of its keys being deleted.
---@param id PlayerId
---@return StateBag
function Open77.state.player(id) end

---Returns the bag `KIND:ID` of an entity of the game, such as a `vehicle`, `npc` or `prop`.
---@param kind string|BagSelector
---@param id? integer|string
---@return StateBag
function Open77.state.entity(kind, id) end

---Returns a table whose `state` is the player's bag, as in FiveM.
---@param id PlayerId
---@return { state: StateBag, source: PlayerId }
function Player(id) end

---Returns a table whose `state` is an entity's bag, as in FiveM. That is the bag of the vehicle, NPC or prop with this
---id, if such a bag has values. Otherwise it is the bag `entity:ID`.
---@param id integer
---@return { state: StateBag }
function Entity(id) end

---Returns a copy of a key's value, as `bag.key` does.
---@param key string
---@return any
function StateBag:get(key) end

---Sets a key's value, or deletes the key if `value` is nil. If `replicated` is false, no client gets the value.
---@param key string
---@param value any
---@param replicated? boolean
---@return boolean ok
---@return string? reason
function StateBag:set(key, value, replicated) end

---Returns a copy of all keys and values.
---@return table<string, any>
function StateBag:all() end

---Deletes one key, or all keys if `key` is nil. Fails with `unknown_bag` if the bag is empty.
---@param key? string
---@return boolean ok
---@return string? reason
function StateBag:clear(key) end

---Returns a number that grows with each change to the bag.
---@return integer
function StateBag:revision() end

---Returns the bag's kind and its id. The id is a string, and the global bag has no id.
---@return BagSelector
function StateBag:selector() end

---Registers a change handler. On each tick, the handler runs for the values that have changed. `selector` is one bag,
---or a kind of bag such as `player`. A `selector` or a `key` that is nil or `*` matches everything. Also fails with
---`handler_required`.
---@param selector StateBag|BagSelector|string|nil
---@param key string?
---@param handler fun(bag: BagSelector, key: string, value: any, previous: any)
---@return integer? id
---@return string? reason
function Open77.state.onChange(selector, key, handler) end

---Registers a change handler in FiveM's form, which identifies a bag by its name. The name `entity:ID` matches an
---entity of any kind that has this id.
---@param key string?
---@param bag string?
---@param handler fun(bag: string, key: string, value: any, reserved: nil, replicated: true)
---@return integer? id
---@return string? reason
function AddStateBagChangeHandler(key, bag, handler) end

---Removes a change handler, if it is still registered. Fails with `invalid_subscription` if `id` is not a whole number.
---@param id integer
---@return boolean ok
---@return string? reason
function Open77.state.offChange(id) end

---Lets clients [ask to set a key](storage.md#state-bags) in one bag, or in a kind of bag. The validator accepts a
---request by returning `true`. It may return a second result, which is stored in place of the client's value. Also
---fails with `validator_required`.
---@param selector StateBag|BagSelector|string
---@param key string
---@param validator fun(source: integer, value: any): boolean, any
---@return boolean ok
---@return string? reason
function Open77.state.allowRequest(selector, key, validator) end

---Withdraws what this resource has allowed with `allowRequest`.
---@param selector StateBag|BagSelector|string
---@param key string
---@return boolean ok
---@return string? reason
function Open77.state.denyRequest(selector, key) end
