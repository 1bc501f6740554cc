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

---The same as `Promise:await`.
---@param pending Promise
---@return any ...
function Citizen.Await(pending) end

---Settles it with values. A second time fails with `promise_already_settled`.
---@param ... any
---@return boolean ok
---@return string? reason
function Promise:resolve(...) end

---Settles it with a reason.
---@param reason string
---@return boolean ok
---@return string? reason
function Promise:reject(reason) end

---Where it stands.
---@return "pending"|"resolved"|"rejected"|"cancelled"
function Promise:status() end

---Starts a thread that calls one of two functions once it has settled.
---@param resolved? function
---@param rejected? fun(reason: string)
---@return integer id
function Promise:next(resolved, rejected) end
