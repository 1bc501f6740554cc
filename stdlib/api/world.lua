---@meta
-- # The arena
-- The [bundled game](practice.md#the-arena). A host with another game has no `Open77.arena`. Before each step, the
-- resource that started it gets `onArenaStep(timeMs)`.

Open77.arena = {}

---Runs the arena until `stop`, or until this resource stops. Fails with `arena_in_use` and the resource that has it.
---@return boolean ok
---@return string? reason
---@return string? owner
function Open77.arena.start() end

---Stops it, if this resource has it.
function Open77.arena.stop() end

---@class ArenaMap
---@field name string
---@field width number
---@field depth number
---@field boxes { min: Position, max: Position }[]
---@field spawns { position: Position, yaw: number }[]

---The map and the world's constants.
---@return { map: ArenaMap, stepMs: integer, runSpeed: number, friction: number, stopSpeed: number, eyeHeight: number }
function Open77.arena.info() end

---@class ArenaBody
---@field position Position
---@field velocity Position
---@field yaw number
---@field pitch number
---@field health number
---@field alive boolean
---@field grounded boolean
---@field firing boolean

---A player's body. With `agoMs`, up to 1,000, its position and velocity are those of that time, but never from before
---a respawn or teleport.
---@param id PlayerId
---@param agoMs? number
---@return ArenaBody?
function Open77.arena.body(id, agoMs) end

---The living players whose trigger is down.
---@return integer[]
function Open77.arena.shooters() end

---Follows a player's line of sight to the first other body, with the others rewound by at most 240 ms.
---@param id PlayerId
---@param range number
---@param rewindMs? number
---@return integer? hit
---@return number distance
function Open77.arena.trace(id, range, rewindMs) end

---Whether no box is between two points.
---@param from Position
---@param to Position
---@return boolean
function Open77.arena.inSight(from, to) end

---How far a player could walk in a direction.
---@param id PlayerId
---@param yaw number
---@param limit number
---@return number?
function Open77.arena.clearance(id, yaw, limit) end

---Sets the velocity that the next step starts from. The gate applies, as for a placement.
---@param id PlayerId
---@param velocity Position
---@return boolean ok
---@return string? reason
function Open77.arena.setVelocity(id, velocity) end

---@class ArenaInput
---@field forward? number
---@field right? number
---@field yaw? number
---@field pitch? number
---@field jump? boolean
---@field fire? boolean

---Does for one of this resource's bots what `arena:input` does for a human.
---@param id PlayerId
---@param input? ArenaInput
---@return boolean ok
---@return string? reason
function Open77.arena.setInput(id, input) end
