local function double(n)
	return n * 2
end
local total = 0
for i = 1, 20000 do
	local _, value = coroutine.resume(coroutine.create(double), i)
	total = total + value
end
assert(total == 400020000)
