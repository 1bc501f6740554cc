package config_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/host/config"
)

func load(t testing.TB, text string, overrides ...string) (config.Config, error) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, config.FileName), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return config.Load(dir, overrides...)
}

func TestAFileAsPeopleSaveIt(t *testing.T) {
	got, err := load(t, "\uFEFF{\r\n/* note */ \"$schema\": \"x\", \"network\": {\"maximumPlayers\": 4,},\r\n} // end",
		"resources.load=a, !b", "resources.root=007", "network.allowGuests=false")
	if err != nil || got.Network.MaximumPlayers != 4 || got.Network.AllowGuests || got.Network.EventsPerSecond != 120 ||
		got.Resources.Root != "007" || !slices.Equal(got.Resources.Load, []string{"a", "!b"}) {
		t.Fatalf("%+v, %v", got, err)
	}
}

func TestFaultsNameTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"network\": {\n\"maxPlayers\": 1, \"MaximumPlayers\": 1}}": `server.jsonc:3: unknown key "network.maxPlayers"; did you mean "maximumPlayers"?`,
		`{"Network": {}}`:                     `unknown key "Network"; did you mean "network"?`,
		`{"simulation": {"tickRate": 0}}`:     "server.jsonc:1: simulation.tickRate: must be from 1 to 240",
		`{"simulation": {"tickRate": "30"}}`:  "simulation.tickRate: expected a whole number",
		`{"resources": {"load": ["a", 1]}}`:   "resources.load[1]: expected a string in quotes",
		`{"logging": {"level": "loud"}}`:      "must be one of debug, info, warn, error",
		`{"logging": {}, "logging": {}}`:      "logging: given twice",
		"{\n\"logging\": {}\n\"limits\": {}}": "server.jsonc:3: ",
		`[]`:                                  "expected an object",
		strings.Repeat("[", 500000):           "more than 100000 objects and lists",
		strings.Repeat(" ", 2<<20):            "larger than the limit",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s\n got %v\nwant %s", text, err, want)
		}
	}
	for override, want := range map[string]string{
		"network.lisen=x":            `--set: unknown key "network.lisen"; did you mean "listen"?`,
		"network.maximumPlayers=few": "--set: network.maximumPlayers: expected a whole number",
		"network":                    "expected the form section.key=value",
	} {
		if _, err := load(t, "", override); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", override, err, want)
		}
	}
}

func FuzzSet(f *testing.F) {
	f.Add(`resources.load=["a"]`)
	f.Add(`simulation={"tickRate":7}`)
	f.Fuzz(func(t *testing.T, override string) {
		settings := config.Default()
		if settings.Set(override) == nil && (settings.Simulation.TickRate < 1 || settings.Simulation.TickRate > 240) {
			t.Fatalf("%q got past the range", override)
		}
	})
}
