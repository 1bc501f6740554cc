-- Converts coordinates and text between Luanti and Readyroom.

---@class Convert
local convert = {}

---Turns a position of Luanti, where y is up, into one of Readyroom, where z is up, or the other way round.
---@param position Vector
---@return Vector
function convert.position(position)
	return { x = position.x, y = position.z, z = position.y }
end

---Returns where a player faces, in Readyroom's degrees from the x axis. Luanti counts radians from its z axis.
---@param player Player
---@return number
function convert.heading_of(player)
	return (math.deg(player:get_look_horizontal()) + 90) % 360
end

---Returns Luanti's yaw for a heading of Readyroom.
---@param heading number
---@return number
function convert.yaw(heading)
	return math.rad((heading - 90) % 360)
end

---Removes the escapes with which Luanti colours and translates text, and turns control characters into spaces.
---@param text string
---@return string
function convert.plain(text)
	return (text:gsub("\27%([^)]*%)", ""):gsub("\27[TFE]?", ""):gsub("[%z\1-\31\127]", " "))
end

return convert
