---@class Purse
---@field onChange fun(self: Purse, listener: fun(coins: integer))
---@field spend fun(self: Purse, price: integer)

AddEventHandler("onPlayerReady", function(playerId)
	---@type { item: string, price: integer }
	local order = require("json").decode('{"item":"lamp","price":30}')
	---@type Purse
	local purse = require("purse").new(100)

	purse:onChange(function(coins)
		Open77.chat.send(playerId, "You bought a " .. order.item .. ", and have " .. coins .. " coins left.")
	end)
	purse:spend(order.price)
end)
