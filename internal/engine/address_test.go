package engine_test

import (
	"strings"
	"testing"
	"time"

	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/enginetest"
)

const (
	home      = "203.0.113.7"
	elsewhere = "198.51.100.9"

	addressBanned = "a guest from your address is banned"
	addressFull   = "too_many_guests"
)

// slowCheck keeps every joiner waiting for a second.
var slowCheck = files{
	"door/open77.lua": `server_script "main.lua" permission "players.gate"`,
	"door/main.lua":   `AddEventHandler("onPlayerConnecting", function() Wait(1000) end)`,
}

func joinFrom(h *enginetest.Host, address, identifier string) *hosttest.Client {
	return h.JoinFrom(address, engine.Identity{Identifier: identifier, Name: identifier})
}

func expectOn(t *testing.T, clients ...*hosttest.Client) {
	t.Helper()
	for _, c := range clients {
		if c.ID == 0 || c.Gone != "" {
			t.Fatalf("%s is not on: %q", c.Identifier, c.Gone)
		}
	}
}

func expectGone(t *testing.T, c *hosttest.Client, reason string) {
	t.Helper()
	if !strings.Contains(c.Gone, reason) {
		t.Fatalf("%s is gone with %q, and not with %q", c.Identifier, c.Gone, reason)
	}
}

func ban(h *enginetest.Host, identifier string, length time.Duration) {
	h.Act(func() { h.Ban(identifier, "", "cheating", length) })
}

func TestAGuestsBanKeepsOnlyNewGuestsFromTheirAddress(t *testing.T) {
	h := setup.Start(t, nil)
	mallory := joinFrom(h, home, "guest:mallory")
	housemate := joinFrom(h, home, "guest:housemate")
	ban(h, "guest:mallory", time.Hour)
	expectGone(t, mallory, "cheating")
	expectGone(t, joinFrom(h, home, "guest:again"), addressBanned)
	expectGone(t, joinFrom(h, "::ffff:"+home, "guest:again"), addressBanned)

	h.Act(func() { h.Access.Allow("guest:friend", "", "console", h.Now()) })
	expectOn(t, housemate, joinFrom(h, home, "ada"), joinFrom(h, home, "guest:friend"))
	expectOn(t, joinFrom(h, elsewhere, "guest:stranger"))

	h.Advance(time.Hour)
	expectOn(t, joinFrom(h, home, "guest:again"))
}

func TestABanCoversTheWholeIPv6Network(t *testing.T) {
	h := setup.Start(t, nil)
	joinFrom(h, "2001:db8:0:1::1", "guest:mallory")
	ban(h, "guest:mallory", 0)
	expectGone(t, joinFrom(h, "2001:db8:0:1::2", "guest:again"), addressBanned)
	expectOn(t, joinFrom(h, "2001:db8:0:2::1", "guest:stranger"))
}

func TestSharedAddressesAreNeitherBannedNorLimited(t *testing.T) {
	for _, address := range []string{"127.0.0.1", "::1", "10.0.0.5", ""} {
		h := setup.Start(t, nil, "network.trustedProxies=10.0.0.5", "network.maximumGuestsPerAddress=1")
		joinFrom(h, address, "guest:mallory")
		ban(h, "guest:mallory", 0)
		expectOn(t, joinFrom(h, address, "guest:a"), joinFrom(h, address, "guest:b"))
	}
}

func TestATicketedPlayersBanCoversNoAddress(t *testing.T) {
	h := setup.Start(t, nil)
	joinFrom(h, home, "mallory")
	ban(h, "mallory", 0)
	expectOn(t, joinFrom(h, home, "guest:a"))
}

func TestABanCoversAGuestWhoHasJustLeft(t *testing.T) {
	h := setup.Start(t, nil)
	joinFrom(h, elsewhere, "guest:early").Leave()
	late := joinFrom(h, home, "guest:late")
	h.Advance(2 * time.Hour)
	late.Leave()
	ban(h, "guest:early", 0)
	ban(h, "guest:late", 3*time.Hour)
	expectOn(t, joinFrom(h, elsewhere, "guest:a"))
	expectGone(t, joinFrom(h, home, "guest:b"), addressBanned)

	// A longer ban keeps the address, although the host has forgotten the guest.
	h.Advance(2 * time.Hour)
	ban(h, "guest:late", 0)
	h.Advance(2 * time.Hour)
	expectGone(t, joinFrom(h, home, "guest:b"), addressBanned)
}

func TestABanReachesGuestsWhoAreInTheConnectionChecks(t *testing.T) {
	h := setup.Start(t, slowCheck)
	mallory := joinFrom(h, home, "guest:mallory")
	twin := joinFrom(h, home, "guest:twin")
	ban(h, "guest:mallory", 0)
	h.Advance(time.Second)
	expectGone(t, mallory, "cheating")
	expectGone(t, twin, addressBanned)
}

func TestABanMadeAsAConnectionIsReplacedKeepsTheNewOneOut(t *testing.T) {
	h := setup.Start(t, files{
		"a/open77.lua": `server_script "main.lua" permission "players.access"`,
		"a/main.lua":   `AddEventHandler("playerDropped", function() Open77.access.ban("ada", "fled") end)`,
	})
	joinFrom(h, home, "ada")
	expectGone(t, joinFrom(h, home, "ada"), "banned: fled")
}

func TestAnAddressHasALimitOfGuests(t *testing.T) {
	h := setup.Start(t, nil, "network.maximumGuestsPerAddress=2")
	first := joinFrom(h, home, "guest:a")
	second := joinFrom(h, home, "guest:b")
	expectGone(t, joinFrom(h, home, "guest:c"), addressFull)
	traveller := joinFrom(h, elsewhere, "guest:d")
	expectOn(t, joinFrom(h, home, "ada"), joinFrom(h, home, "guest:a"))
	expectGone(t, first, "replaced")

	// Moving in from another address must not be a way around the limit.
	expectGone(t, joinFrom(h, home, "guest:d"), addressFull)
	expectOn(t, traveller)

	second.Leave()
	expectOn(t, joinFrom(h, home, "guest:c"))
	expectGone(t, joinFrom(h, home, "guest:e"), addressFull)
}

func TestTheLimitHoldsForGuestsWhoAreCheckedTogether(t *testing.T) {
	h := setup.Start(t, slowCheck, "network.maximumGuestsPerAddress=2")
	first := joinFrom(h, home, "guest:a")
	second := joinFrom(h, home, "guest:b")
	third := joinFrom(h, home, "guest:c")
	h.Advance(time.Second)
	expectOn(t, first, second)
	expectGone(t, third, addressFull)
}

func TestOnlyAResourceWithThePermissionLearnsAnAddress(t *testing.T) {
	const script = `
		AddEventHandler("onPlayerConnecting", function(player) print("check", player.endpoint) end)
		AddEventHandler("onPlayerReady", function(id)
			print("on", Open77.players.identifiers(id).endpoint)
			BanPlayer(id, "cheating")
			print("ban", Open77.access.status().bans[1].address)
		end)
		AddEventHandler("onPlayerRejected", function(_, _, _, message) print(message) end)`
	const manifest = `server_script "main.lua" permissions { "players.gate", "players.ban", "players.access" }`
	const refusal = "a: banned: " + addressBanned + ", so you need a ticket to join"
	cases := map[string][]string{
		"": {"a: check nil", "a: on nil", "a: ban nil", refusal},
		`permission "players.identity.sensitive"`: {
			"a: check 203.0.113.7:4000", "a: on 203.0.113.7:4000", "a: ban 203.0.113.7", refusal,
		},
	}
	for permission, want := range cases {
		h := setup.Start(t, files{"a/open77.lua": manifest + permission, "a/main.lua": script})
		joinFrom(h, home+":4000", "guest:mallory")
		joinFrom(h, home, "guest:again")
		h.Expect(want...)
	}
}
