local m = require("tests.support")

it("keeps a spectator hidden and ghosted, alone and through a reload", function()
	m.load()
	local s1 = m.join("s1")
	local function life()
		return server.run("match", "Open77.players.getLifeState(...)", s1.id)
	end
	server.advance(5000)
	expect(life()).toMatch({ visible = false, ghosted = true })
	server.reload("match")
	expect(life()).toMatch({ visible = false, ghosted = true })
end)
