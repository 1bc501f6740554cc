---@meta
-- # Chat and commands

Open77.chat = {}

---@class ChatLine
---@field text? string The text of the line. A line needs either `text` or `args`.
---@field author? string The name that is shown as the speaker. The default is "server".
---@field type? "player"|"system"|"error" How the line looks. The default is "system".
---@field color? integer[] Red, green and blue, each from 0 to 255.
---@field playerId? PlayerId The player who is speaking.
---@field args? string[] The text, or an author and the text.

---@alias ChatMessage string|ChatLine

---Shows a line to a player, or to everyone if `target` is -1 or nil. The target 0 answers the console that typed the
---current command, and there a line of the type `error` makes the command fail. A string may have 1 to 4,096 bytes.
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

---Empties a player's chat, or everyone's if `target` is -1.
---@param target PlayerId
---@return boolean ok
---@return string? reason
function Open77.chat.clear(target) end

---Registers a handler of `chat:message`, which runs for each typed line that the chat shows. Fails with
---`invalid_chat_handler`.
---@param handler fun(id: integer, name: string, text: string)
---@return integer? id
---@return string? reason
function Open77.chat.onMessage(handler) end

---Adds a command that can be typed in the chat and at the console. For the console, `source` is 0. Names ignore letter
---case, and registering a name twice raises an error. A restricted command is only for the console and for players who
---have the right `command.NAME`.
---@param name string
---@param handler fun(source: integer, args: string[], raw: string)
---@param restricted? boolean
---@return true
function RegisterCommand(name, handler, restricted) end

---Returns the commands of all resources, followed by the console commands that `ExecuteCommand` can run.
---@return { name: string, resource: string, restricted: boolean, source: "resource"|"console" }[]
function GetRegisteredCommands() end

---Runs a resource's command on the next tick, with `source` 0. It can also run the console's `start`, `stop`,
---`restart`, `reload` and `ensure`, but no other console command. Those five, and any restricted command, also need the
---permission `resources.control`. If the command does not exist when its tick comes, the host logs that. Fails with
---`invalid_command_line`, `empty_command`, `command_line_too_long` (over 8 KiB), `command_too_many_tokens` (over 64
---words) or `command_queue_full` (64 commands in one tick).
---@param line string
---@return boolean ok
---@return string? reason
function ExecuteCommand(line) end

---@class SuggestionParameter
---@field name string
---@field help? string
---@field optional? boolean

---@class Suggestion
---@field command? string The command, such as "/buy". A suggestion needs either `command` or `name`.
---@field help? string
---@field parameters? SuggestionParameter[]
---@field name? string Another name for `command`.
---@field params? SuggestionParameter[] Another name for `parameters`.

---Offers help for a command to a player, or to everyone if `target` is -1. Help for everyone also reaches players who
---join later, until this resource stops or reloads. Fails with `invalid_chat_target`, `invalid_chat_command` or
---`invalid_chat_suggestion`.
---@param target PlayerId
---@param command string|Suggestion
---@param help? string
---@param parameters? SuggestionParameter[]
---@return boolean ok
---@return string? reason
---@overload fun(command: string|Suggestion, help?: string, parameters?: SuggestionParameter[]): boolean, string?
function Open77.chat.addSuggestion(target, command, help, parameters) end

---Offers help for a list of commands, as `addSuggestion` does. If any item is wrong, nothing is sent.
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
