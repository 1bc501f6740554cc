package explore

import (
	"strings"
	"testing"
)

func TestAHolderThatDoesNotHoldAgainAtLoadGetsANote(t *testing.T) {
	const holder = `
		Open77.ready.participate()
		RegisterCommand("done", function(id) Open77.ready.release(id) end)
	`
	const again = `for _, id in ipairs(GetPlayers()) do Open77.ready.hold(id) end`
	for script, want := range map[string]bool{holder: true, holder + again: false} {
		notes := strings.Join(exploreScript(t, script).Notes, "\n")
		if strings.Contains(notes, "saving r lets through the players whom it holds") != want {
			t.Errorf("for %s the notes are:\n%s", script, notes)
		}
	}
}

func TestAPlainLineOfChatIsTyped(t *testing.T) {
	if unreached := exploreScript(t, `AddEventHandler("chatMessage", function() end)`).Unreached; len(unreached) > 0 {
		t.Errorf("unreached: %q", unreached)
	}
}

func TestAStandInForTheGameIsNeverStopped(t *testing.T) {
	plan := planOf(t, t.TempDir(), map[string]string{
		"resources/r/open77.lua":     manifest,
		"resources/r/main.lua":       `RegisterCommand("talk", function() Open77.voice.open() end)`,
		"resources/voice/open77.lua": `namespace "voice" stand_in true ` + manifest,
		"resources/voice/main.lua":   `exports("open", function() end)`,
	}, faultyVersion)
	if found := exploreFor(t, plan, 400).Findings; len(found) > 0 {
		t.Errorf("found:\n%s", found)
	}
}
