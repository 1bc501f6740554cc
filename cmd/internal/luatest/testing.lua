-- The globals of tests, and of tests/explore.lua. An editor reads this file for their types.

---@type table<string, function>
local native = ...

---@type { name: string, body: function, before: function[] }[]
local cases = {}
local scope = { name = "", before = {} }

---Groups cases under a name.
---@param name string
---@param body function
function describe(name, body)
	local outer = scope
	scope = { name = outer.name .. name .. " ", before = table.move(outer.before, 1, #outer.before, 1, {}) }
	body()
	scope = outer
end

---Runs a function before each case of this group or file.
---@param body function
function beforeEach(body)
	scope.before[#scope.before + 1] = body
end

---A case. It has a fresh host, which starts when it is first needed.
---@param name string
---@param body function
function it(name, body)
	assert(type(body) == "function", "it takes a name and a function")
	cases[#cases + 1] = { name = scope.name .. name, body = body, before = scope.before }
end

---@param value any
---@param indent? string
---@param seen? table
---@return string
local function show(value, indent, seen)
	if type(value) == "string" then
		return (("%q"):format(value):gsub("\\\n", "\\n"))
	elseif type(value) ~= "table" or seen and seen[value] then
		return tostring(value)
	end
	indent, seen = indent or "", setmetatable({ [value] = true }, { __index = seen })
	local items, fields = {}, {}
	for key, item in next, value do
		local shown = show(item, indent .. "  ", seen)
		if key == #items + 1 then
			items[key] = shown
		else
			local plain = type(key) == "string" and key:find("^[%a_][%w_]*$")
			fields[#fields + 1] = (plain and key or "[" .. show(key) .. "]") .. " = " .. shown
		end
	end
	table.sort(fields)
	table.move(fields, 1, #fields, #items + 1, items)
	local lead = "\n" .. indent .. "  "
	return #items == 0 and "{}" or "{" .. lead .. table.concat(items, "," .. lead) .. ",\n" .. indent .. "}"
end

---With partly, a table may have more fields, and a string more text. Lists must be of one length.
---@param actual any
---@param wanted any
---@param partly boolean
---@return boolean
local function matches(actual, wanted, partly)
	if partly and type(actual) == "string" and type(wanted) == "string" then
		return actual:find(wanted, 1, true) ~= nil
	elseif type(actual) ~= "table" or type(wanted) ~= "table" or rawequal(actual, wanted) then
		return actual == wanted or actual == nil and wanted == json.null
	end
	for key, item in next, wanted do
		if not matches(actual[key], item, partly) then
			return false
		end
	end
	for key in next, actual do
		if wanted[key] == nil and (not partly or math.type(key) == "integer") then
			return false
		end
	end
	return true
end

---@param actual any
---@param wanted any
---@return boolean
local function contains(actual, wanted)
	for _, item in ipairs(type(actual) == "table" and actual or { actual }) do
		if matches(item, wanted, true) then
			return true
		end
	end
	return false
end

---@class Expectation
---@field toEqual fun(wanted: any) Tables are compared deeply, and json.null equals nil.
---@field toMatch fun(wanted: any) The same, but a table may have more fields, and a string more text.
---@field toContain fun(wanted: any) An item of the list matches, or the string has the text.
---@field toBeNear fun(wanted: number, margin: number)
---@field toBeTruthy fun()
---@field never Expectation The opposite.

---@type table<string, fun(actual: any, ...: any): boolean>
local MATCHERS = {
	toEqual = function(actual, wanted) return matches(actual, wanted, false) end,
	toMatch = function(actual, wanted) return matches(actual, wanted, true) end,
	toContain = contains,
	toBeNear = function(actual, wanted, margin) return type(actual) == "number" and math.abs(actual - wanted) <= margin end,
	toBeTruthy = function(actual) return actual and true or false end,
}

local Expectation = {}

function Expectation.__index(self, name)
	if name == "never" then
		return setmetatable({ subject = self.subject, holds = not self.holds }, Expectation)
	end
	local matcher = MATCHERS[name] or error("no matcher " .. name .. native.suggest(name, MATCHERS), 0)
	return function(wanted, ...)
		assert(not rawequal(wanted, self), "call " .. name .. " with a dot, not a colon")
		local actual = self.subject[1]
		if matcher(actual, wanted, ...) == self.holds then
			return
		elseif self.holds and name == "toEqual" and show(actual):find("\n") then
			error("the values differ (- expected, + actual):\n" .. native.diff(show(wanted), show(actual)), 0)
		end
		local verb = name:gsub("%u", function(letter) return " " .. letter:lower() end)
		local object = name == "toBeTruthy" and "" or " " .. show(wanted)
		error(("expected %s\n%s%s%s"):format(show(actual), self.holds and "" or "never ", verb, object), 0)
	end
end

---Starts an assertion, as in `expect(ada:heldBy()).toEqual({ "creator" })`.
---@param actual any
---@return Expectation
function expect(actual)
	return setmetatable({ subject = { actual }, holds = true }, Expectation)
end

---A simulated player. `id` is nil while the connection checks run, and if they refused.
---@class TestPlayer
---@field id integer
---@field name string
---@field identifier string
---@field package handle integer
local TestPlayer = {}

local playerMeta = {
	__index = function(self, key) return TestPlayer[key] or key == "id" and native.id(self.handle) or nil end,
}

---Sends an event from their client.
---@param event string
---@param ... any
---@return TestPlayer
function TestPlayer:emit(event, ...)
	native.emit(self.handle, event, ...)
	return self
end

---Reports that their client is in the world.
---@return TestPlayer
function TestPlayer:spawn()
	return self:emit("open77:session:gameplayReady")
end

---Types a line of chat, or a /command.
---@param text string
---@return TestPlayer
function TestPlayer:say(text)
	return self:emit("chat:submit", text)
end

---Answers the latest callback that they were sent.
---@param ... any
---@return TestPlayer
function TestPlayer:answer(...)
	return self:emit("callback:response", self:last("callback:request") or 0, true, ...)
end

---Closes their connection.
function TestPlayer:leave()
	native.leave(self.handle)
end

---The arguments of each time that they received an event. Of arena:state only the latest is kept.
---@param event string
---@return any[][]
function TestPlayer:received(event)
	return native.received(self.handle, event, false)
end

---The arguments of the last time, or nothing.
---@param event string
---@return any ...
function TestPlayer:last(event)
	local args = native.received(self.handle, event, true)[1] or {}
	return table.unpack(args, 1, args.n or #args)
end

---The text of each line of chat that they received.
---@return string[]
function TestPlayer:chat()
	local lines = {}
	for n, args in ipairs(self:received("chat:addMessage")) do
		lines[n] = args[1].text or args[1] -- A resource that is the chat may send a bare string.
	end
	return lines
end

---Each notification that they were shown, with its id and as it was when it came.
---@return Notification[]
function TestPlayer:notifications()
	local shown = {}
	for n, args in ipairs(self:received("open77:notifications:show")) do
		shown[n] = args[1].definition
		shown[n].id = args[1].id
	end
	return shown
end

---The resources that hold them.
---@return string[]
function TestPlayer:heldBy()
	return native.heldBy(self.handle)
end

---Their body, or nil while they have none.
---@return { phase: "alive"|"dead", position: Position, heading: number, health: number, bucket: integer }?
function TestPlayer:body()
	return native.body(self.handle)
end

---Why their connection ended, or nil while it lasts.
---@return string?
function TestPlayer:closed()
	return native.closed(self.handle)
end

server = {}

---Changes settings before the host starts, as in `{ ["network.maximumPlayers"] = 2 }`.
---@param settings table<string, any>
function server.configure(settings)
	for path, value in pairs(settings) do
		native.configure(path .. "=" .. (type(value) == "table" and not next(value) and "[]" or json.encode(value)))
	end
end

---@param handle integer
---@param name string
---@param identifier string
---@return TestPlayer
local function playerOf(handle, name, identifier)
	return setmetatable({ handle = handle, name = name, identifier = identifier }, playerMeta)
end

---Connects a player. Their identifier is `sim:NAME` unless it is given.
---@param name string
---@param options? { identifier?: string, pingMs?: number }
---@return TestPlayer
function server.join(name, options)
	return playerOf(native.join(name, options))
end

---Those who are connected, in the order they joined.
---@return TestPlayer[]
function server.players()
	local players = {}
	for n, row in ipairs(native.players()) do
		players[n] = playerOf(row.handle, row.name, row.identifier)
	end
	return players
end

---Lets time pass.
---@type fun(ms: number)
server.advance = native.advance

---Moves the clock without running any timer, as on a stalled machine. They run at the next advance.
---@type fun(ms: number)
server.stall = native.stall

---Milliseconds since the host started.
---@type fun(): integer
server.now = native.now

---Runs a console line, and gives the reply as it would be printed.
---@type fun(line: string): string
server.console = native.console

---Reloads a resource. Here and below, time passes while it finishes its work in flight,
---and a load that fails is an error that the case must expect.
---@type fun(resource: string)
server.reload = native.reload
---@type fun(resource: string)
server.stop = native.stop
---@type fun(resource: string)
server.start = native.start
---@type fun(resource: string)
server.restart = native.restart

---Starts or replaces a resource of one script, which has every permission but those that change rights.
---@type fun(resource: string, script: string)
server.add = native.add

---Runs Lua among a resource's globals, lets time pass until it ends, and gives copies of its results.
---@type fun(resource: string, code: string, ...: any): ...
server.run = native.run

---Sends a controller command, as a table or as text, and gives the reply.
---@type fun(command: table|string): table
server.control = native.control

---The events of the controller's log, or those of one type.
---@type fun(type?: string): table[]
server.events = native.events

---The lines that were logged, such as `WRN [lobby] text`.
---@type fun(): string[]
server.logs = native.logs

---Gives a right to an identifier.
---@type fun(identifier: string, right: string)
server.grant = native.grant

---@class ScriptedAnswer
---@field delayMs? number By default 5.
---@field error? string Fails with this.
---@field once? boolean
---@field rows? table[]
---@field insertId? integer
---@field affectedRows? integer
---@field status? integer
---@field body? string
---@field headers? table<string, string>

---Scripts the answer to SQL that has some text in it. The latest script wins, and without one the database is empty.
---@type fun(text: string, answer: ScriptedAnswer)
server.sql = native.sql

---The same for the URLs of HTTP requests. Without a script the answer is 200 with `{}`.
---@type fun(text: string, answer: ScriptedAnswer)
server.http = native.http

---Adds a delay to all later answers of SQL and HTTP.
---@type fun(ms: number)
server.slow = native.slow

---Makes all later answers fail, or work again.
---@type fun(failing: boolean)
server.outage = native.outage

---The SQL that was sent.
---@type fun(): { sql: string, values: any[] }[]
server.queries = native.queries

---The HTTP requests that were made.
---@type fun(): { method: string, url: string, body: string, headers: table<string, string> }[]
server.requests = native.requests

---The calls of a namespace such as "vehicles", or of a resource's exports: all, or those of one function.
---@type fun(target: string, name?: string): { from: string, name: string, args: any[] }[]
server.calls = native.calls

---Each placement that the gate refused, as `FILE:LINE: reason`.
---@type fun(): string[]
server.refusals = native.refusals

---Forgets the frames, log lines, events, calls, queries and requests so far.
---@type fun()
server.forget = native.forget

---Says that an error with some text in it is logged in this case. Any other fails the case.
---@type fun(text: string)
server.expectError = native.expectError

local described = { players = {}, sends = {}, consoles = {}, setups = {}, invariants = {} }

explore = {}

---Adds someone to those who may join.
---@param name string
---@param identifier? string
function explore.player(name, identifier)
	table.insert(described.players, { name = name, identifier = identifier })
end

---Says what a client may send. An event that is described is sent in no other way.
---@param event string
---@param ... any
function explore.send(event, ...)
	table.insert(described.sends, { event = event, args = { ... } })
end

---Says what a player may type.
---@param text string
function explore.say(text)
	explore.send("chat:submit", text)
end

---Says what an operator may type.
---@param line string
function explore.console(line)
	table.insert(described.consoles, line)
end

---Runs a function before each schedule, for `server.sql` and the like.
---@param body function
function explore.setup(body)
	table.insert(described.setups, body)
end

---Adds a check that must hold after every step. It fails by raising an error, or by giving false.
---@param name string
---@param check fun(): boolean?
function explore.invariant(name, check)
	table.insert(described.invariants, { name = name, check = check })
end

---Sets a case up as `readyroom explore` does, from the tests/explore.lua files. Saved findings call it.
function explore.begin()
	for _, list in pairs(described) do
		table.move({}, 1, #list, 1, list)
	end
	native.include()
	for _, setup in ipairs(described.setups) do
		setup()
	end
end

---Raises an error if an invariant does not hold.
function explore.check()
	for _, invariant in ipairs(described.invariants) do
		local ok, result = pcall(invariant.check)
		-- One that looks into a resource has nothing to say while a schedule has that stopped.
		if result == false or not ok and not tostring(result):find("is not running: it is stopped", 1, true) then
			local why = ok and "" or ": " .. tostring(result)
			error(("%s: the invariant %q does not hold%s"):format(native.definedAt(invariant.check), invariant.name, why), 0)
		end
	end
end

return {
	cases = cases,
	described = described,
	run = function(n)
		for _, before in ipairs(cases[n].before) do
			before()
		end
		cases[n].body()
	end,
}
