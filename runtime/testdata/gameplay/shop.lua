-- Chat commands against inventories: patterns, string keys, formatting and sorting.
local prices = { medkit = 50, ammo = 5, grenade = 120, armor = 300, scanner = 75, rope = 12, flare = 9, water = 2 }
local goods = {}
for item in pairs(prices) do
	goods[#goods + 1] = item
end
table.sort(goods)

local players = {}

local function playerOf(name)
	players[name] = players[name] or { name = name, money = 100000, items = {} }
	return players[name]
end

local commands = {}

function commands.buy(player, item, count)
	local cost = prices[item] * tonumber(count)
	if cost > player.money then
		return "not enough money"
	end
	player.money = player.money - cost
	player.items[item] = (player.items[item] or 0) + tonumber(count)
	return ("%s bought %d %s for $%d"):format(player.name, count, item, cost)
end

function commands.drop(player, item)
	player.items[item] = nil
	return player.name .. " dropped " .. item
end

function commands.list(player)
	local lines = {}
	for item, count in pairs(player.items) do
		lines[#lines + 1] = item:upper() .. " x" .. count
	end
	table.sort(lines)
	return table.concat(lines, ", ")
end

local verbs, written = { "buy", "buy", "drop", "buy", "list" }, 0
for n = 1, 90000 do
	local line = "  /" .. verbs[n % 5 + 1] .. " " .. goods[n * 7 % 8 + 1] .. " " .. n % 4 + 1
	local words = {}
	for word in line:match("^%s*/(.*)$"):gmatch("%S+") do
		words[#words + 1] = word
	end
	written = written + #commands[words[1]](playerOf("player" .. n % 61), table.unpack(words, 2))
end
print(written)
