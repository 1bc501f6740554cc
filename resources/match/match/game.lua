-- What the match needs to know about the server's game. A game on the link may come back with other abilities,
-- so those are asked for each time.

local game = {}

game.can = Open77.game.can

---The arena's part of the match, or nil in any other game.
game.arena = game.can("arena") and require("arena.world") or nil

---Whether the game runs outside the process, and so keeps its players' bodies itself.
game.isOutside = not game.can("extras")

---Whether a knife round can be played. In the arena the match has knives of its own. The game of a program that
---embeds the host plays the round by its own rules.
game.hasKnifeRound = game.arena ~= nil or Open77.game.info().kind == "custom"

---@return boolean
function game.isAttached()
	return Open77.game.info().attached
end

---Returns the name of the loaded map, or "default" if the game has named none.
---@return string
function game.mapName()
	return game.arena and game.arena.mapName or Open77.game.info().map or "default"
end

---Returns whether a map is the loaded one, in any letter case. With no name, any map will do.
---@param name string?
---@return boolean
function game.isOnMap(name)
	return not name or name:lower() == game.mapName():lower()
end

return game
