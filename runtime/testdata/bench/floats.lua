local x = 0.5
for i = 1, 3000000 do
	x = (x * 1.25 + i) % 1000.5
end
assert(x < 1000.5)
