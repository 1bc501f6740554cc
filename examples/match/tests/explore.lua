-- What `readyroom explore` should try, and what must always hold.

explore.player("Ada")
explore.player("Bob")

for _, line in ipairs({ "!ready", "!ready", "!unready", "!forceready", "!swap" }) do
	explore.say(line)
end
for _, line in ipairs({ "match start", "match cancel", "match restart", "match load @roster.jsonc" }) do
	explore.console(line)
end

explore.invariant("no match ends twice", function()
	local ended = {}
	for _, event in ipairs(server.events("map_end")) do
		expect(ended[event.match_id]).toEqual(nil)
		ended[event.match_id] = true
	end
end)
