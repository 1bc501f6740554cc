local rows, state = {}, 1
for i = 1, 20000 do
	state = state * 16807 % 2147483647
	rows[i] = { id = i, score = state }
end
table.sort(rows, function(a, b)
	return a.score > b.score
end)
assert(rows[1].score > rows[2].score)
