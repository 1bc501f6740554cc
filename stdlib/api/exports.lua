---@meta
-- # Exports
-- An export is a function that one resource, the provider, offers to other resources. Arguments and results are copied,
-- like the arguments of an event. A call reaches the provider's current [generation](resources.md#hot-reload). The
-- export runs with the provider's permissions, and has no `source`.
--
-- A call fails with `resource_preparing`, `invalid_export_name`, `export_resource_unavailable`, `export_not_found`,
-- `export_arguments_not_serializable` or `export_results_not_serializable`.

Open77.exports = {}

---`exports(name, fn)` offers a function to other resources, and replaces any earlier export of that name. A resource
---may have 256 exports, with names of up to 64 bytes. Fails with `invalid_export_name`, `export_function_required`,
---`export_registration_limit` or `resource_stopping`.
---
---`exports.resource:name(...)` calls another resource's export, as `Open77.exports.callSync` does. Assigning to a field
---of `exports` raises an error.
---@class Exports
---@overload fun(name: string, fn: function): true?, string?
---@field [string] table<string, function>
exports = {}

---Runs an export as a task, which may wait, and returns a promise of its results. The promise is rejected with the
---provider's error, with `export_resource_stopped`, or with `export_timeout` after 30 s. The task is cancelled if it
---times out, or if the calling resource ends. The caller and the provider may each have 256 open calls, and the host
---4,096. Beyond that, the call fails with `export_request_limit` or `export_target_busy`.
---@param resource string
---@param name string
---@param ... any
---@return Promise?
---@return string? reason
function Open77.exports.call(resource, name, ...) end

---Runs an export at once, and returns its results. A failure raises the error `export RESOURCE:NAME reason`. Besides
---the usual reasons, that may be `export_yielded`, `export_raised`, `export_budget_exhausted` or
---`export_recursion_limit` (over 8 nested calls).
---@param resource string
---@param name string
---@param ... any
---@return any ...
function Open77.exports.callSync(resource, name, ...) end

---Inside an export, returns the name of the calling resource.
---@return string?
function GetInvokingResource() end

---Inside an export, returns the generation of the calling resource.
---@return integer?
function GetInvokingResourceGeneration() end
