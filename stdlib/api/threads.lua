---@meta
-- # Threads, timers and time
-- A delay is from 0 to 86,400,000 ms. Under 1 ms it means the next tick.

Open77.time = {}

---Queues a function as a task.
---@param body function
---@return integer id
function CreateThread(body) end

---Suspends the task, also inside `pcall`, a metamethod or a coroutine.
---@param ms? number
function Wait(ms) end

---Runs a function once, after a delay.
---@param ms number
---@param body function
---@return integer id
function SetTimeout(ms, body) end

---Cancels a timeout that has not fired, or drops a thread where it next waits.
---@param id integer?
---@return boolean found
function ClearTimeout(id) end

---Runs a function on each tick on which its last run has ended. Five errors in a row cancel it.
---Fails with `invalid_tick_function` or `task_limit_or_stopping`.
---@param body function
---@return integer? id
---@return string? reason
function SetTick(body) end

---Cancels a tick.
---@param id integer?
---@return boolean found
function ClearTick(id) end

---Milliseconds since the server started. It stands still while a task runs.
---@return integer
function GetGameTimer() end

---The same in seconds.
---@return number
function Open77.time.monotonic() end

---Seconds since 1970, to the millisecond. `os.time` and `os.date` read the same clock.
---@return number
function Open77.time.unix() end

---The time of day in ISO 8601.
---@return string
function Open77.time.utc() end
