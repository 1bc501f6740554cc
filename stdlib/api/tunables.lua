---@meta
-- # Tunables and convars
-- A tunable is a setting that a resource declares, and that operators can change while the server runs. A convar is a
-- named value that all resources share.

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

---Declares up to 128 tunables, and returns a table that always shows their current values. A value that has been
---changed is stored, so it outlasts a restart. A bad declaration raises an error, and so does reading a key that is not
---declared.
---@param tunables table<string, Tunable>
---@return table<string, any>
function Open77.tunables.declare(tunables) end

---Returns the value of a tunable that is in effect. Fails with `unknown_tunable`.
---@param key string
---@return any
---@return string? reason
function Open77.tunables.get(key) end

---Changes a tunable, and sends `onTunableChanged(key, value, pending)` to this resource. If the tunable's `apply` is
---`live`, the value takes effect at once. Otherwise the value is pending until you call `promote`.
---@param key string
---@param value Stored
---@return boolean ok
---@return string message
---@return boolean pending
function Open77.tunables.set(key, value) end

---Returns a copy of all the values that are in effect.
---@return table<string, any>
function Open77.tunables.capture() end

---Returns the values that are pending.
---@return table<string, any>
function Open77.tunables.pending() end

---Puts the pending values into effect, and returns their keys.
---@return string[] keys
function Open77.tunables.promote() end

---Returns a convar's value, or `default` if there is none. The name may be in any letter case. The value comes from
---`SetConvar`, or else from the setting `convars`, or else from this resource's tunable of that name.
---@param name string
---@param default? string
---@return string
function GetConvar(name, default) end

---Returns a convar as a whole number, or `default` if it is missing or is not a whole number.
---@param name string
---@param default? integer
---@return integer
function GetConvarInt(name, default) end

---Returns true for a convar that is `true`, `1`, `yes` or `on`, and false for `false`, `0`, `no` or `off`. For anything
---else it returns `default`.
---@param name string
---@param default? boolean
---@return boolean
function GetConvarBool(name, default) end

---Sets a convar for all resources, until the server stops. A name has up to 128 letters, digits and `_.:-`. Fails with
---`invalid_convar_name`, `invalid_convar_value`, `convar_value_too_long` (over 8 KiB) or `convar_limit` (4,096 names).
---@param name string
---@param value Stored
---@return boolean ok
---@return string? reason
function SetConvar(name, value) end
