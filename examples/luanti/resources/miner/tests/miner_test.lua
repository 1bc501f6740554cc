-- These tests play a simulated game, so they need no Luanti.

it("welcomes a player", function()
	expect(server.join("Ada"):spawn():chat()).toContain("Welcome, Ada. Dig 5 nodes for a reward.")
end)

it("gives an apple for the fifth node, and keeps count through a reload", function()
	local ada = server.join("Ada"):spawn()
	for _ = 1, 4 do
		ada:cause("dig", "default:dirt")
	end
	expect(server.game.orders("command")).toEqual({})

	server.reload("miner")
	ada:cause("dig", "default:stone")
	expect(server.game.orders("command")[1].args).toEqual({ 1, "default:apple" })
	expect(ada:chat()).toContain("That default:stone makes 5. Have an apple.")
end)
