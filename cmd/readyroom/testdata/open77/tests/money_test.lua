-- The calls with which a resource keeps money in SQL, or in the key-value store when there is no database.

local PURSE = [[
	Coins = {}
	local function key(id) return "coins:" .. Open77.players.identifier(id) end

	local function store(id)
		if Mode == "kvp" then
			return Open77.kvp.set(key(id), Coins[id])
		end
		local values = { key(id), Coins[id], math.floor(Open77.time.unix()) }
		return Open77.database.update("REPLACE INTO purses VALUES (?, ?, ?)", values, function(count, problem)
			Stored = { count = count, problem = problem }
		end)
	end

	local function load(id)
		if Mode == "kvp" then
			Coins[id] = Open77.kvp.get(key(id)) or 100
			return
		end
		Open77.database.single("SELECT coins FROM purses WHERE who = ?", { key(id) }, function(row)
			Coins[id] = row and row.coins or 100
		end)
	end

	AddEventHandler("onResourceStart", function(name)
		if name ~= GetCurrentResourceName() then return end
		local queued, why = Open77.database.ready(function()
			Open77.database.update.await("CREATE TABLE purses (who TEXT)")
			Known = select(2, pcall(Open77.database.scalar.await, "SELECT COUNT(*) FROM purses"))
			Mode = "sql"
		end)
		if not queued then Mode, Why = "kvp", why end
		assert(Open77.chat.addSuggestions(-1, {
			{ command = "/tip", help = "Tip someone", parameters = { { name = "who", help = "Their id" } } },
		}))
		for _, id in ipairs(Open77.players.all()) do load(id) end
		Started = true
	end)

	AddEventHandler("onPlayerReady", function(text)
		if Open77.players.get(tonumber(text)).ready then load(tonumber(text)) end
	end)

	exports("earn", function(id, amount)
		if amount <= 0 then return nil, "invalid_amount" end
		Coins[id] = Coins[id] + amount
		assert(store(id) == true)
		assert(TriggerEvent("purse:changed", id, Coins[id], amount, nil))
		assert(Open77.chat.send(id, ("You have %d €"):format(Coins[id])))
		local notice = { type = "info", title = "Purse", message = "Paid", icon = "€", durationMs = 5000 }
		assert(Open77.notifications.send(id, notice))
		return Coins[id]
	end)

	RegisterCommand("wage", function(source, args)
		exports.purse:earn(tonumber(args[1]), source == 0 and 50 or 5)
	end, true)
]]

describe("a resource that keeps money", function()
	it("falls back to the key-value store, and keeps a wage over a reload", function()
		server.add("purse", PURSE)
		expect({ server.run("purse", "return Started, Mode, Why") }).toEqual({ true, "kvp", "database_unavailable" })
		local ada = server.join("Ada"):spawn()
		server.console("wage 1")
		expect(ada:chat()).toContain("You have 150 €")
		server.reload("purse")
		expect(server.run("purse", "return Coins[1]")).toEqual(150)
		expect(server.run("purse", [[return Open77.kvp.keys("coins:", 4096)]])).toEqual({ "coins:sim:Ada" })
	end)

	it("uses the database through callbacks", function()
		server.sql("COUNT(*)", { rows = { { count = 7 } } })
		server.sql("SELECT coins", { rows = { { coins = 30 } } })
		server.add("purse", PURSE)
		server.advance(100)
		expect({ server.run("purse", "return Mode, Known, (Open77.database.isReady())") }).toEqual({ "sql", 7, true })
		server.join("Ada")
		server.advance(100)
		server.console("wage 1")
		server.advance(100)
		expect(server.run("purse", "return Coins[1], Stored")).toEqual(80)
		expect(server.run("purse", "return Stored")).toEqual({ count = 1 })

		server.outage(true)
		server.console("wage 1")
		server.advance(100)
		expect(server.run("purse", "return Stored.count == nil and type(Stored.problem)")).toEqual("string")
	end)

	it("gives another resource its results and its refusals, and keeps a restricted command from players", function()
		server.add("purse", PURSE)
		server.add("shop", "")
		local ada = server.join("Ada"):say("/wage 1")
		expect(server.run("shop", "return exports.purse:earn(1, 1)")).toEqual(101)
		expect(server.run("shop", "return select(2, exports.purse:earn(1, 0))")).toEqual("invalid_amount")
		server.grant(ada.identifier, "command.wage")
		ada:say("/wage 1")
		expect(ada:chat()).toContain("You have 106 €")
	end)
end)
