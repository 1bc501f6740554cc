-- The server's side of the client library's tests.

RegisterNetEvent("echo", function(...)
	TriggerClientEvent("echo", source, ...)
end)

Open77.net.register("divide", function(_, a, b)
	return a // b, a % b
end)

Open77.net.register("hang", function()
	Wait(60000)
end)

-- Calls the client back, and returns the answer, or nil and the reason.
Open77.net.register("askMe", function(player, name, ...)
	return Open77.net.callClientAwait(player, { name = name, timeout = 1000 }, ...)
end)

Open77.net.register("setGlobal", function(_, key, value)
	GlobalState[key] = value
end)

Open77.state.allowRequest("player", "seatbelt", function(_, value)
	return type(value) == "boolean"
end)

Open77.net.register("stream", function(player, event, text, copies)
	return TriggerLatentClientEvent(event, player, 2500000, text:rep(copies))
end)

Open77.net.register("cancel", function(_, stream)
	return Open77.net.cancelLatent(stream)
end)
