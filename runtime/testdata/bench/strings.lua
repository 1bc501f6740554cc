local total = 0
for i = 1, 100000 do
	local line = string.format("player %d scored %s", i, "ten") .. " points in round " .. i
	total = total + #string.match(line, "^player (%d+) scored %a+")
end
assert(total == 488895)
