local PASSWORD = "correct horse + 100% é"
local HOME = "192.0.2.1"

-- Sends the form as a browser does, and returns the status and the link that it leads to.
local function submit(intent, name, password, address)
	local encoded = password:gsub("%W", function(byte)
		return ("%%%02X"):format(byte:byte())
	end)
	local request = {
		method = "POST",
		headers = {},
		remoteAddress = address or HOME,
		body = ("name=%s&password=%s&intent=%s"):format(name, encoded, intent),
	}
	return server.run("accounts", [[
		local status, link
		local function send(code, _, headers)
			status, link = code, headers.Location
		end
		require("form").serve(..., { send = send })
		return status, link
	]], request)
end

local function statusOf(...)
	return (submit(...))
end

local function claimsIn(link)
	server.add("decoder", "")
	local payload = link:match("ticket=.-%.(.-)%.")
	return server.run("decoder", "return json.decode(Open77.crypto.base64Decode(..., true))", payload)
end

describe("an account", function()
	beforeEach(function()
		expect(statusOf("register", "Ada", PASSWORD)).toEqual(303)
	end)

	it("signs in under its identifier, in any letter case", function()
		local _, link = submit("signIn", "ADA", PASSWORD)
		expect(claimsIn(link)).toMatch({ sub = "accounts:ada", name = "Ada" })
	end)

	it("cannot be registered again", function()
		expect(statusOf("register", "aDa", "another password")).toEqual(409)
		expect(statusOf("signIn", "Ada", "another password")).toEqual(403)
	end)

	it("goes to one of two who register at once", function()
		local outcomes = server.run("accounts", [[
			local outcomes = {}
			for n = 1, 2 do
				CreateThread(function()
					outcomes[n] = select(2, require("accounts").register("Bob", "password of " .. n, "::1")) or "ok"
				end)
			end
			Wait(1000)
			return outcomes
		]])
		expect(outcomes).toEqual({ "ok", "name_taken" })
	end)

	it("needs a plain name and a long password", function()
		for _, name in ipairs({ "", "Al", "A:b", "Server", ("x"):rep(21) }) do
			expect(statusOf("register", name, PASSWORD)).toEqual(400)
		end
		for _, password in ipairs({ "", "too short", ("é"):rep(9), ("x"):rep(1025) }) do
			expect(statusOf("register", "Bob", password)).toEqual(400)
		end
	end)

	it("cannot pass for the server or its staff", function()
		for _, name in ipairs({ "Moderator", "SYSTEM", "_server_", "Admin1", "ConsoIe", "M0derator" }) do
			expect(statusOf("register", name, PASSWORD)).toEqual(400)
		end
		expect(statusOf("register", "Observer", PASSWORD)).toEqual(303)
	end)

	it("survives a restart, with no password in the store", function()
		server.restart("accounts")
		expect(statusOf("signIn", "Ada", PASSWORD)).toEqual(303)
		local stored = server.run("accounts", "return Open77.kvp.get('accounts:ada')")
		expect(stored).toContain("$argon2id$")
		expect(stored).never.toContain("horse")
	end)

	it("takes ten guesses from a network in ten minutes", function()
		for n = 1, 10 do
			expect(statusOf("signIn", "Ada", "guess", "2001:db8::" .. n)).toEqual(403)
		end
		expect(statusOf("signIn", "Ada", PASSWORD, "2001:db8::1:2:3:4")).toEqual(429)
		expect(statusOf("signIn", "Ada", PASSWORD, "2001:db8:0:1::1")).toEqual(303)
		server.advance(10 * 60 * 1000)
		expect(statusOf("signIn", "Ada", PASSWORD, "2001:db8::1")).toEqual(303)
	end)

	it("takes thirty guesses in all, and still lets its owner in from home", function()
		for n = 1, 30 do
			expect(statusOf("signIn", "Ada", "guess", "198.51.100." .. n)).toEqual(403)
		end
		expect(statusOf("signIn", "Ada", PASSWORD, "198.51.100.99")).toEqual(429)
		for _ = 1, 20 do
			expect(statusOf("signIn", "Ada", PASSWORD, HOME)).toEqual(303)
		end
	end)

	it("becomes an admin at the console", function()
		local ada = server.join("Ada", { identifier = "accounts:ada" })
		ada:say("/announce too early")
		server.console("acl.role add accounts:ada admin")
		ada:say("/announce hello")
		expect(ada:chat()).toEqual({ "You may not use /announce.", "hello" })
	end)
end)

it("a guest is sent to the form, and a password after /login goes nowhere", function()
	server.add("listener", [[AddEventHandler("chatCommand", print) AddEventHandler("chatMessage", print)]])
	local guest = server.join("Ada", { identifier = "guest:1" })
	guest:say("/login Ada " .. PASSWORD)
	expect(guest:chat()).toMatch({ "/accounts/", "/accounts/" })
	expect(table.concat(server.logs())).never.toContain("horse")
end)
