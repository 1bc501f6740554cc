---@meta
-- # Promises

promise = {}

---@class Promise
local Promise = {}

---Makes a pending promise.
---@return Promise
function promise.new() end

---Waits for the values, or gives `nil, reason`. Where a task cannot wait, the reason is `await_requires_scheduler_coroutine`.
---@return any ...
function Promise:await() end

---The same as `Promise:await`. Given anything but a promise, it fails with `invalid_promise`.
---@param pending Promise
---@return any ...
function Citizen.Await(pending) end

---Settles it with values. A second time fails with `promise_already_settled`, and a promise that is not
---from `promise.new` with `promise_not_local`.
---@param ... any
---@return boolean ok
---@return string? reason
function Promise:resolve(...) end

---Settles it with a reason, by default `promise_rejected`. It fails as `resolve` does.
---@param reason? string
---@return boolean ok
---@return string? reason
function Promise:reject(reason) end

---Where it stands.
---@return "pending"|"resolved"|"rejected"|"cancelled"
function Promise:status() end

---Starts a thread that calls one of two functions once it has settled. Values of the shape `nil, reason` count as
---a rejection. `ClearTimeout` drops the thread. Fails with `invalid_promise_handler` or `task_limit_or_stopping`.
---@param resolved? function
---@param rejected? fun(reason: string)
---@return integer? id
---@return string? reason
function Promise:next(resolved, rejected) end
