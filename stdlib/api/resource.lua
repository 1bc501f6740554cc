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

---A manifest as `{name, version, open77Version, autoStart, reloadPolicy, dependencies, permissions, sharedScripts,
---serverScripts, clientScripts, preloadMods, clientFiles}`, or the value for one key. The key may also be spelt as in the
---manifest, such as `auto_start` or `author`. `index` picks from a list, and counts from 0.
---Fails with `invalid_resource_name`, `unknown_resource` or `unknown_metadata_key`.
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
---Fails with `unserialisable_state` or `state_too_large`.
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

---Open77's hash of a name: its CRC-32, with its length above that. Fails with `invalid_argument`.
---@param name string
---@return integer?
---@return string? reason
function GetHashKey(name) end

---Whether a player is on or, for another kind, whether `get` of that kind's namespace finds the id. Without the
---namespace nothing exists. Fails with `kind_required`, `unknown_entity_kind`, `id_required` or `invalid_entity_id`.
---@param kind "player"|"vehicle"|"npc"|"prop"|"loot"|"effect"|"elevator"
---@param id integer|string
---@return boolean
---@return string? reason
function DoesEntityExist(kind, id) end

---Whether the server is shutting down, and dropping everyone for that reason.
---@return boolean
function Open77.runtime.isStopping() end

---Starts a resource on the next tick. Fails with `invalid_resource_name`, `unknown_resource` or `command_queue_full`.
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

---@class RestartStatus
---@field scheduled boolean
---@field secondsRemaining integer
---@field reason? string

---Schedules a [restart of the server](operating.md#scheduled-restarts) in 5 to 604,800 s, in place of any other.
---Players are told, and resources get `open77:admin:scheduledRestart(seconds, reason)`: at once, then 30, 15, 10, 5, 2
---and 1 minutes before, and 30 and 10 seconds before. Any shutdown begins with `open77:admin:serverShuttingDown(why)`,
---where `why` is `restart` or `shutdown`. Fails with `invalid_delay`, `invalid_reason` (over 200 bytes, or not one
---line) or, in a host that cannot restart, `restart_control_unavailable`.
---@param seconds integer
---@param reason? string
---@return RestartStatus?
---@return string? reason
function Open77.runtime.scheduleRestart(seconds, reason) end

---Calls off a scheduled restart. Players are told, and resources get `open77:admin:restartCancelled`.
---@return RestartStatus?
---@return string? reason
function Open77.runtime.cancelRestart() end

---Whether a restart is scheduled, and how soon.
---@return RestartStatus?
---@return string? reason
function Open77.runtime.restartStatus() end
