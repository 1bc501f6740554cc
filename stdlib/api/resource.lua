---@meta
-- # Resources and saved state

Open77.resource = {}
Open77.runtime = {}
Open77.state = {}

---Returns this resource's name.
---@return string
function Open77.resource.name() end

---Returns a resource's generation, which counts how many times it has been loaded. The result is 0 if the resource is
---not running. `name` defaults to this resource.
---@param name? string
---@return integer
function Open77.resource.generation(name) end

---Returns the state of a resource.
---@param name string
---@return "discovered"|"starting"|"running"|"stopping"|"stopped"|"failed"|"blocked"|"missing"
function Open77.resource.state(name) end

---Returns all resources, sorted by name.
---@return { name: string, version: string, state: string, generation: integer, memoryBytes: integer, error?: string }[]
function Open77.resource.list() end

---Returns a resource's manifest, or the value of one `key` in it. The whole manifest has the fields `name`, `version`,
---`open77Version`, `autoStart`, `reloadPolicy`, `dependencies`, `permissions`, `sharedScripts`, `serverScripts`,
---`clientScripts`, `preloadMods` and `clientFiles`. A key may also be spelt as in the manifest file, such as
---`auto_start` or `author`. `index` picks one item of a list, counting from 0. Fails with `invalid_resource_name`,
---`unknown_resource` or `unknown_metadata_key`.
---@param name string
---@param key? string
---@param index? integer
---@return any
---@return string? reason
function Open77.resource.metadata(name, key, index) end

---Returns the number of resources.
---@return integer
function GetNumResources() end

---Returns the name of the resource at a place in the list, counting from 0.
---@param index integer
---@return string?
function GetResourceByFindIndex(index) end

---Keeps a copy of one value, of up to 64 KiB, for this resource to load after a [hot reload](resources.md#hot-reload).
---A stop or a restart clears the value. Fails with `unserialisable_state` or `state_too_large`.
---@param value any
---@return boolean ok
---@return string? reason
function Open77.state.save(value) end

---Returns a copy of the saved value.
---@return any
function Open77.state.load() end

---Clears the saved value.
---@return boolean ok
function Open77.state.clear() end

---Returns true, which tells shared code that it runs on the server.
---@return true
function IsDuplicityVersion() end

---Returns the version of the Lua language.
---@return string
function Open77.runtime.luaVersion() end

---Returns Open77's hash of a name. The low 32 bits are the name's CRC-32, and the bits above them are its length. Fails
---with `invalid_argument`.
---@param name string
---@return integer?
---@return string? reason
function GetHashKey(name) end

---Returns whether an entity exists. For the kind `player`, that means a connected player. For another kind, the
---function asks `get` in that kind's namespace, such as `Open77.vehicles`, and returns false if there is no such
---namespace. Fails with `kind_required`, `unknown_entity_kind`, `id_required` or `invalid_entity_id`.
---@param kind "player"|"vehicle"|"npc"|"prop"|"loot"|"effect"|"elevator"
---@param id integer|string
---@return boolean
---@return string? reason
function DoesEntityExist(kind, id) end

---Returns whether the server is shutting down. A disconnect handler can use it to tell why everyone is leaving.
---@return boolean
function Open77.runtime.isStopping() end

---Starts a resource on the next tick. Fails with `invalid_resource_name`, `unknown_resource` or `command_queue_full`.
---@param name string
---@return boolean ok
---@return string? reason
function Open77.resource.start(name) end

---Stops a resource on the next tick. Fails as `start` does.
---@param name string
---@return boolean ok
---@return string? reason
function Open77.resource.stop(name) end

---Restarts a resource on the next tick. Fails as `start` does.
---@param name string
---@return boolean ok
---@return string? reason
function Open77.resource.restart(name) end

---@class RestartStatus
---@field scheduled boolean
---@field secondsRemaining integer
---@field reason? string

---Schedules a [restart of the server](operating.md#scheduled-restarts) in 5 to 604,800 s, and replaces any restart that
---is already scheduled. Fails with `invalid_delay`, `invalid_reason` (over 200 bytes, or more than one line) or, in a
---host that cannot restart, `restart_control_unavailable`.
---
---The host announces the restart at once, then 30, 15, 10, 5, 2 and 1 minutes before it, and then 30 and 10 seconds
---before it. Each time, players are told, and resources get `open77:admin:scheduledRestart(seconds, reason)`. Every
---shutdown begins with the event `open77:admin:serverShuttingDown(why)`, where `why` is `restart` or `shutdown`.
---@param seconds integer
---@param reason? string
---@return RestartStatus?
---@return string? reason
function Open77.runtime.scheduleRestart(seconds, reason) end

---Cancels a scheduled restart. Players are told, and resources get `open77:admin:restartCancelled`.
---@return RestartStatus?
---@return string? reason
function Open77.runtime.cancelRestart() end

---Returns whether a restart is scheduled, and how soon.
---@return RestartStatus?
---@return string? reason
function Open77.runtime.restartStatus() end
