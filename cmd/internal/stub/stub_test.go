package stub_test

import (
	"regexp"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/Masterminds/semver/v3"
	"pgregory.net/rapid"

	"github.com/readyroom/readyroom/cmd/internal/server"
	"github.com/readyroom/readyroom/cmd/internal/stub"
	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/manifest"
	rt "github.com/readyroom/readyroom/runtime"
)

func planFor(manifest, script string) stub.Plan {
	found := catalog.NewScanner(fstest.MapFS{
		"a/open77.lua": {Data: []byte(manifest + ` server_script "main.lua"`)},
		"a/main.lua":   {Data: []byte(script)},
	}, nil).Latest()
	return stub.For(found, []string{"a"}, new(server.Program).API().Library)
}

func FuzzAStandInCompilesWhateverItsUserSays(f *testing.F) {
	f.Add(`local v = Open77.vehicles.get(Open77.vehicles.create({})) print(v["a\n\"b"].x, v["end"], v.kind == "\0")`)
	f.Add(`local ok, v = pcall(Open77.npcs.tasks.find) if v then print(v["\n"]:await().x) end`)
	f.Add(`print(exports.lib:a()[1], require("@lib/x.y"), Open77.props.flags.a.b, Open77.props[""]())`)
	f.Add(`local a = Open77.loot a = a.b a = a.b() a = a:await() print(#a, -a, a .. "")`)
	f.Add(`local function f(n) return f(n) or Open77.exports.call("lib", n) end
		print(f("a"):await().b, f(), xpcall(f))`)
	f.Fuzz(func(t *testing.T, script string) {
		for _, standIn := range planFor(`dependency "lib"`, script).StandIns {
			for name, source := range standIn.Files {
				var err error
				if name == manifest.FileName {
					_, err = manifest.Parse(standIn.Name, source)
				} else {
					_, err = rt.Compile(name, source)
				}
				if err != nil {
					t.Fatalf("%v in:\n%s", err, source)
				}
			}
		}
	})
}

func TestAStandInHasAVersionThatSatisfiesAllWheneverOneDoes(t *testing.T) {
	version := rapid.StringMatching(`[0-2]\.[0-2]\.[0-2]`)
	rapid.Check(t, func(t *rapid.T) {
		witness := semver.MustParse(version.Draw(t, "witness"))
		declared := `dependency "lib"`
		for range 6 {
			operator := rapid.SampledFrom([]string{">", ">=", "<", "<=", "=", "!=", "^", "~"}).Draw(t, "operator")
			bound := operator + version.Draw(t, "bound")
			if constraint, _ := semver.NewConstraint(bound); constraint.Check(witness) {
				declared += ` dependency "lib ` + bound + `"`
			}
		}
		plan := planFor(declared, "")
		if len(plan.StandIns) != 1 {
			t.Fatalf("%s would do for %s, but: %q", witness, declared, plan.Notes)
		}
		user, _ := manifest.Parse("a", declared)
		written, _ := manifest.Parse("lib", plan.StandIns[0].Files[manifest.FileName])
		for _, demand := range user.Dependencies {
			if !demand.Accepts(written.Version) {
				t.Fatalf("%s does not satisfy %s", written.Version, demand.Versions)
			}
		}
	})
}

func TestCallsAreFoundBehindHelpersAndChoices(t *testing.T) {
	offered := regexp.MustCompile(`(?m)^offer\("(.*)"`)
	for name, test := range map[string]struct {
		script string
		want   []string
	}{
		"a function that gives a namespace": {
			`local function cars() return type(Open77) == "table" and Open77.vehicles or nil end
			local api = cars()
			api.setFrozen(1) pcall(api.owner, 1)`,
			[]string{"game_vehicles owner", "game_vehicles setFrozen"},
		},
		"one of several namespaces": {
			`local api = a and Open77.npcs or b and Open77.props or Open77.loot
			api.update(1) Open77.npcs.kill(1)`,
			[]string{"game_loot update", "game_npcs kill", "game_npcs update", "game_props update"},
		},
		"an export under pcall": {
			`pcall(Open77.exports.callSync, "lib", "pay") xpcall(Open77.exports.call, print, "lib", "ask")`,
			[]string{"lib ask", "lib pay"},
		},
		"helpers that pass on an export's name": {
			`function Call(resource, name, ...) return pcall(Open77.exports.callSync, resource, name, ...) end
			local function lib(name, ...) return Call("lib", name, ...) end
			lib("pay", 1) Call("lib", "ask") Call("other", "never")`,
			[]string{"lib ask", "lib pay"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, standIn := range planFor(`dependency "lib"`, test.script).StandIns {
				for _, found := range offered.FindAllStringSubmatch(standIn.Files["stand_in.lua"], -1) {
					got = append(got, standIn.Name+" "+found[1])
				}
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("offered %q, want %q", got, test.want)
			}
		})
	}
}
