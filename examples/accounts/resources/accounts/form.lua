-- Serves the form, and sends whoever passes it to the Play page with their ticket.

local accounts = require("accounts")

local MAX_BODY_BYTES = 4096

-- The page shows only this file's own texts, so nothing in it needs escaping.
local PAGE = [[
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Sign in</title>
<h1>Sign in</h1>
<p role="alert">%s</p>
<form method="post">
<p><label>Name <input name="name" autocomplete="username" required autofocus></label>
<p><label>Password <input name="password" type="password" autocomplete="current-password" required></label>
<p><button name="intent" value="signIn">Sign in</button> <button name="intent" value="register">Register</button>
</form>
]]

local PAGE_HEADERS = {
	["Content-Type"] = "text/html; charset=utf-8",
	["Content-Security-Policy"] = "default-src 'none'; frame-ancestors 'none'",
}

---@type table<Refusal|"bad_request", { status: integer, text: string }>
local REFUSALS = {
	bad_request = { status = 400, text = "Please use this form." },
	bad_name = { status = 400, text = "Choose another name, of 3 to 20 letters, digits or underscores." },
	bad_password = { status = 400, text = "A password needs at least 10 characters, and at most 1,024 bytes." },
	name_taken = { status = 409, text = "That name is taken." },
	wrong_password = { status = 403, text = "The name or the password is wrong." },
	too_many_attempts = { status = 429, text = "There were too many attempts. Try again in ten minutes." },
	unavailable = { status = 503, text = "The server cannot do that at the moment." },
}

local form = {}

---Reads a body of the type application/x-www-form-urlencoded.
---@param body string
---@return table<string, string>
local function readFields(body)
	local fields = {}
	for name, value in body:gmatch("([^&=]*)=?([^&]*)") do
		fields[name] = value:gsub("%+", " "):gsub("%%(%x%x)", function(digits)
			return string.char(tonumber(digits, 16))
		end)
	end
	return fields
end

---@param request HttpRequest
---@return string? ticket
---@return Refusal|"bad_request"|nil
local function submit(request)
	-- Another site must not sign its visitors in, or spend their attempts.
	if request.headers["sec-fetch-site"] == "cross-site" or #request.body > MAX_BODY_BYTES then
		return nil, "bad_request"
	end
	local fields = readFields(request.body)
	local act = fields.intent == "register" and accounts.register or accounts.signIn
	return act(fields.name or "", fields.password or "", request.remoteAddress)
end

---@param request HttpRequest
---@param response HttpResponse
function form.serve(request, response)
	if request.method ~= "POST" then
		response.send(200, PAGE:format(""), PAGE_HEADERS)
		return
	end

	local ticket, reason = submit(request)
	if not ticket then
		local refusal = REFUSALS[reason]
		response.send(refusal.status, PAGE:format(refusal.text), PAGE_HEADERS)
		return
	end

	-- A browser sends what follows # to no server, so the ticket is in no proxy's log.
	local link = GetConvar("accounts_page_url", "") .. "#play&ticket=" .. ticket
	response.send(303, "", { Location = link, ["Cache-Control"] = "no-store" })
end

return form
