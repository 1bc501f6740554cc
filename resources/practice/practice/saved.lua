-- What a hot reload keeps: the scores, and which bots there are.

---Someone who has been spawned.
---@class Fighter
---@field shots integer
---@field hits integer
---@field dealt number
---@field taken number
---@field kills integer
---@field deaths integer
---@field decayAt? integer
---@field respawnAt? integer

---@class BotRecord
---@field skill integer
---@field owner? integer The player who asked for it.

---@class Saved
---@field fighters table<integer, Fighter>
---@field bots table<integer, BotRecord>

local saved = {}

---@type Saved
saved.state = Open77.state.load() or { fighters = {}, bots = {} }

function saved.save()
	Open77.state.save(saved.state)
end

return saved
