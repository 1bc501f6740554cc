---@meta
-- # Chat and commands

Open77.chat = {}

---@alias ChatMessage string|{ text: string, author?: string, type?: "player"|"system", color?: integer[] }

---Shows a line to a player, with -1 to all, or with 0 at the console that typed the command.
---Fails with `invalid_chat_target` or `invalid_chat_message`.
---@param target PlayerId
---@param message ChatMessage
---@return boolean ok
---@return string? reason
function Open77.chat.send(target, message) end

---Shows a line to everyone.
---@param message ChatMessage
---@return boolean ok
---@return string? reason
function Open77.chat.broadcast(message) end

---Sends `chat:clear` to a player, or with -1 to all.
---@param target PlayerId
---@return boolean ok
---@return string? reason
function Open77.chat.clear(target) end

---Registers a handler of `chat:message`.
---@param handler fun(id: string, name: string, text: string)
---@return integer id
function Open77.chat.onMessage(handler) end

---Adds a command for chat and the console, where `source` is 0. Names ignore letter case, and a repeat raises an error.
---A restricted one is for the console and for players who have the right `command.NAME`.
---@param name string
---@param handler fun(source: integer, args: string[], raw: string)
---@param restricted? boolean
---@return true
function RegisterCommand(name, handler, restricted) end

---Lists the commands of all resources.
---@return { name: string, resource: string, restricted: boolean }[]
function GetRegisteredCommands() end
