local values, state = {}, 1
for i = 1, 50000 do
	state = state * 16807 % 2147483647
	values[i] = state
end
table.sort(values, function(a, b)
	return a > b
end)
assert(values[1] > values[2])
