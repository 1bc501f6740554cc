-- When the ready deadline is spoken of.

local deadline = {}

---The next warning after now: at each minute while five remain, then at each half.
---@param deadlineAt integer
---@param now integer
---@return integer? at
function deadline.nextWarning(deadlineAt, now)
	local below = deadlineAt - now - 1
	local left = below - below % (below >= 300000 and 60000 or 30000)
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
