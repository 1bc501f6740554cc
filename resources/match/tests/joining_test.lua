local m = require("tests.support")

local function sideOf(player)
	return server.run("match", "Open77.players.side(...)", player.id)
end

it("kicks nobody while no match is loaded, and applies the roster to those who are on when one is", function()
	local a1, stranger = m.join("a1", "x")
	server.advance(60000)
	expect(stranger:closed()).toEqual(nil)
	m.load()
	expect({ sideOf(a1), stranger:closed() }).toMatch({ "ct", "not on the roster" })
	expect(server.events("player_connect")).toMatch({
		{ rejected = false, player = { steam_id = "a1", name = "A1", side = "ct", team = 1 } },
		{ rejected = true, player = { steam_id = "x", side = json.null, team = json.null } },
	})
end)

local SIDES_BY_SETTING = {
	knife = { "ct", "t", "spec" },
	team1_ct = { "ct", "t", "spec" },
	team1_t = { "t", "ct", "spec" },
}

for sides, expected in pairs(SIDES_BY_SETTING) do
	it("gives sides for " .. sides, function()
		m.load({ sides = sides })
		local a1, b1, s1 = m.join("a1", "b1", "s1")
		expect({ sideOf(a1), sideOf(b1), sideOf(s1) }).toEqual(expected)
	end)
end

it("refuses a change of side, and undoes a stray move", function()
	m.load()
	local a1 = m.join("a1")
	a1:emit("match:changeSide", "t")
	expect(a1:chat()).toContain("cannot change sides")
	server.add("meddler", "Open77.players.setSide(1, 't')")
	expect(sideOf(a1)).toEqual("ct")
end)

it("lets bots stay, and never counts them", function()
	m.load({ ready_mode = "auto", ready_timeout_seconds = 5 })
	server.add("bots", "")
	local bot = server.run("bots", "Open77.bots.add('a1')")
	expect(m.refusal("start_match")).toEqual("team_empty")
	server.advance(20000)
	expect(server.events("map_end")).toMatch({ { teams = { team1 = { connected = 0 } } } })
	expect(server.run("bots", "GetPlayers()")).toEqual({ bot })
end)

describe("the join gate comes first:", function()
	beforeEach(m.addCreator)

	it("a held player makes no team ready, and is placed only afterwards", function()
		m.load({ ready_mode = "auto" })
		local a1, a2, b1, b2 = m.everyone()
		for _, player in ipairs({ a1, a2, b1 }) do
			player:say("/done")
		end
		expect(m.status()).toMatch({
			countdown = false,
			teams = { team2 = { ready = false, players = { {}, { held = true } } } },
		})
		expect({ b2:body().position, sideOf(b2) }).toEqual({ { x = 0, y = 0, z = 0 } })
		b2:say("/done")
		expect(m.status().countdown).toEqual(true)
		expect(b2:body().position.x).never.toEqual(0)
		expect(server.refusals()).toEqual({})
	end)

	it("a held player cannot ready up, but counts as connected", function()
		m.load({ allow_force_ready = true })
		local a1, b1 = m.join("a1", "b1")
		for _, line in ipairs({ "!ready", "!forceready" }) do
			expect({ m.replyTo(a1, line, b1) }).toMatch({ { "until you have finished joining" }, {} })
		end
		expect(m.refusal("start_match")).toEqual(nil)
		server.advance(20000)
		expect(m.status().phase).toEqual("knife")
	end)

	it("a latecomer without a body is placed when they have one", function()
		m.load()
		local a1 = server.join("A1", { identifier = "a1" }):say("/done")
		server.advance(1000)
		expect(a1:spawn():body().position.x).never.toEqual(0)
		expect(server.refusals()).toEqual({})
	end)
end)

it("gives a late joiner the current state", function()
	m.load({ ready_timeout_seconds = 90 })
	local a1 = m.join("a1"):say("!ready")
	server.advance(10000)
	local b1 = m.join("b1")
	expect(b1:last("match:state")).toMatch({
		matchId = "m1", phase = "warmup", clock = { kind = "warmup", paused = false, remainingMs = 80000 },
		team1 = {
			name = "Red",
			side = "ct",
			players = { { playerId = a1.id, ready = true, captain = true }, { name = "a2" } },
		},
	})
	expect(b1:received("player:label")).toContain({ { playerId = a1.id, tag = "READY", side = "ct" } })
end)

it("pauses the clock when there is no limit, and an emptied warmup ends nothing", function()
	m.load()
	local a1 = m.join("a1")
	expect(a1:last("match:state").clock).toEqual({ kind = "warmup", paused = true })
	a1:leave()
	server.advance(3600000)
	expect(m.status().phase).toEqual("warmup")
	expect(server.events("player_disconnect"))
		.toMatch({ { reason = "connection_closed", player = { steam_id = "a1" } } })
end)

it("lets no name or chat forge a command, an event or a log line", function()
	m.load({ allow_force_ready = true })
	local a1 = server.join('"}\nERR %s !ready', { identifier = "a1" })
	a1:say("hi\n!ready"):say("/match cancel")
	a1:emit("match:state", {}):emit("chatMessage", "2", "x", "!ready")
	a1:say("!forceready")
	expect(m.status()).toMatch({ phase = "warmup", teams = { team1 = { forced = true } } })
	expect(a1:chat()).toContain("You may not use /match")
	expect(server.events("log")).toMatch({ { message = [[by a1, named "\"}ERR %s !ready"]] } })
end)
