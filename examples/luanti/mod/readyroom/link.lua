-- The game link over HTTP. One request stays open to wait for orders, and a second one carries reports.
-- Both sides number their messages and repeat them until they are acknowledged, so a failed request loses nothing.

---@type Mod
local mod = ...

local POLL_SECONDS = 20
-- A request may take this much longer than it asks Readyroom to wait.
local TIMEOUT_SECONDS = 5
local MAX_RETRY_SECONDS = 5
-- Luanti logs every refused request, so a wrong token is tried seldom.
local TOKEN_RETRY_SECONDS = 60
local MAX_QUEUED_BYTES = 1024 * 1024
local MAX_BATCH_MESSAGES = 256
local MAX_MESSAGE_BYTES = 16 * 1024
local MAX_BATCH_BYTES = 48 * 1024
local RELEASE_AFTER_SECONDS = tonumber(core.settings:get("secure.readyroom_release_after")) or 600

---@class Order A message from Readyroom. Each type has only some of the fields.
---@field type string
---@field id? integer Asks for an answer.
---@field player string
---@field players string[]
---@field playerId integer
---@field position? Vector
---@field heading? number
---@field health number
---@field points number
---@field reason? string
---@field author? string
---@field text string
---@field tag? string
---@field name string
---@field args? any[]
---@field message string

---@class Session
---@field id string
---@field queue string[] The reports that are not acknowledged yet, as JSON.
---@field queued_bytes integer
---@field acknowledged integer The number of the last report that Readyroom has had.
---@field received integer The number of the last order that was carried out.
---@field attached? boolean Whether Readyroom has accepted the hello.
---@field busy table<"poll"|"send", boolean> Which requests are open.

---@class Link
---@field orders table<string, fun(order: Order)> The handler for each type of order.
---@field on_attached fun()[] Called when a session has begun. Readyroom then knows of no player.
---@field on_abandoned fun()[] Called when Readyroom has been away for too long.
local link = { orders = {}, on_attached = {}, on_abandoned = {} }

---@type Session
local session
local abandoned = false
local retry_at = 0
local retry_delay = 0
---The last problem that was logged, so that a lasting one is logged once.
---@type string?
local problem

---Returns the seconds on a clock that never goes back.
---@return number
function link.now()
	return core.get_us_time() / 1e6
end

---When Readyroom stopped answering, or nil while it answers.
---@type number?
local away_since = link.now()

---@param callbacks fun()[]
local function run_all(callbacks)
	for _, callback in ipairs(callbacks) do
		callback()
	end
end

---@param json string
local function enqueue(json)
	table.insert(session.queue, json)
	session.queued_bytes = session.queued_bytes + #json
end

---Drops the session with all that is queued, and queues the hello of a new one.
local function start_session()
	local abilities = { "bodies", "positions", "placement", "freezing", "labels", "commands" }
	-- Without this setting the engine ignores every attempt to lower a player's health.
	if core.settings:get_bool("enable_damage") then
		table.insert(abilities, "health")
	end

	local id = core.sha1(("%d %f %f"):format(os.time(), link.now(), math.random()))
	session = { id = id, queue = {}, queued_bytes = 0, acknowledged = 0, received = 0, busy = {} }
	enqueue(assert(core.write_json({ type = "hello", name = "Luanti", abilities = abilities })))
end

---Notes that Readyroom is away, and puts off the next request.
---@param message string
---@param delay? number By default the delay grows with each failure.
local function fail(message, delay)
	if message ~= problem then
		problem = message
		core.log("error", "[readyroom] " .. message)
	end
	away_since = away_since or link.now()
	retry_delay = math.min(retry_delay + 0.5, MAX_RETRY_SECONDS)
	retry_at = link.now() + (delay or retry_delay)
end

---Returns whether Readyroom is there and answering.
---@return boolean
function link.is_up()
	return session.attached == true and not away_since
end

---Returns whether Readyroom is up and has had every report.
---@return boolean
function link.is_idle()
	return link.is_up() and #session.queue == 0
end

---Returns whether Readyroom has been away for so long that nobody is to be held.
---@return boolean
function link.is_abandoned()
	return abandoned
end

---Returns whether the queue is so full that reports which can be spared should be left out.
---@return boolean
function link.is_congested()
	return session.queued_bytes > MAX_QUEUED_BYTES / 2
end

---Queues a report. Between sessions it is dropped, since a session starts by reporting everything afresh.
---@param report table
---@return boolean valid False if the report is too large, or has a value that JSON cannot carry.
function link.report(report)
	local json = core.write_json(report)
	if not json or #json > MAX_MESSAGE_BYTES then
		return false
	end

	if session.queued_bytes + #json > MAX_QUEUED_BYTES then
		fail("Too many reports are waiting for Readyroom. Starting a new session.")
		start_session()
	elseif session.attached then
		enqueue(json)
	end
	return true
end

---Answers an order, if it asks for an answer.
---@param order Order
---@param answer { error: string?, position: Vector?, heading: number?, result: any }
function link.answer(order, answer)
	local report = { type = "done", id = order.id }
	for field, value in pairs(answer) do
		report[field] = value
	end
	if order.id and not link.report(report) then
		link.answer(order, { error = "invalid_result" })
	end
end

function link.orders.invalid(order)
	core.log("warning", "[readyroom] Readyroom refused a report: " .. order.message)
end

---Takes a batch from Readyroom. Answers can overtake each other, so it may repeat what has been handled.
---@param batch { ack: integer, first: integer, messages: Order[]? }
local function receive(batch)
	local current = session
	while current.acknowledged < batch.ack and #current.queue > 0 do
		current.queued_bytes = current.queued_bytes - #table.remove(current.queue, 1)
		current.acknowledged = current.acknowledged + 1
	end

	if away_since or not current.attached then
		core.log("action", "[readyroom] Attached to Readyroom.")
	end
	away_since = nil
	problem = nil
	abandoned = false
	retry_at = 0
	retry_delay = 0
	if not current.attached then
		current.attached = true
		run_all(link.on_attached)
	end

	for index, order in ipairs(batch.messages or {}) do
		if current == session and batch.first + index - 1 == current.received + 1 then
			current.received = current.received + 1
			local handler = link.orders[order.type]
			if handler then
				handler(order)
			else
				link.answer(order, { error = "unsupported_by_game" })
			end
		end
	end
end

---@param response HttpResponse
local function handle_response(response)
	local body = response.succeeded and response.data:find("^%s*{") and core.parse_json(response.data) or {}
	if not response.succeeded then
		fail("Readyroom does not answer. Check that it runs, and check secure.readyroom_url.")
	elseif response.code == 200 and body.session == session.id then
		receive(body)
	elseif response.code == 401 then
		fail("Readyroom refused the token. Set secure.readyroom_token to its game token.", TOKEN_RETRY_SECONDS)
	elseif body.error == "busy" then
		fail("Readyroom has another game attached. Waiting for that game to go.")
	elseif body.error == "unknown_session" then
		fail("Readyroom has ended the session. Starting a new one.", 0)
		start_session()
	elseif body.error == "invalid_batch" or body.error == "too_large" then
		fail(("Readyroom refused a batch (%s). Starting a new session."):format(tostring(body.message)))
		start_session()
	else
		local reason = tostring(body.message or "check secure.readyroom_url, and that game.kind is link")
		fail(("Readyroom answered with status %d: %s."):format(response.code, reason))
	end
end

---Returns the body of a request, with as many of the queued reports as fit.
---@param wait integer
---@return string
local function encode_batch(wait)
	local count = 0
	local bytes = 0
	while count < math.min(#session.queue, MAX_BATCH_MESSAGES) and bytes < MAX_BATCH_BYTES do
		count = count + 1
		bytes = bytes + #session.queue[count]
	end

	local format = '{"version":1,"session":"%s","ack":%d,"first":%d,"wait":%d,"messages":[%s]}'
	local messages = table.concat(session.queue, ",", 1, count)
	return format:format(session.id, session.received, session.acknowledged + 1, wait, messages)
end

---Opens a request of a kind, unless one is open.
---@param kind "poll"|"send"
local function request(kind)
	local current = session
	if current.busy[kind] or not mod.post then
		return
	end

	current.busy[kind] = true
	local wait = kind == "poll" and POLL_SECONDS or 0
	mod.post(encode_batch(wait), wait + TIMEOUT_SECONDS, function(response)
		current.busy[kind] = false
		if current == session then
			handle_response(response)
		end
	end)
end

core.register_globalstep(function()
	if away_since and not abandoned and link.now() - away_since > RELEASE_AFTER_SECONDS then
		core.log("warning", "[readyroom] Readyroom has been away for too long. Nobody is held until it is back.")
		abandoned = true
		start_session()
		run_all(link.on_abandoned)
	end

	if link.is_up() then
		request("poll")
	end
	if not link.is_idle() and link.now() >= retry_at then
		request("send")
	end
end)

start_session()

return link
