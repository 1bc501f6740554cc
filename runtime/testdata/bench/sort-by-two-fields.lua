local rows, state = {}, 1
for i = 1, 20000 do
	state = state * 16807 % 2147483647
	rows[i] = { score = state % 100, name = "p" .. state }
end
table.sort(rows, function(a, b)
	if a.score ~= b.score then
		return a.score > b.score
	end
	return a.name < b.name
end)
assert(rows[1].score == 99)
