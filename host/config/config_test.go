package config_test

import (
	"os"
	"path/filepath"
	"reflect"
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
	const text = "\uFEFF{\r\n/* note */ \"$schema\": \"x\", \"network\": {\"maximumPlayers\": 4,},\r\n} // end"
	got, err := load(t, text, "resources.load=a, !b", "resources.root=007", "network.allowGuests=false")
	if err != nil {
		t.Fatal(err)
	}

	want := config.Default()
	want.Network.MaximumPlayers = 4
	want.Network.AllowGuests = false
	want.Resources.Root = "007"
	want.Resources.Load = []string{"a", "!b"}
	if !reflect.DeepEqual(got, want) {
		t.Fatalf(" got %+v\nwant %+v", got, want)
	}
}

func TestFaultsNameTheirPlace(t *testing.T) {
	cases := []struct{ text, want string }{
		{
			"{\n\"network\": {\n\"maxPlayers\": 1, \"MaximumPlayers\": 1}}",
			`server.jsonc:3: unknown key "network.maxPlayers"; did you mean "maximumPlayers"?`,
		},
		{`{"Network": {}}`, `unknown key "Network"; did you mean "network"?`},
		{`{"simulation": {"tickRate": 0}}`, "server.jsonc:1: simulation.tickRate: must be from 1 to 240"},
		{`{"simulation": {"tickRate": "30"}}`, "simulation.tickRate: expected a whole number"},
		{`{"resources": {"load": ["a", 1]}}`, "resources.load[1]: expected a string in quotes"},
		{`{"logging": {"level": "loud"}}`, "must be one of debug, info, warn, error"},
		{`{"logging": {}, "logging": {}}`, "logging: given twice"},
		{"{\n\"logging\": {}\n\"limits\": {}}", "server.jsonc:3: "},
		{`{"network": {"publicUrl": "https://bücher.example"}}`, "network.publicUrl: write the host as browsers"},
		{`[]`, "expected an object"},
		{strings.Repeat("[", 500000), "more than 100000 objects and lists"},
		{strings.Repeat(" ", 2<<20), "larger than the limit"},
	}
	for _, c := range cases {
		if _, err := load(t, c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60s\n got %v\nwant %s", c.text, err, c.want)
		}
	}
}

func TestFaultyOverridesNameTheirSetting(t *testing.T) {
	cases := []struct{ override, want string }{
		{"network.lisen=x", `--set: unknown key "network.lisen"; did you mean "listen"?`},
		{"network.maximumPlayers=few", "--set: network.maximumPlayers: expected a whole number"},
		{"network", "expected the form section.key=value"},
	}
	for _, c := range cases {
		if _, err := load(t, "", c.override); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s\n got %v\nwant %s", c.override, err, c.want)
		}
	}
}

func FuzzSet(f *testing.F) {
	f.Add(`resources.load=["a"]`)
	f.Add(`simulation={"tickRate":7}`)
	f.Fuzz(func(t *testing.T, override string) {
		settings := config.Default()
		if settings.Set(override) != nil {
			return
		}
		if rate := settings.Simulation.TickRate; rate < 1 || rate > 240 {
			t.Fatalf("%q got past the range", override)
		}
	})
}
