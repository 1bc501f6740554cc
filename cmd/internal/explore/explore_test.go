package explore

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/readyroom/readyroom/cmd/internal/luatest"
	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/cmd/internal/server"
)

const manifest = `server_script "main.lua"
permissions { "network.events", "players.life.read", "players.life.kill", "players.teleport", "database.access", "http.request" }`

var kinds = map[string]string{
	"held": placedWhileHeld, "bodiless": placedBodiless, "stale": staleRelease, "never": neverReleases,
	"error": uncaught, "budget": runaway, "invariant": invariant, "start": unloadable,
}

func must[T any](t testing.TB) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// faultyServers gives the files of each server, by KIND/SERVER.
func faultyServers(t *testing.T) map[string]map[string]string {
	servers := map[string]map[string]string{}
	for _, file := range must[*txtar.Archive](t)(txtar.ParseFile("testdata/faults.txtar")).Files {
		parts := strings.SplitN(file.Name, "/", 3)
		name, path := parts[0]+"/"+parts[1], "resources/"+parts[2]
		if servers[name] == nil {
			servers[name] = map[string]string{}
		}
		if !strings.HasSuffix(path, ".lua") {
			servers[name][path+"/open77.lua"] = manifest
			path += "/main.lua"
		}
		servers[name][path] = string(file.Data)
	}
	return servers
}

// planOf writes files without the lines that start with a mark, and reads the folder.
func planOf(t testing.TB, dir string, files map[string]string, without string) *rig.Plan {
	for path, text := range files {
		path, text = filepath.Join(dir, path), regexp.MustCompile(`(?m)^`+without+` .*\n|^[<>] `).ReplaceAllString(text, "")
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return must[*rig.Plan](t)(rig.NewPlan(must[server.Folder](t)(new(server.Program).OpenFolder(dir))))
}

func failureOfTests(t *testing.T, plan *rig.Plan) string {
	return must[[]luatest.Suite](t)(luatest.Run(t.Context(), plan, luatest.Options{}))[0].Cases[0].Failure
}

// The test plays only the start of a default run, so it shows that a default run has room to spare.
const testSchedules = 600

func TestFaultsAreFoundAndTheirTwinsAreClean(t *testing.T) {
	for name, files := range faultyServers(t) {
		t.Run(name, func(t *testing.T) {
			if testing.Short() && !strings.HasPrefix(name, "invariant/") && name != "stale/await" {
				t.Skip("-short takes a sample")
			}
			t.Parallel()
			dir, options := t.TempDir(), Options{Seed: 1, Schedules: testSchedules}
			if strings.HasPrefix(name, "budget/") {
				options.Schedules = 0 // each meeting is slow, which a default run allows for
			}
			faulty := planOf(t, dir, files, ">")
			found := must[Result](t)(Run(t.Context(), faulty, options)).Findings
			if len(found) != 1 || found[0].Kind != kinds[filepath.Dir(name)] || len(found[0].Story) > 8 {
				t.Fatalf("want one short finding of its kind, got:\n%s", found)
			}
			again := must[Result](t)(Run(t.Context(), faulty, Options{Seed: found[0].Seed, Schedules: 1})).Findings
			if found[0].Kind != neverReleases && (len(again) != 1 || again[0].Site != found[0].Site) {
				t.Errorf("its seed gives:\n%s", again)
			}
			files["tests/found_test.lua"] = found[0].Test
			if failureOfTests(t, planOf(t, dir, files, ">")) == "" {
				t.Errorf("the saved test passes:\n%s", found[0].Test)
			}
			twin := planOf(t, dir, files, "<")
			if failure := failureOfTests(t, twin); failure != "" {
				t.Errorf("the saved test fails on the twin:\n%s\n%s", found[0].Test, failure)
			}
			if result := must[Result](t)(Run(t.Context(), twin, options)); len(result.Findings) > 0 {
				t.Errorf("the twin gives:\n%s", result.Findings)
			}
		})
	}
}

func TestTheCountOfCoresChangesNothing(t *testing.T) {
	files := map[string]string{}
	for name, more := range faultyServers(t) {
		for path, text := range more {
			if strings.HasPrefix(name, "stale/") || strings.HasPrefix(name, "error/") {
				files[strings.Replace(path, "/main/", "/"+filepath.Base(name)+"/", 1)] = text
			}
		}
	}
	plan := planOf(t, t.TempDir(), files, ">")
	on := func(cores int) string {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		return fmt.Sprint(must[Result](t)(Run(t.Context(), plan, Options{Seed: 7, Schedules: 150})))
	}
	if one, many := on(1), on(8); one != many || !strings.Contains(one, staleRelease) {
		t.Fatalf("on one core:\n%s\non many:\n%s", one, many)
	}
}

func BenchmarkExplore(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	plan := planOf(b, "../../../examples/lobby", nil, "")
	b.ResetTimer()
	must[Result](b)(Run(b.Context(), plan, Options{Seed: 1, Schedules: b.N}))
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "schedules/s/core")
}
