local LOBBY = { x = 100, y = 200, z = 10 }

it("places a new player only once they have chosen a role", function()
	local ada = server.join("Ada"):spawn()
	server.advance(120000)
	expect(ada:heldBy()).toEqual({ "creator" })
	expect(ada:body().position).never.toEqual(LOBBY)

	ada:say("/role solo")
	expect(ada:body().position).toEqual(LOBBY)
	expect(ada:chat()).toContain("Welcome to the lobby, Ada.")
end)

it("places a returning player as soon as they spawn", function()
	server.join("Ada"):emit("creator:submit", "techie"):leave()
	local ada = server.join("Ada")
	expect(ada:heldBy()).toEqual({})
	expect(ada:spawn():body().position).toEqual(LOBBY)
end)

it("remembers who is waiting through a reload", function()
	local ada = server.join("Ada"):spawn()
	server.reload("lobby")
	expect(ada:say("/role solo"):body().position).toEqual(LOBBY)
end)

it("keeps a player without a role out when the creator is saved", function()
	local ada = server.join("Ada"):spawn()
	server.reload("creator")
	server.advance(120000)
	expect(ada:heldBy()).toEqual({ "creator" })
	expect(ada:say("/role solo"):body().position).toEqual(LOBBY)
end)
