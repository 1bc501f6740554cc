-- Attaches a Luanti server to Readyroom over the game link. Each file of the mod has one topic:
--
--   link      numbered messages to and from Readyroom, over HTTP
--   visits    who is on, and what Readyroom calls them
--   gate      joining, leaving, and who is held
--   hold      what being held or frozen does to a player
--   bodies    positions, health, deaths and respawns
--   teleport  finding a place to stand, and moving a player there
--   chat      chat lines, chat commands and name tags
--   commands  what scripts can ask of the game
--   events    what the game tells scripts
--   convert   coordinates and text

local DEFAULT_URL = "http://127.0.0.1:7777/game"

-- The HTTP API stays in this file. Other mods can replace a global such as loadfile, and so could take anything
-- that is passed on. They cannot change a setting whose name starts with "secure.".
local http = core.request_http_api and core.request_http_api()
local url = core.settings:get("secure.readyroom_url") or DEFAULT_URL
local token = core.settings:get("secure.readyroom_token") or ""

---@class Mod
---@field post? fun(body: string, timeout: number, callback: fun(response: HttpResponse)) Nil if settings are missing.
local mod = {}

if not http then
	core.log("error", "[readyroom] The mod may not use HTTP. Add readyroom to secure.http_mods in minetest.conf.")
elseif not token:find("^[!-~]+$") then
	core.log("error", "[readyroom] Set secure.readyroom_token in minetest.conf to Readyroom's game token.")
else
	function mod.post(body, timeout, callback)
		http.fetch({
			url = url,
			method = "POST",
			extra_headers = { "Authorization: Bearer " .. token, "Content-Type: application/json" },
			data = body,
			timeout = timeout,
			quiet = true,
		}, callback)
	end
end

---Runs a file of the mod, which gets the files that were loaded before it as `...`.
---@param name string
---@return any
local function load_topic(name)
	return assert(loadfile(core.get_modpath("readyroom") .. "/" .. name .. ".lua"))(mod)
end

mod.convert = load_topic("convert") --[[@as Convert]]
mod.link = load_topic("link") --[[@as Link]]
mod.visits = load_topic("visits") --[[@as Visits]]
mod.hold = load_topic("hold") --[[@as Hold]]
mod.teleport = load_topic("teleport") --[[@as Teleport]]
load_topic("gate")
load_topic("bodies")
load_topic("chat")

---What other mods can use.
readyroom = {
	register_command = load_topic("commands"),
	emit = load_topic("events"),
}
