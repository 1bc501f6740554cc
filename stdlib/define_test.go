package stdlib_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/apidoc"
	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/stdlib"
)

const weatherDescription = `---@meta
Weather = {}

---Returns the weather that has been set.
---@return string? weather
---@return string? reason
function Weather.get() end

---Sets the weather.
---@param weather string
---@return boolean ok
---@return string? reason
function Weather.set(weather) end
`

// weatherState is what the module keeps for a host.
type weatherState struct{ current string }

func getWeather(caller *host.Instance) string { return host.Shared[weatherState](caller.Host).current }

func setWeather(caller *host.Instance, weather string) error {
	host.Shared[weatherState](caller.Host).current = weather + " by " + caller.Name()
	return nil
}

// weatherModule returns a module such as an embedder writes.
func weatherModule(description string) host.Module {
	return func(library *rt.Library) {
		api := stdlib.NewAPI(library, description)
		api.Needing("weather.read").Define(getWeather, "Weather.get", "GetWeather")
		api.Needing("weather.write", "world.weather").Define(setWeather, "Weather.set", "SetWeather")
	}
}

// runWithWeather starts a resource called a, whose manifest has some permissions.
func runWithWeather(t *testing.T, description, script string, permissions ...string) *hosttest.Host {
	t.Helper()
	setup := hosttest.Setup{
		Modules:     []host.Module{stdlib.Install, weatherModule(description)},
		Permissions: permissions,
	}
	return setup.Start(t, hosttest.Files{"a": script})
}

func TestAnEmbeddersFunctionRunsUnderEachNameWithAnyOfItsPermissions(t *testing.T) {
	const script = `
		print(Weather.set("rain"), GetWeather())
		print(SetWeather("fog"), Weather.get())
		print(Weather.get == GetWeather)`
	for _, writes := range []string{"weather.write", "world.weather"} {
		h := runWithWeather(t, weatherDescription, script, "weather.read", writes)
		h.Expect("a: true rain by a", "a: true fog by a", "a: true")
	}
}

func TestAMissingPermissionIsNilOrFalseAsTheDescriptionSays(t *testing.T) {
	const script = `
		print(Weather.get())
		print(GetWeather())
		print(Weather.set("rain"))
		print(SetWeather("rain"))`
	descriptions := map[string]string{
		"plain":        weatherDescription,
		"BOM and CRLF": "\uFEFF" + strings.ReplaceAll(weatherDescription, "\n", "\r\n"),
	}
	for name, description := range descriptions {
		t.Run(name, func(t *testing.T) {
			runWithWeather(t, description, script).Expect(
				"WRN a: a/main.lua:2: ...weather.read...",
				"a: nil permission_denied:weather.read",
				"a: nil permission_denied:weather.read",
				"WRN a: a/main.lua:4: ...weather.write...",
				"a: false permission_denied:weather.write",
				"a: false permission_denied:weather.write",
			)
		})
	}
}

func TestADescriptionGivesTheSameEditorDefinitionsHoweverItWasSaved(t *testing.T) {
	definitions := func(description string) string {
		return apidoc.Of(host.NewLibrary(weatherModule(description))).Definitions()
	}
	want := definitions(weatherDescription)
	got := definitions("\uFEFF" + strings.ReplaceAll(weatherDescription, "\n", "\r\n"))
	if got != want || !strings.Contains(got, "function Weather.set(weather) end") {
		t.Errorf("with a BOM and CRLF the definitions are\n%s\nand without them\n%s", got, want)
	}
}

func TestDefinePanicsWithTheNameAndTheMistake(t *testing.T) {
	var nilFunction func()
	cases := []struct {
		fn    any
		names []string
		want  string
	}{
		{getWeather, []string{"GetPlayers"}, "GetPlayers, which is defined already"},
		{getWeather, []string{"Weather.get", "print"}, "print, which is defined already"},
		{getWeather, []string{"Weather.get", "Weather.get"}, "Weather.get, which is defined already"},
		{getWeather, []string{"Open77.kvp"}, "Open77.kvp, which is defined already"},
		{getWeather, []string{"exports"}, "exports, which is defined already"},
		{getWeather, []string{"Wait.long"}, "Wait.long, because Wait is a function"},
		{getWeather, []string{"Weather."}, `"Weather.": a name has the form "at" or "Weather.at"`},
		{getWeather, []string{""}, `"": a name has the form "at" or "Weather.at"`},
		{"Weather.get", []string{"get"}, "get: a Go function expected, got string"},
		{nil, []string{"Weather.get"}, "Weather.get: a Go function expected, got <nil>"},
		{nilFunction, []string{"Weather.get"}, "Weather.get: the function is nil"},
	}
	for _, c := range cases {
		t.Run(c.want, func(t *testing.T) {
			api := stdlib.NewAPI(host.NewLibrary(stdlib.Install))
			defer func() {
				if got := fmt.Sprint(recover()); got != "stdlib: cannot define "+c.want {
					t.Errorf("the panic is %q", got)
				}
			}()
			api.Define(c.fn, c.names[0], c.names[1:]...)
		})
	}
}
