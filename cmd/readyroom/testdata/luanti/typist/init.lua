-- A client-side mod that logs what its player is told, and types what the server's probe dictates.

core.register_on_receiving_chat_message(function(message)
	local dictated = message:match("^TYPE (.*)")
	if dictated then
		core.send_chat_message((dictated:gsub("<ESC>", "\27")))
	else
		core.log("action", "TOLD " .. message:gsub("\27", "<ESC>"))
	end
	return true
end)
