-- A ranked ladder: a queue, teams, ratings and a sorted leaderboard.
local seed = 99

local function roll()
	seed = (seed * 6364136223846793005 + 1442695040888963407)
	return (seed >> 40) / (1 << 24)
end

local players = {}
for id = 1, 400 do
	players[id] = { id = id, name = ("player%03d"):format(id), rating = 1000, wins = 0, skill = roll() }
end

local function mean(team, field)
	local sum = 0
	for _, player in ipairs(team) do
		sum = sum + player[field]
	end
	return sum / #team
end

local function play(red, blue)
	local expected = 1 / (1 + 10 ^ ((mean(blue, "rating") - mean(red, "rating")) / 400))
	local redWon = roll() < 0.5 + mean(red, "skill") - mean(blue, "skill")
	local change = math.floor(32 * ((redWon and 1 or 0) - expected) + 0.5)
	for seat = 1, #red do
		red[seat].rating = math.max(100, red[seat].rating + change)
		blue[seat].rating = math.max(100, blue[seat].rating - change)
		local winner = redWon and red[seat] or blue[seat]
		winner.wins = winner.wins + 1
	end
end

for _ = 1, 450 do
	table.sort(players, function(a, b)
		if a.rating ~= b.rating then
			return a.rating > b.rating
		end
		return a.name < b.name
	end)
	local queue = table.move(players, 1, #players, 1, {})
	while #queue >= 10 do
		local red, blue = {}, {}
		for seat = 1, 10 do
			table.insert(seat % 4 < 2 and red or blue, table.remove(queue, 1))
		end
		play(red, blue)
	end
end
print(players[1].name, players[1].rating, players[1].wins)
