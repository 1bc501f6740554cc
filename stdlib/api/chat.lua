---@meta
-- # Chat and commands

Open77.chat = {}

---@alias ChatMessage string|{ text: string, author?: string, type?: "player"|"system"|"error", color?: integer[] }

---Shows a line to a player, with -1 to all, or with 0 at the console that typed the command, which the type `error` fails.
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

---Runs a resource's command on the next tick, with `source` 0. A restricted one, and `start`, `stop`, `restart`, `reload` and `ensure`, also need
---`resources.control`. No other command of the host's is reached. Fails with `unknown_command` or, at 64 in a tick, `command_queue_full`.
---@param line string
---@return boolean ok
---@return string? reason
function ExecuteCommand(line) end

---@alias Suggestion { name: string, help?: string, params?: { name: string, help?: string }[] }

---Sends `chat:addSuggestion` with help for a command: a name, help and params, or a `Suggestion`. Without a target it is for everyone, later joiners
---too, until this resource ends.
---@param target PlayerId|string|Suggestion
---@param ... any
---@return boolean ok
---@return string? reason
function Open77.chat.addSuggestion(target, ...) end

---The same for a list.
---@param target PlayerId|Suggestion[]
---@param suggestions? Suggestion[]
---@return boolean ok
---@return string? reason
function Open77.chat.addSuggestions(target, suggestions) end

---Sends `chat:removeSuggestion`. The target may be left out.
---@param target PlayerId
---@param name? string
---@return boolean ok
---@return string? reason
function Open77.chat.removeSuggestion(target, name) end
