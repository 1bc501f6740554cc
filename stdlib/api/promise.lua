---@meta
-- # Promises
-- A promise stands for a result that arrives later. It is pending until it settles, which it does by being resolved
-- with values or rejected with a reason.

promise = {}

---@class Promise
local Promise = {}

---Returns a pending promise.
---@return Promise
function promise.new() end

---Waits until the promise settles, and returns its values, or `nil, reason` if it was rejected. Where waiting is
---impossible, the reason is `await_requires_scheduler_coroutine`.
---@return any ...
function Promise:await() end

---Does what `Promise:await` does. For anything but a promise, it fails with `invalid_promise`.
---@param pending Promise
---@return any ...
function Citizen.Await(pending) end

---Resolves the promise with values. Fails with `promise_already_settled` if it has already settled, and with
---`promise_not_local` if it did not come from `promise.new`.
---@param ... any
---@return boolean ok
---@return string? reason
function Promise:resolve(...) end

---Rejects the promise with a reason (default `promise_rejected`). Fails as `resolve` does.
---@param reason? string
---@return boolean ok
---@return string? reason
function Promise:reject(reason) end

---Returns the state of the promise.
---@return "pending"|"resolved"|"rejected"|"cancelled"
function Promise:status() end

---Starts a thread that waits for the promise, and then calls `resolved` or `rejected`. Values of the form `nil, reason`
---count as a rejection. Pass the returned id to `ClearTimeout` to drop the thread. Fails with `invalid_promise_handler`
---or `task_limit_or_stopping`.
---@param resolved? function
---@param rejected? fun(reason: string)
---@return integer? id
---@return string? reason
function Promise:next(resolved, rejected) end
