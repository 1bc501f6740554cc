-- Decides when players are warned of the ready deadline, and formats the time left.

local MINUTE_MS = 60000

local deadline = {}

---Returns the time of the next warning, or nil if there is none before the deadline. Warnings come on each
---whole minute until five minutes are left, and then on each half minute.
---@param deadlineAt integer
---@param now integer
---@return integer? at
function deadline.nextWarning(deadlineAt, now)
	local leftAfterNow = deadlineAt - now - 1
	local interval = leftAfterNow >= 5 * MINUTE_MS and MINUTE_MS or MINUTE_MS // 2
	local left = leftAfterNow - leftAfterNow % interval
	return left > 0 and deadlineAt - left or nil
end

---@param at integer
---@param now integer
---@return integer
function deadline.secondsLeft(at, now)
	return math.max((at - now + 999) // 1000, 0)
end

---@param seconds integer
---@return string
function deadline.clock(seconds)
	return ("%d:%02d"):format(seconds // 60, seconds % 60)
end

return deadline
