package explore

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/readyroom/readyroom/cmd/internal/luatest"
	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/cmd/internal/server"
)

const manifest = `server_script "main.lua"
permissions {
	"network.events", "players.life.read", "players.life.kill", "players.teleport", "database.access", "http.request",
}`

// kinds has the kind of fault that each top folder of faults.txtar shows.
var kinds = map[string]string{
	"held":      placedWhileHeld,
	"bodiless":  placedBodiless,
	"stale":     staleRelease,
	"never":     neverReleases,
	"error":     uncaught,
	"budget":    runaway,
	"invariant": invariant,
	"start":     unloadable,
}

// In faults.txtar a line that starts with a mark is in only one version of its server.
const (
	faultyVersion = "<"
	mendedVersion = ">"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// faultyServers returns the files of each server, by KIND/SERVER.
func faultyServers(t *testing.T) map[string]map[string]string {
	archive, err := txtar.ParseFile("testdata/faults.txtar")
	must(t, err)

	servers := map[string]map[string]string{}
	for _, file := range archive.Files {
		parts := strings.SplitN(file.Name, "/", 3)
		name := parts[0] + "/" + parts[1]
		path := "resources/" + parts[2]
		if servers[name] == nil {
			servers[name] = map[string]string{}
		}
		if parts[2] == "server.jsonc" {
			path = parts[2]
		} else if !strings.HasSuffix(path, ".lua") {
			servers[name][path+"/open77.lua"] = manifest
			path += "/main.lua"
		}
		servers[name][path] = string(file.Data)
	}
	return servers
}

// writeFiles writes files into a folder. Of their marked lines it keeps only those of one version.
func writeFiles(t testing.TB, dir string, files map[string]string, version string) {
	t.Helper()
	for name, text := range files {
		var kept strings.Builder
		for line := range strings.Lines(text) {
			mark, rest, _ := strings.Cut(line, " ")
			if mark != faultyVersion && mark != mendedVersion {
				kept.WriteString(line)
			} else if mark == version {
				kept.WriteString(rest)
			}
		}

		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(kept.String()), 0o600))
	}
}

func readPlan(t testing.TB, program *server.Program, dir string) *rig.Plan {
	t.Helper()
	folder, err := program.OpenFolder(dir)
	must(t, err)
	plan, err := rig.NewPlan(folder)
	must(t, err)
	return plan
}

// planOf writes one version of some files into a folder, and reads the folder as the plain command would.
func planOf(t testing.TB, dir string, files map[string]string, version string) *rig.Plan {
	t.Helper()
	writeFiles(t, dir, files, version)
	return readPlan(t, new(server.Program), dir)
}

func exploreWith(t testing.TB, plan *rig.Plan, options Options) Result {
	t.Helper()
	result, err := Run(t.Context(), plan, options)
	must(t, err)
	return result
}

// exploreFor plays a number of schedules from the first seed on.
func exploreFor(t testing.TB, plan *rig.Plan, schedules int) Result {
	t.Helper()
	return exploreWith(t, plan, Options{Seed: 1, Schedules: schedules})
}

// failureOfTests runs a folder's Lua tests, and returns the failure of the first case, or "" if it passed.
func failureOfTests(t *testing.T, plan *rig.Plan) string {
	t.Helper()
	suites, err := luatest.Run(t.Context(), plan, luatest.Options{})
	must(t, err)
	return suites[0].Cases[0].Failure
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
			checkFaultyServer(t, kinds[filepath.Dir(name)], files)
		})
	}
}

// checkFaultyServer explores both versions of a server, and runs the test that explore saves on both.
func checkFaultyServer(t *testing.T, kind string, files map[string]string) {
	const longestStory = 8
	schedules := testSchedules
	if kind == runaway {
		schedules = 0 // Each occurrence is slow, which a default run allows for.
	}

	dir := t.TempDir()
	faulty := planOf(t, dir, files, faultyVersion)
	found := exploreFor(t, faulty, schedules).Findings
	if len(found) != 1 || found[0].Kind != kind || len(found[0].Story) > longestStory {
		t.Fatalf("want one short finding of its kind, got:\n%s", found)
	}
	again := exploreWith(t, faulty, Options{Seed: found[0].Seed, Schedules: 1}).Findings
	if kind != neverReleases && (len(again) != 1 || again[0].Site != found[0].Site) {
		t.Errorf("its seed gives:\n%s", again)
	}

	files["tests/found_test.lua"] = found[0].Test
	if failureOfTests(t, planOf(t, dir, files, faultyVersion)) == "" {
		t.Errorf("the saved test passes:\n%s", found[0].Test)
	}

	twin := planOf(t, dir, files, mendedVersion)
	if failure := failureOfTests(t, twin); failure != "" {
		t.Errorf("the saved test fails on the twin:\n%s\n%s", found[0].Test, failure)
	}
	if found := exploreFor(t, twin, schedules).Findings; len(found) > 0 {
		t.Errorf("the twin gives:\n%s", found)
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
	plan := planOf(t, t.TempDir(), files, faultyVersion)
	on := func(cores int) string {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		return fmt.Sprint(exploreWith(t, plan, Options{Seed: 7, Schedules: 150}))
	}

	one := on(1)
	many := on(8)
	if one != many || !strings.Contains(one, staleRelease) {
		t.Fatalf("on one core:\n%s\non many:\n%s", one, many)
	}
}

func BenchmarkExplore(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	plan := readPlan(b, new(server.Program), "../../../examples/lobby")
	b.ResetTimer()
	exploreFor(b, plan, b.N)
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "schedules/s/core")
}
