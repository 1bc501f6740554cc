local settings = Open77.tunables.declare({ speed = { value = 1 }, motto = { value = "none" } })

RegisterCommand("fill", function()
	assert(Open77.kvp.set("integer", 76561198000000101))
	assert(Open77.kvp.set("float", 2.0))
	assert(Open77.kvp.set("text", "née\0\255"))
	assert(Open77.kvp.set("yes", true))
	assert(Open77.kvp.set("no", false))
	for n = 1, 200 do
		assert(Open77.kvp.set("coins:" .. n, n))
	end
	assert(Open77.acl.grant("steam:3", "shop.open"))
	assert(Open77.io.write("notes.txt", "kept"))
	assert(Open77.controller.emit("sale", { price = 25 }))
end, true)

RegisterCommand("show", function()
	local get = Open77.kvp.get
	local coins = 0
	for _, row in ipairs(Open77.kvp.find("coins:")) do
		coins = coins + row.value
	end
	print("values", get("integer"), get("float"), get("text") == "née\0\255", get("yes"), get("no"), coins)
	print("tunables", settings.speed, settings.motto)
	print("file", Open77.io.read("notes.txt"))
end, true)
