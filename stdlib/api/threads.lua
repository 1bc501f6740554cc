---@meta
-- # Threads, timers and time
-- Threads, timeouts and ticks all run as [tasks](resources.md#tasks). A delay is from 0 to 86,400,000 ms, and a delay
-- under 1 ms means the next tick.

Open77.time = {}

---Queues a function to run as a new task.
---@param body function
---@return integer id
function CreateThread(body) end

---Suspends the current task for `ms` milliseconds. It also works inside `pcall`, a metamethod or a coroutine.
---@param ms? number
function Wait(ms) end

---Runs a function once, after a delay.
---@param ms number
---@param body function
---@return integer id
function SetTimeout(ms, body) end

---Cancels a timeout that has not fired yet. Given the id of a thread, it ends the thread at its next wait.
---@param id integer?
---@return boolean found
function ClearTimeout(id) end

---Runs a function on every tick, but skips a tick while the previous run is still waiting. Five errors in a row cancel
---it. Fails with `invalid_tick_function` or `task_limit_or_stopping`.
---@param body function
---@return integer? id
---@return string? reason
function SetTick(body) end

---Stops calling a function that was passed to `SetTick`.
---@param id integer?
---@return boolean found
function ClearTick(id) end

---Returns the milliseconds since the server started. The value stands still while a task runs.
---@return integer
function GetGameTimer() end

---Returns the time of `GetGameTimer` in seconds.
---@return number
function Open77.time.monotonic() end

---Returns the seconds since 1970, to the millisecond. `os.time` and `os.date` read the same clock.
---@return number
function Open77.time.unix() end

---Returns the date and time in UTC, as ISO 8601 text.
---@return string
function Open77.time.utc() end
