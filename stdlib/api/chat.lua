---@meta
-- # Chat and commands

Open77.chat = {}

---@class ChatLine
---@field text? string What is said. Either this or `args` is needed.
---@field author? string Who says it; "server" unless given.
---@field type? "player"|"system"|"error" How it looks; "system" unless given.
---@field color? integer[] Red, green and blue, each from 0 to 255.
---@field playerId? PlayerId The player who says it.
---@field args? string[] The text, or an author and the text.

---@alias ChatMessage string|ChatLine

---Shows a line to a player, or with -1 or nil to all. With 0 it answers the console that typed the command, where the
---type `error` fails the command. A string has 1 to 4,096 bytes.
---Fails with `invalid_chat_target`, `invalid_chat_message` or `event_queue_limit`.
---@param target PlayerId?
---@param message ChatMessage
---@return boolean ok
---@return string? reason
function Open77.chat.send(target, message) end

---Shows a line to everyone.
---@param message ChatMessage
---@return boolean ok
---@return string? reason
function Open77.chat.broadcast(message) end

---Empties the chat of a player, or with -1 of all.
---@param target PlayerId
---@return boolean ok
---@return string? reason
function Open77.chat.clear(target) end

---Registers a handler of `chat:message`, which hears each typed line that is shown. Fails with `invalid_chat_handler`.
---@param handler fun(id: integer, name: string, text: string)
---@return integer? id
---@return string? reason
function Open77.chat.onMessage(handler) end

---Adds a command for chat and the console, where `source` is 0. Names ignore letter case, and a repeat raises an error.
---A restricted one is for the console and for players who have the right `command.NAME`.
---@param name string
---@param handler fun(source: integer, args: string[], raw: string)
---@param restricted? boolean
---@return true
function RegisterCommand(name, handler, restricted) end

---Lists the commands of all resources, and then the console's verbs that `ExecuteCommand` reaches.
---@return { name: string, resource: string, restricted: boolean, source: "resource"|"console" }[]
function GetRegisteredCommands() end

---Runs a resource's command on the next tick, with `source` 0. A restricted one, and `start`, `stop`, `restart`, `reload` and `ensure`, also need
---`resources.control`. No other command of the host's is reached, and one that nobody has by then is logged.
---Fails with `invalid_command_line`, `empty_command`, `command_line_too_long` (8 KiB), `command_too_many_tokens` (64) or, at 64 in a tick, `command_queue_full`.
---@param line string
---@return boolean ok
---@return string? reason
function ExecuteCommand(line) end

---@class SuggestionParameter
---@field name string
---@field help? string
---@field optional? boolean

---@class Suggestion
---@field command? string Such as "/buy". Either this or `name` is needed.
---@field help? string
---@field parameters? SuggestionParameter[]
---@field name? string Another name for `command`.
---@field params? SuggestionParameter[] Another name for `parameters`.

---Offers help for a command to a player, or with -1 to all. Help for all also reaches later joiners, until this
---resource ends. Fails with `invalid_chat_target`, `invalid_chat_command` or `invalid_chat_suggestion`.
---@param target PlayerId
---@param command string|Suggestion
---@param help? string
---@param parameters? SuggestionParameter[]
---@return boolean ok
---@return string? reason
---@overload fun(command: string|Suggestion, help?: string, parameters?: SuggestionParameter[]): boolean, string?
function Open77.chat.addSuggestion(target, command, help, parameters) end

---The same for a list. If an item is wrong, nothing is sent.
---@param target PlayerId
---@param list Suggestion[]
---@return boolean ok
---@return string? reason
---@overload fun(list: Suggestion[]): boolean, string?
function Open77.chat.addSuggestions(target, list) end

---Withdraws the help for a command. Fails with `invalid_chat_target` or `invalid_chat_command`.
---@param target PlayerId
---@param command string
---@return boolean ok
---@return string? reason
---@overload fun(command: string): boolean, string?
function Open77.chat.removeSuggestion(target, command) end
