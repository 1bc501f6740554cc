---@meta
-- # Resources and saved state

Open77.resource = {}
Open77.runtime = {}
Open77.state = {}

---This resource's name.
---@return string
function Open77.resource.name() end

---How many times a resource has been loaded, or 0 if it is not running. By default this one.
---@param name? string
---@return integer
function Open77.resource.generation(name) end

---Where a resource stands.
---@param name string
---@return "discovered"|"starting"|"running"|"stopping"|"stopped"|"failed"|"blocked"|"missing"
function Open77.resource.state(name) end

---All resources, by name.
---@return { name: string, version: string, state: string, generation: integer, memoryBytes: integer, error?: string }[]
function Open77.resource.list() end

---A manifest's value for a key, or a table of all. `index` counts from 0. Fails with `unknown_resource` or `unknown_metadata_key`.
---@param name string
---@param key? string
---@param index? integer
---@return any
---@return string? reason
function Open77.resource.metadata(name, key, index) end

---How many resources there are.
---@return integer
function GetNumResources() end

---A resource's name by its place in the list, from 0.
---@param index integer
---@return string?
function GetResourceByFindIndex(index) end

---Keeps a copy of one value, of up to 64 KiB, for the next generation. A stop or restart clears it.
---Fails with `unserialisable_state`, `state_too_large` or, in `onResourceStop`, `resource_stopping`.
---@param value any
---@return boolean ok
---@return string? reason
function Open77.state.save(value) end

---A copy of what was saved.
---@return any
function Open77.state.load() end

---Forgets what was saved.
---@return boolean ok
function Open77.state.clear() end

---Always true: this is the server.
---@return true
function IsDuplicityVersion() end

---The version of the language.
---@return string
function Open77.runtime.luaVersion() end

---Open77's hash of a name: its CRC-32, with its length above that.
---@param name string
---@return integer
function GetHashKey(name) end

---Whether the server is shutting down, and dropping everyone for that reason.
---@return boolean
function Open77.runtime.isStopping() end

---Starts a resource on the next tick. Fails with `unknown_resource` or `command_queue_full`.
---@param name string
---@return boolean ok
---@return string? reason
function Open77.resource.start(name) end

---Stops one in the same way.
---@param name string
---@return boolean ok
---@return string? reason
function Open77.resource.stop(name) end

---Restarts one in the same way.
---@param name string
---@return boolean ok
---@return string? reason
function Open77.resource.restart(name) end
