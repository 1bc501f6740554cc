---@type { at: fun(district: string): { sky: string, celsius: integer }?, string? }
local Weather = _G["Weather"]

AddEventHandler("onPlayerReady", function(playerId)
	local today = assert(Weather.at("harbour"))
	Open77.chat.send(playerId, ("Today: %s, %d degrees."):format(today.sky, today.celsius))
end)
