-- The calls with which a resource records what others do, and with which one decides who may connect.

local AUDIT = [[
	Seen = {}
	local function see(...) Seen[#Seen + 1] = table.concat({ ... }, " ") end

	Open77.tunables.declare({ audit_hook = { value = "", type = "string", apply = "live", label = "Hook" } })
	AddEventHandler("onTunableChanged", function(key, value) see("tuned", key, value) end)
	AddEventHandler("shop:sold", function(id, item) see("sold", id, item) end)
	AddEventHandler("open77:admin:playerBanned", function() see("banned") end)
	AddEventHandler("onPlayerRejected", function(_, name, code, message) see(name, code, message) end)
	AddEventHandler("onPlayerLifeStateChanged", function(id, _, phase)
		local life = Open77.players.getLifeState(tonumber(id))
		if phase == "dead" then see("died", life.cause, life.killer) end
	end)
	AddEventHandler("onResourceStop", function(name, reason)
		if name == GetCurrentResourceName() then Open77.kvp.set("seen", json.encode(Seen)) else see(name, reason) end
	end)

	exports("note", function(text)
		see(GetInvokingResource(), text)
		local body = json.encode({ text = text, at = Open77.time.utc() })
		return PerformHttpRequest(GetConvar("audit_hook", ""), function(status, _, _, problem)
			see("posted", status, problem or "")
		end, "POST", body, { ["Content-Type"] = "application/json" })
	end)

	RegisterNetEvent("chat:ready", function()
		assert(Open77.chat.addSuggestion(source, "/audit", "What happened", { { name = "count", help = "How many" } }))
	end)
]]

local DOOR = [[
	AddEventHandler("onPlayerConnecting", function(player, deferrals)
		deferrals.defer()
		for _, entry in ipairs(Open77.kvp.find("barred:", 4096)) do
			if json.decode(entry.value).who == player.userId then return deferrals.done("Not you, " .. player.name) end
		end
		while #Open77.players.all() >= GetConvarInt("seats", 99) do
			deferrals.update("in the queue")
			Wait(250)
		end
		deferrals.done()
	end)
	RegisterCommand("bar", function(_, args)
		Open77.kvp.set("barred:" .. args[1], json.encode({ who = args[1] }))
		Open77.chat.send(-1, { author = "DOOR", text = "Barred.", color = { 255, 80, 80 } })
	end)
]]

local function seen()
	return server.run("audit", "return Seen")
end

describe("a resource that keeps a record", function()
	it("posts to the address in its tunable, which it reads as a convar", function()
		server.http("hooks.example", { status = 429 })
		server.add("audit", AUDIT)
		server.add("shop", "")
		server.run("audit", [[assert(Open77.tunables.set("audit_hook", "https://hooks.example/1"))]])
		expect(server.run("shop", [[return exports.audit:note("hello")]])).toEqual(true)
		server.advance(100)
		expect(seen()).toEqual({ "tuned audit_hook https://hooks.example/1", "shop hello", "posted 429 " })
		expect(server.requests()[1]).toMatch({ method = "POST", body = '"text":"hello"' })
	end)

	it("hears of deaths and of other resources, and stores its record as it stops", function()
		server.add("audit", AUDIT)
		server.add("shop", "")
		server.join("Ada"):spawn():emit("chat:ready")
		server.join("Bob"):spawn()
		server.run("shop", [[Open77.players.kill(1, { killer = 2, cause = "melee" })]])
		server.stop("shop")
		server.restart("audit")
		expect(server.run("audit", [[return json.decode(Open77.kvp.get("seen"))]]))
			.toEqual({ "died melee 2", "shop manual" })
	end)

	it("hears another resource's events when they are host-wide", function()
		server.configure({ ["resources.hostWideEvents"] = true })
		server.add("audit", AUDIT)
		server.add("shop", [[CreateThread(function() TriggerEvent("shop:sold", 1, "hat") end)]])
		expect(seen()).toEqual({ "sold 1 hat" })
	end)

	it("is named in a warning when they are not", function()
		server.add("audit", AUDIT)
		server.add("shop", [[CreateThread(function() TriggerEvent("shop:sold", 1, "hat") end)]])
		expect(seen()).toEqual({})
		expect(server.logs()).toContain("audit does")
	end)
end)

describe("a resource that guards the door", function()
	it("refuses with its own words, of which others hear", function()
		server.add("audit", AUDIT)
		server.add("door", DOOR)
		local ada = server.join("Ada")
		server.console("bar sim:Mal")
		expect(ada:last("chat:addMessage")).toMatch({ author = "DOOR", text = "Barred." })
		expect(server.join("Mal"):closed()).toEqual("Not you, Mal")
		expect(seen()).toEqual({ "Mal refused Not you, Mal" })
	end)

	it("keeps a player in a queue until a seat is free", function()
		server.configure({ ["convars.seats"] = "1" })
		server.add("door", DOOR)
		local ada, bob = server.join("Ada"), server.join("Bob")
		server.advance(2000)
		expect(bob.id).toEqual(nil)
		ada:leave()
		server.advance(250)
		expect(bob.id).toEqual(1)
	end)
end)
