-- Lets a test call the API from the console, and prints what the game reports.

local function describe(value, reason)
	return json.encode(value) .. " " .. tostring(reason)
end

-- For example: call players.setHealth [1, 7]
RegisterCommand("call", function(_, args)
	local group, name = args[1]:match("(%w+)%.(%w+)")
	local result, reason = Open77[group][name](table.unpack(json.decode(table.concat(args, " ", 2))))
	if type(result) == "userdata" then
		result, reason = result:await()
	end
	print("result " .. describe(result, reason))
end, true)

for _, event in ipairs({ "readyroom:game:dig", "readyroom:game:place" }) do
	AddEventHandler(event, function(...)
		print(event .. " " .. json.encode({ ... }))
	end)
end
