local roster, byName = {}, {}
for i = 1, 100 do
	roster[i] = { name = "player" .. i, score = 0, ready = i % 3 == 0 }
	byName[roster[i].name] = roster[i]
end
for _ = 1, 3000 do
	for i = 1, #roster do
		if roster[i].ready then
			roster[i].score = roster[i].score + 1
		end
	end
	for _, player in pairs(byName) do
		player.score = player.score + 1
	end
end
assert(roster[3].score == 6000)
