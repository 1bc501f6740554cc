package engine_test

import (
	"testing"
	"time"

	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/enginetest"
)

// door returns a resource that checks connections with a handler's body, and another that prints each rejection.
func door(handler string) enginetest.Files {
	return enginetest.Files{
		"door/open77.lua": `server_script "main.lua" permission "players.gate"`,
		"door/main.lua": `AddEventHandler("playerConnecting", function(name, setKickReason, deferrals)
			` + handler + `
		end)`,
		"watcher": `AddEventHandler("onPlayerRejected", print)`,
	}
}

func TestEveryConnectionCheckEndsInAnAnswer(t *testing.T) {
	for handler, want := range map[string]string{
		// These accept the player.
		``:          "",
		`Wait(100)`: "",
		`deferrals.defer() deferrals.update("hm") deferrals.done()`:           "",
		`deferrals.defer() SetTimeout(7999, function() deferrals.done() end)`: "",

		// These refuse the player.
		`deferrals.done("no") assert(select(2, deferrals.done()) == "gate_already_decided")`: "no",

		`deferrals.done("")`:                     "Connection refused by the server.",
		`deferrals.done(("é"):rep(99))`:          "éé...é",
		`setKickReason("go away") CancelEvent()`: "go away",
		`CancelEvent()`:                          "refused",

		// These never decide.
		`deferrals.defer()`:            "connection_gate_timeout",
		`Wait(1e6)`:                    "connection_gate_timeout",
		`deferrals.defer() error("x")`: "connection_gate_failed...",
		`deferrals.update(nil)`:        "connection_gate_failed...",
	} {
		h := setup.Start(t, door(handler), "network.maximumPlayers=1")
		ada := h.Join("ada")
		h.Advance(8 * time.Second)
		hosttest.ExpectLines(t, []string{ada.Gone}, want)

		said := h.Said()
		admittedAsWanted := (ada.ID == 1) == (want == "") && h.Humans() == ada.ID
		rejectionAnnounced := want == "" || said[len(said)-1] == "watcher: ada ada refused "+ada.Gone
		if !admittedAsWanted || !rejectionAnnounced {
			t.Errorf("%s: id %d, %q", handler, ada.ID, said)
		}
	}
}

func TestAllChecksMustAcceptAndTheSeatIsTakenLast(t *testing.T) {
	scripts := door(`deferrals.defer() Wait(name == "ada" and 200 or 100) deferrals.done()`)
	scripts["second/open77.lua"] = scripts["door/open77.lua"]
	scripts["second/main.lua"] = `AddEventHandler("onPlayerConnecting", function(p, d)
		if p.userId == "eve" then d.done("not " .. p.name) end
	end)`
	scripts["unasked"] = `AddEventHandler("playerConnecting", function(_, _, d) d.done("never") end)`
	h := setup.Start(t, scripts, "network.maximumPlayers=1")
	ada := h.Join("ada")
	bob := h.Join("bob")
	quitter := h.Join("quitter")
	h.Join("eve")
	bob.Spawn() // before the welcome
	quitter.Leave()
	h.Advance(time.Minute)
	h.Expect(`WRN unasked: unasked/main.lua:1: permission denied...permission "players.gate"`,
		"watcher: eve eve refused not eve", "watcher: ada ada serverfull server_full")
	if ada.ID != 0 || bob.ID != 1 || bob.Life == nil || quitter.ID != 0 {
		t.Errorf("the ids are %d, %d and %d", ada.ID, bob.ID, quitter.ID)
	}
}

func TestACheckThatIsNotRunningAdmitsNobody(t *testing.T) {
	h := setup.Start(t, door(`deferrals.defer()`))
	first := h.Join("ada")
	_ = h.Reload("door")
	second := h.Join("ada")
	h.Write(enginetest.Files{"door/open77.lua": `permission "players.gate`})
	h.Act(func() { h.Refresh(h.Scanner.Scan()) })
	_ = h.Restart("door")
	third := h.Join("ada")
	h.Stop("door")
	hosttest.ExpectLines(t, []string{first.Gone, second.Gone, third.Gone, h.Join("ada").Gone},
		"connection_gate_failed...", "connection_gate_failed...", "connection_gate_unavailable...", "")
}

func TestABanDuringTheChecksStands(t *testing.T) {
	h := setup.Start(t, door(`Wait(100)`))
	ada := h.Join("ada")
	h.Act(func() { h.Ban("ada", "", "late", 0) })
	h.Advance(time.Second)
	hosttest.ExpectLines(t, []string{ada.Gone}, "banned: late")
}

func TestACheckIsToldWhetherTheIdentityIsVerified(t *testing.T) {
	scripts := door("")
	scripts["door/main.lua"] = `AddEventHandler("onPlayerConnecting", function(p)
		print(p.userId, p.ticket, p.guest)
	end)`
	h := setup.Start(t, scripts)
	h.Join("ada")
	h.Expect("door: ada true false")
}
