---@meta
-- # Exports
-- Arguments and results are copied as those of events are. A call reaches the provider's current generation, which runs with its own
-- permissions and no `source`. It fails with `resource_preparing`, `invalid_export_name`, `export_resource_unavailable`, `export_not_found`,
-- `export_arguments_not_serializable` or `export_results_not_serializable`.

Open77.exports = {}

---`exports(name, fn)` offers a function to other resources, in place of any of that name: up to 256, named in up to 64 bytes. It fails with
---`invalid_export_name`, `export_function_required`, `export_registration_limit` or `resource_stopping`.
---Assigning to a field of `exports` raises an error. `exports.resource:name(...)` is `Open77.exports.callSync`.
---@class Exports
---@overload fun(name: string, fn: function): true?, string?
---@field [string] table<string, function>
exports = {}

---Runs an export as a task, which may wait. Also fails with `export_request_limit` or `export_target_busy`, at 256 open calls for either side or 4,096
---in all. The promise is rejected with the provider's error, `export_resource_stopped` or, after 30 s, `export_timeout`. A timeout, or the caller's end,
---cancels the task.
---@param resource string
---@param name string
---@param ... any
---@return Promise?
---@return string? reason
function Open77.exports.call(resource, name, ...) end

---Runs an export at once. A failure is raised as `export RESOURCE:NAME reason`, also for `export_yielded`, `export_raised`, `export_budget_exhausted`
---and, beyond 8 nested calls, `export_recursion_limit`.
---@param resource string
---@param name string
---@param ... any
---@return any ...
function Open77.exports.callSync(resource, name, ...) end

---In an export, the resource that called it.
---@return string?
function GetInvokingResource() end

---In an export, that resource's generation.
---@return integer?
function GetInvokingResourceGeneration() end
