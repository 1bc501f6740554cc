---@meta
-- # Tunables and convars

Open77.tunables = {}
Open77.convars = {}

---@class Tunable
---@field value Stored
---@field type? "number"|"integer"|"boolean"|"string"|"enum"
---@field min? number
---@field max? number
---@field step? number
---@field choices? (string|number)[]
---@field apply? "live"|"next_round"|"next_match"
---@field description? string
---@field label? string
---@field unit? string
---@field group? string
---@field order? number

---Declares up to 128 settings that operators can change, and gives a table that always shows their values. What was set is stored. A bad declaration
---raises an error, and so does reading a key that is not declared.
---@param tunables table<string, Tunable>
---@return table<string, any>
function Open77.tunables.declare(tunables) end

---The value in effect. Fails with `unknown_tunable`.
---@param key string
---@return any
---@return string? reason
function Open77.tunables.get(key) end

---Changes one, and sends this resource `onTunableChanged(key, value, pending)`. Unless it applies `live`, it is pending until `promote`.
---@param key string
---@param value Stored
---@return boolean ok
---@return string message
---@return boolean pending
function Open77.tunables.set(key, value) end

---A copy of all the values.
---@return table<string, any>
function Open77.tunables.capture() end

---Those that are pending.
---@return table<string, any>
function Open77.tunables.pending() end

---Puts them into effect.
---@return string[] keys
function Open77.tunables.promote() end

---A value by a name in any letter case: from `SetConvar`, the setting `convars`, or this resource's tunables.
---@param name string
---@param default? string
---@return string
function GetConvar(name, default) end

---The same as a whole number.
---@param name string
---@param default? integer
---@return integer
function GetConvarInt(name, default) end

---The same from `true`, `1`, `yes`, `on` and their opposites.
---@param name string
---@param default? boolean
---@return boolean
function GetConvarBool(name, default) end

---Sets one for all resources, until the server stops. A name is up to 128 letters, digits and `_.:-`. Fails with `invalid_convar_name`,
---`invalid_convar_value`, `convar_value_too_long` beyond 8 KiB or, at 4,096 names, `convar_limit`.
---@param name string
---@param value Stored
---@return boolean ok
---@return string? reason
function SetConvar(name, value) end
