package engine_test

import (
	"testing"

	"github.com/readyroom/readyroom/host/hosttest"
)

func TestWhoGetsASeat(t *testing.T) {
	h := setup.Start(t, files{"a": `
		AddEventHandler("onPlayerConnected", function(id, name) print("came", id, name) end)
		AddEventHandler("playerDropped", function(why) print("left", source, why) end)`}, "network.maximumPlayers=3")
	h.Join("guest:old")
	h.Join("guest:new")
	h.Join("ada")
	h.Said()
	hosttest.ExpectLines(t, h.Join("guest:late").Received(""), `["session:closed","server_full"]`)
	h.Join("bob")
	h.Expect("a: left 2 server_full: ...", "a: came 2 bob")
	h.Join("ada")
	h.Expect("a: left 3 replaced: ...", "a: came 3 ada")
	h.Join("cy")
	h.Expect("a: left 1 server_full: ...", "a: came 1 cy")
	hosttest.ExpectLines(t, h.Join("dee").Received(""), `["session:closed","server_full"]`)
}

func TestGuestsCanBeShutOut(t *testing.T) {
	h := setup.Start(t, nil, "network.allowGuests=false")
	hosttest.ExpectLines(t, h.Join("guest:x").Received(""), `["session:closed","ticket_required: ..."]`)
}

func TestAKickWaitsForTheTaskAndTheFirstReasonWins(t *testing.T) {
	h := setup.Start(t, files{"a": onGo(`
		DropPlayer(source, "first")
		DropPlayer(source, "second")
		print(GetPlayerName(source), DropPlayer(9))`)})
	ada := h.Join("ada")
	ada.Emit(`["go"]`)
	h.Expect("a: ada false player_not_found")
	hosttest.ExpectLines(t, ada.Received("session:closed"), `["session:closed","first"]`)
}
