package engine_test

import (
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/enginetest"
)

// deployed has a resource of each kind that a deploy could upset.
func deployed() files {
	return files{
		"door/open77.lua": `permission "players.gate" server_script "main.lua"`,
		"door/main.lua": `AddEventHandler("playerConnecting", function(name, _, deferrals)
			deferrals.done(name == "mal" and "Not you." or nil)
		end)`,
		"purse":            `print(Open77.state.load()) Open77.state.save("kept")`,
		"stopped":          " ",
		"extra/open77.lua": `auto_start false`,
	}
}

func deleteAll(h *enginetest.Host) {
	h.Save(files{"door": "", "purse": "", "stopped": "", "extra": ""})
}

func running(h *enginetest.Host) string {
	var names []string
	for _, r := range h.Resources() {
		if r.State == engine.Running {
			names = append(names, r.Name)
		}
	}
	return strings.Join(names, " ")
}

func TestADeployThatDeletesAndWritesTheFoldersIsAReload(t *testing.T) {
	for _, gap := range []time.Duration{300 * time.Millisecond, time.Minute} {
		h := setup.Start(t, deployed())
		h.Stop("stopped")
		_ = h.Reload("extra")
		deleteAll(h)
		h.Advance(gap)
		if mal := h.Join("mal"); mal.ID != 0 {
			t.Errorf("after %s mal got in", gap)
		}
		again := deployed()
		again["purse"] += " -- edited"
		h.Said()
		h.Save(again)
		h.Advance(time.Minute)
		h.Expect("purse: kept")
		if got := running(h); got != "door extra purse" || h.Join("ada").ID == 0 {
			t.Errorf("after %s these run: %s; and %d are on", gap, got, h.Humans())
		}
	}
}

func TestAConnectionCheckWhoseFolderStaysAwayRefusesUntilItIsStopped(t *testing.T) {
	h := setup.Start(t, deployed())
	h.Said()
	deleteAll(h)
	h.Advance(engine.MissingGrace)
	h.Expect("ERR door: its folder has gone, and it checked who may connect, so nobody can; " +
		"`stop door` lets players in")
	hosttest.ExpectLines(t, []string{h.Join("ada").Gone}, "connection_gate_unavailable...")
	h.Stop("door")
	if ada := h.Join("ada"); ada.ID != 1 || len(h.Resources()) != 0 {
		t.Errorf("ada was told %q, and %d resources are listed", ada.Gone, len(h.Resources()))
	}
}

func TestABundledResourceDoesNotTakeOverInTheMiddleOfADeploy(t *testing.T) {
	withBundled := setup
	withBundled.BuiltIn = fstest.MapFS{
		"mode/open77.lua": {Data: []byte(`server_script "main.lua"`)},
		"mode/main.lua":   {Data: []byte(`print("bundled")`)},
	}
	h := withBundled.Start(t, files{"mode": `print("own")`})
	h.Save(files{"mode": ""})
	h.Advance(time.Second)
	h.Save(files{"mode": `print("own")`})
	h.Advance(time.Minute)
	h.Expect("mode: own")
	h.Save(files{"mode": ""})
	h.Advance(engine.MissingGrace)
	h.Expect("mode: bundled")
}

func TestNoResourceIsReloadedWithoutTheSharedCodeOfAMissingFolder(t *testing.T) {
	resources := files{
		"lib/open77.lua": " ", "lib/rules.lua": `Rules = "strict"`,
		"a/open77.lua": `dependency "lib" server_scripts { "@lib/*.lua", "main.lua" }`, "a/main.lua": `print(Rules)`,
	}
	h := setup.Start(t, resources)
	h.Save(files{"lib": ""})
	h.Save(resources)
	h.Advance(time.Minute)
	h.Expect("a: strict")
	if err := h.Resource("a").Err; err != nil {
		t.Error(err)
	}
}
