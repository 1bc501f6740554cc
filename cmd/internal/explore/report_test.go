package explore

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// exploreScript explores a server of one resource.
func exploreScript(t *testing.T, script string) Result {
	dir := t.TempDir()
	files := map[string]string{"resources/r/open77.lua": manifest, "resources/r/main.lua": script}
	plan := planOf(t, dir, files, faultyVersion)
	result := exploreFor(t, plan, 200)
	for n, place := range result.Unreached {
		result.Unreached[n] = strings.TrimPrefix(place, filepath.Join(dir, "resources/r/main.lua:"))
	}
	return result
}

func TestWhatNoScheduleReachedIsNamed(t *testing.T) {
	result := exploreScript(t, `local ready = Open77.ready
		local function open(id) return ready.release(id) end
		ready.participate()
		AddEventHandler("onPlayerConnected", function(id)
			if GetPlayerName(id) == "Nobody" then ready.hold(id) end
			open(id)
			pcall(
				Open77.players.kill, 999)
		end)
		AddEventHandler("onPlayerDisconnected", function() end)
		AddEventHandler("never", function() pcall(KillPlayer, 1) end)
		RegisterCommand("staff", function(id)
			Open77.players.teleport(id, vector3(1, 1, 1))
		end, true)
		RegisterCommand("anyone", function() end)`)
	want := []string{
		"5: the call of Open77.ready.hold",
		"11: the call of KillPlayer",
		"11: the handler of never",
		"12: the handler of the command staff",
		"13: the call of Open77.players.teleport",
	}
	if len(result.Findings) > 0 || !slices.Equal(result.Unreached, want) {
		t.Fatalf("got %s and:\n%s", result.Findings, strings.Join(result.Unreached, "\n"))
	}
}

func TestAnErrorThatOnlyComesOfAMadeUpRowIsANote(t *testing.T) {
	result := exploreScript(t, `AddEventHandler("onPlayerConnected", function()
		MySQL.single("SELECT data FROM outfits", function(row)
			if row then print(json.decode(row.data).hat.colour) end
		end)
	end)`)
	if len(result.Findings) > 0 || len(result.Notes) != 1 ||
		!strings.Contains(result.Notes[0], "main.lua:3 fails after a made-up row") {
		t.Fatalf("got %s and %q", result.Findings, result.Notes)
	}
}

func TestAStoryShowsAnIdentifierOnlyIfItMatters(t *testing.T) {
	starts := map[string]string{"true": "Ada joins", "#GetPlayerIdentifier(id) == 17": "Ada (7656119"}
	for condition, want := range starts {
		script := `AddEventHandler("onPlayerConnected", function(id) assert(not (` + condition + `)) end)`
		found := exploreScript(t, script).Findings
		if len(found) != 1 || !strings.HasPrefix(found[0].Story[0], want) {
			t.Errorf("with %s, got:\n%s", condition, found)
		}
	}
}

func TestTheUsualFixFitsTheStory(t *testing.T) {
	servers := faultyServers(t)
	for name, want := range map[string]string{
		"held/on-spawn":           fixAwaitReady,
		"bodiless/on-ready":       fixAwaitBody,
		"stale/await":             fixPassSession,
		"stale/session-read-late": fixKeepSession,
		"never/forgotten":         fixRelease,
		"never/string-id":         "",
		"never/wrong-session":     "",
		"error/left-meanwhile":    fixExpectLeave,
		"error/emptied-by-reload": fixExpectReload,
		"error/outage":            fixExpectOutage,
		"error/provider-stopped":  fixExpectStopped,
		"error/sent-twice":        "",
		"invariant/count":         "",
		"start/syntax":            "",
	} {
		plan := planOf(t, t.TempDir(), servers[name], faultyVersion)
		found := exploreFor(t, plan, 200).Findings
		if len(found) != 1 || found[0].Fix != want || strings.Contains(found[0].String(), "usual fix") != (want != "") {
			t.Errorf("%s: want the fix %q, got:\n%s", name, want, found)
		}
	}
}

func TestAnErrorOfEveryLeaveIsNoRace(t *testing.T) {
	found := exploreScript(t, `AddEventHandler("onPlayerDisconnected", function() print(Missing.field) end)`).Findings
	if len(found) != 1 || found[0].Fix != "" {
		t.Fatalf("got:\n%s", found)
	}
}
