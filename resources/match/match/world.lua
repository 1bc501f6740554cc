-- Puts the players of a match into the game: on their sides and, where the host keeps the bodies, at their spawns.

local bodies = require("match.bodies")
local game = require("match.game")
local roster = require("match.roster")

-- A game outside the process may pass over an order to change a side, so the order is repeated this often.
local SIDE_RETRY_MS = 2000

local players = Open77.players

local world = {}

---@return boolean ok
---@return string? owner The resource that has the arena instead.
function world.open()
	if game.arena then
		return game.arena.open()
	end
	return true
end

---Undoes what the match has done to the game.
---@param match Match
function world.close(match)
	if not game.isOutside then
		bodies.reveal(match)
	end
	if game.arena then
		game.arena.close()
	end
	if match.paused or match.pauseChange then
		Open77.game.setPaused(false)
	end
end

---Gives everyone whose gate is open their side, and a spawn once they have a body.
---@param match Match
---@param now integer
function world.settle(match, now)
	local hasSides = game.can("sides")
	match.sideRetryAt = nil
	roster.eachPresent(match, function(seat, presence, place)
		if not presence.open then
			return
		end
		local side = roster.sideOf(match, seat.group)
		if hasSides and players.side(presence.id) ~= side then
			players.setSide(presence.id, side)
			match.sideRetryAt = game.isOutside and now + SIDE_RETRY_MS or nil
		end
		if not game.isOutside then
			bodies.settle(match, place, now)
		end
	end)
end

---@param match Match
---@param id integer
---@return boolean
function world.isOnWrongSide(match, id)
	local seat = roster.find(match, id)
	return seat ~= nil and players.side(id) ~= roster.sideOf(match, seat.group)
end

return world
