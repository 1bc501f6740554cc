-- The state that survives a hot reload: the scores, and which bots there are.

---A human or bot whom the gamemode has spawned. Times are those of GetGameTimer.
---@class Fighter
---@field shots integer
---@field hits integer
---@field dealt number The total damage that they have dealt.
---@field taken number The total damage that they have taken.
---@field kills integer
---@field deaths integer
---@field decayAt? integer When their health next decays.
---@field respawnAt? integer When they respawn. This is nil while they are alive.

---@class BotRecord
---@field skill integer
---@field owner? integer The player who asked for it.

---@class Saved
---@field fighters table<integer, Fighter>
---@field bots table<integer, BotRecord>

local saved = {}

---@type Saved
saved.state = Open77.state.load() or { fighters = {}, bots = {} }

---Stores the state for the next version of the resource. Call it after each change.
function saved.save()
	Open77.state.save(saved.state)
end

return saved
