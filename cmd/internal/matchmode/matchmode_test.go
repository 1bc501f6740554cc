package matchmode_test

import (
	"math"
	"testing"

	"github.com/readyroom/readyroom/cmd/internal/fleet"
	"github.com/readyroom/readyroom/cmd/internal/matchmode"
	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/cmd/internal/server"
	"github.com/readyroom/readyroom/internal/controller"
)

// startMatchHost starts a virtual host that runs the real gamemode.
func startMatchHost(t *testing.T) (*rig.Rig, fleet.Send) {
	folder, err := new(server.Program).OpenFolder(t.TempDir(), `resources.load=["match"]`)
	if err != nil {
		t.Fatal(err)
	}
	plan, err := rig.NewPlan(folder)
	if err != nil {
		t.Fatal(err)
	}
	r := plan.New()
	t.Cleanup(r.Close)
	r.Start()
	return r, func(command string) []byte { return r.Control([]byte(command)) }
}

func configOf(id string) []byte {
	const roster = `{
		"team1": {"name": "Red", "players": ["76561198000000101"]},
		"team2": {"name": "Blue", "players": ["76561198000000201"]}
	}`
	return []byte(`{"match_id": "` + id + `", "roster": ` + roster + "}")
}

func TestTheGamemodeKeepsTheContractOfAFleet(t *testing.T) {
	var mode matchmode.Gamemode
	r, send := startMatchHost(t)
	expectCurrent := func(want string) {
		t.Helper()
		if id, err := mode.CurrentMatch(send); id != want || err != nil {
			t.Fatalf("the current match is %q (%v), want %q", id, err, want)
		}
	}
	expectLoad := func(config []byte, want fleet.Outcome) {
		t.Helper()
		if verdict, err := mode.Load(send, config); verdict.Outcome != want || err != nil {
			t.Fatalf("loading %s gives %+v (%v), want the outcome %d", config, verdict, err, want)
		}
	}

	expectCurrent("")
	expectLoad([]byte(`{"match_id": "wrong"}`), fleet.Reject)
	expectLoad(configOf("first"), fleet.Accept)
	expectLoad(configOf("first"), fleet.Accept)
	expectLoad(configOf("second"), fleet.GiveBack)
	expectCurrent("first")

	if refusal := controller.RefusalIn(send(`{"type": "cancel_match"}`)); refusal != nil {
		t.Fatal(refusal)
	}
	expectLoad(configOf("first"), fleet.Reject)

	events, err := controller.Of(r.Host).Log.Read(0, math.MaxInt, math.MaxInt)
	if err != nil {
		t.Fatal(err)
	}
	var reasons []string
	for _, frame := range events.Frames {
		if reason, ended := mode.EndOf(frame.Event); ended {
			reasons = append(reasons, reason)
		}
	}
	if len(reasons) != 1 || reasons[0] == "" {
		t.Errorf("the events end the match with the reasons %q", reasons)
	}
}

func TestALoadWithoutAnAnswerHasNoVerdict(t *testing.T) {
	for _, code := range []string{controller.CodeTimeout, controller.CodeStorageFailed} {
		send := func(string) []byte { return []byte(`{"ok": false, "error": {"code": "` + code + `"}}`) }
		if verdict, err := (matchmode.Gamemode{}).Load(send, configOf("first")); err == nil {
			t.Errorf("after %s the verdict is %+v", code, verdict)
		}
	}
}
