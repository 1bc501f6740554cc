-- The calls with which a resource saves where players stood, and puts them back while it holds their gate.

local GUID = "0f8fad5b-d9cb-469f-a165-70867728950e"

local KEEPER = [[
	Settings = Open77.tunables.declare({
		patience = { value = 20, type = "integer", min = 5, max = 90, step = 5, unit = "s", apply = "live",
			label = "Patience", group = "Joining", order = 1, description = "How long a join may take." },
		policy = { value = "auto", type = "enum", choices = { "auto", "never" } },
		enabled = { value = true },
	})
	local function declare()
		Open77.ready.participate({ timeoutMs = Settings.patience * 1000, reason = "loading" })
	end
	declare()
	AddEventHandler("onTunableChanged", declare)

	local function onlyHolder(id)
		local holds = Open77.ready.status(id).holds
		return #holds == 1 and holds[1].resource == GetCurrentResourceName()
	end

	AddEventHandler("onPlayerConnected", function(text)
		local id = tonumber(text)
		local session = Open77.ready.status(id).session
		CreateThread(function()
			local found, spot = pcall(function()
				return MySQL.single.await("SELECT * FROM spots WHERE who = @who", { who = GetPlayerIdentifier(id) })
			end)
			if not found or not spot then
				Open77.ready.release(id, session, "keeper:nothing")
				return
			end
			while not (onlyHolder(id) and Open77.players.getLifeState(id) and Open77.players.position(id)) do
				Open77.ready.hold(id, "waiting")
				Wait(100)
			end
			assert(Open77.players.kill(id, { cause = "script", weapon = "keeper:move" }))
			assert(Open77.players.respawn(id, {
				position = { x = spot.x, y = spot.y, z = 0 }, heading = 90.0, bucket = 0, health = 0.5, graceMs = 5000,
			}))
			assert(Open77.players.setArmor(id, 25))
			Open77.ready.release(id, session, "keeper:restored")
		end)
	end)

	AddEventHandler("onPlayerReady", function(_, detail) Detail = detail end)

	AddEventHandler("onPlayerDisconnected", function(text)
		local id = tonumber(text)
		local at, vitals = Open77.players.position(id), Open77.players.getHealth(id)
		local values = { who = GetPlayerName(id), x = at and at.x or -1, bucket = at and at.bucket or -1,
			health = vitals and vitals.health / vitals.maxHealth or -1, armor = vitals and vitals.armor or -1 }
		CreateThread(function()
			local sql = "REPLACE INTO spots VALUES (@who, @x, @bucket, @health, @armor)"
			Committed = MySQL.transaction.await({ { query = sql, values = values } })
		end)
	end)
]]

describe("a resource that restores players", function()
	beforeEach(function()
		server.sql("FROM spots", { rows = { { x = 40, y = 60 } } })
		server.add("keeper", KEEPER)
	end)

	it("waits for other holders and for a body, and places the player before it releases", function()
		server.add("creator", [[
			Open77.ready.participate()
			RegisterCommand("done", function(id) Open77.ready.release(id) end)
		]])
		local ada = server.join("Ada", { identifier = GUID })
		server.advance(1000)
		ada:spawn()
		server.advance(1000)
		expect(ada:heldBy()).toEqual({ "creator", "keeper" })
		expect(server.queries()[1].values).toEqual({ GUID })

		ada:say("/done")
		server.advance(100)
		expect(ada:heldBy()).toEqual({})
		expect(ada:body()).toMatch({ phase = "alive", position = { x = 40, y = 60 }, heading = 90, health = 50 })
		expect(server.run("keeper", "return Detail")).toEqual("keeper:restored")
		expect(server.refusals()).toEqual({})
	end)

	it("can read a leaver's body, and save it in a transaction", function()
		local ada = server.join("Ada", { identifier = GUID }):spawn()
		server.advance(100)
		server.forget()
		ada:leave()
		server.advance(100)
		expect(server.queries()).toContain({ values = { "Ada", 40, 0, 0.5, 25 } })
		expect(server.run("keeper", "return Committed")).toEqual(true)
	end)

	it("lets a player in when the database is down", function()
		server.outage(true)
		local ada = server.join("Ada")
		server.advance(100)
		expect(ada:heldBy()).toEqual({})
		expect(server.run("keeper", "return Detail")).toEqual("keeper:nothing")
	end)

	it("declares its hold again when a tunable changes", function()
		server.run("keeper", [[assert(Open77.tunables.set("patience", 5))]])
		server.slow(60000)
		local ada = server.join("Ada")
		server.advance(4999)
		expect(ada:heldBy()).toEqual({ "keeper" })
		server.advance(1)
		expect(server.run("keeper", "return Detail")).toEqual("timeout:keeper")
	end)

	it("can ask whether another resource runs, and for the time in seconds", function()
		server.advance(2500)
		local own, other, seconds = server.run("keeper",
			[[return GetResourceState("keeper"), GetResourceState("freeroam"), Open77.time.monotonic()]])
		expect({ own, other }).toEqual({ "running", "missing" })
		expect(seconds).toBeNear(2.5, 0.01)
	end)
end)
