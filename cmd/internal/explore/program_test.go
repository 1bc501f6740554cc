package explore

import (
	"context"
	"errors"
	"strings"
	"testing"

	gopherjson "layeh.com/gopher-json"

	"github.com/readyroom/readyroom/cmd/internal/check"
	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/cmd/internal/server"
	"github.com/readyroom/readyroom/host"
	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/runtime/gopherlua"
	"github.com/readyroom/readyroom/stdlib"
)

// These tests run the tools as a program with a module and a game of its own would.

const portalsDescription = "Open77.portals = {}\n" +
	"---Sends a player through a portal.\n" +
	"function Open77.portals.send(id) end\n" +
	"---Needs the permission `portals.admin`. The game sends `onPlayerReads(id)` when a player reads a sign.\n" +
	"function Open77.portals.shut() end\n" +
	"---Asks another service for the toll.\n" +
	"function Open77.portals.toll() end\n"

func installPortals(library *rt.Library) {
	send := func(t *rt.Thread, i *host.Instance, id int) error { return i.MayPlace(t, i.Host.Player(id)) }
	shut := func(t *rt.Thread, i *host.Instance) error { return i.Require(t.Site(), "portals.admin") }
	toll := func(t *rt.Thread, i *host.Instance) (rt.Value, error) {
		return i.Await(t, func(context.Context) (any, error) {
			if !i.Host.IsSimulated() {
				return nil, errors.New("the real service was called")
			}
			return 3, nil
		})
	}

	api := stdlib.NewAPI(library, portalsDescription)
	api.Define(toll, "Open77.portals.toll")
	api.Needing("portals.use").Define(send, "Open77.portals.send")
	api.Define(shut, "Open77.portals.shut")
}

// signGame turns a client's event "read" into the event onPlayerReads.
type signGame struct{ host *host.Host }

func (g *signGame) Attach(h *host.Host)        { g.host = h }
func (*signGame) Changed(*host.Player, string) {}
func (*signGame) Left(*host.Player)            {}

func (g *signGame) Receive(p *host.Player, event string, _ []rt.Value) bool {
	if event == "smash" {
		panic("the sign is broken")
	}
	if event == "read" {
		g.host.Emit("onPlayerReads", p.ID)
	}
	return event == "read"
}

// portalsPlan reads a server of one resource, with any other files, for the program that has portals.
func portalsPlan(t *testing.T, script string, files map[string]string) *rig.Plan {
	t.Helper()
	dir := t.TempDir()
	writeFiles(t, dir, files, "")
	writeFiles(t, dir, map[string]string{
		"resources/r/open77.lua": `server_script "main.lua" permissions { "portals.use", "portals.admin" }`,
		"resources/r/main.lua":   script,
	}, "")

	program := &server.Program{
		Modules: []host.Module{installPortals, gopherlua.Preload("gopherjson", gopherjson.Loader)},
		NewGame: func() host.Game { return &signGame{} },
	}
	return readPlan(t, program, dir)
}

const releaseOnRead = `
	Open77.ready.participate()
	AddEventHandler("onPlayerReads", function(id)
		Open77.ready.release(id, Open77.ready.status(id).session)
		Open77.portals.shut()
	end)`

func TestARefusalInAProgramsOwnFunctionIsARace(t *testing.T) {
	const script = `AddEventHandler("onPlayerConnected", function(id) Open77.portals.send(tonumber(id)) end)`
	found := exploreFor(t, portalsPlan(t, script, nil), 50).Findings
	if len(found) != 1 || found[0].Kind != placedBodiless || !strings.HasSuffix(found[0].Site, "main.lua:1") {
		t.Fatalf("got:\n%s", found)
	}

	saved := portalsPlan(t, script, map[string]string{"tests/found_test.lua": found[0].Test})
	if failure := failureOfTests(t, saved); !strings.Contains(failure, "r/main.lua:1") {
		t.Errorf("the saved test fails with %q", failure)
	}
}

func TestAParticipantThatWaitsForTheGameIsANote(t *testing.T) {
	result := exploreFor(t, portalsPlan(t, releaseOnRead, nil), 50)
	if len(result.Findings) > 0 || !strings.Contains(strings.Join(result.Notes, "\n"), "r never released") {
		t.Errorf("got %s and %q", result.Findings, result.Notes)
	}

	described := map[string]string{"tests/explore.lua": `explore.send("read")`}
	result = exploreFor(t, portalsPlan(t, releaseOnRead, described), 50)
	if len(result.Findings) > 0 || len(result.Unreached) > 0 {
		t.Errorf("with the event described, got %s and %q", result.Findings, result.Unreached)
	}
}

func TestAParticipantThatUsesNoAdditionIsStillJudged(t *testing.T) {
	const script = `
		Open77.ready.participate()
		AddEventHandler("onPlayerReady", function(id) Open77.ready.release(999) end)`
	found := exploreFor(t, portalsPlan(t, script, nil), 50).Findings
	if len(found) != 1 || found[0].Kind != neverReleases {
		t.Fatalf("got:\n%s", found)
	}
}

func TestLuaTestsReachAProgramsModuleAndGame(t *testing.T) {
	const test = `
		local beganTooSoon, why = pcall(explore.begin)
		it("uses the additions", function()
			local ada = server.join("Ada"):spawn()
			expect(ada:body().phase).toEqual("alive")
			expect(ada:emit("read"):heldBy()).toEqual({})

			server.add("admin", "")
			expect(server.run("admin", "return Open77.portals.shut()")).toEqual(true)
			expect(select(2, pcall(server.calls, "portals"))).toContain("is written in Go")
			expect({ beganTooSoon, why }).toMatch({ false, "only inside it()" })
		end)`
	plan := portalsPlan(t, releaseOnRead, map[string]string{"tests/portals_test.lua": test})
	if failure := failureOfTests(t, plan); failure != "" {
		t.Fatal(failure)
	}
}

// requiring returns the files of a resource that requires a module.
func requiring(module string) map[string]string {
	return map[string]string{
		"resources/user/open77.lua": `server_script "main.lua"`,
		"resources/user/main.lua":   `print(require("` + module + `").encode({ 1 }))`,
	}
}

func TestCheckKnowsAProgramsModuleAndGame(t *testing.T) {
	for name, test := range map[string]struct {
		files map[string]string
		want  string // a part of the only finding, or "" for none
	}{
		"a described event and permission": {},
		"a namespace that the program has": {
			files: map[string]string{"resources/fake/open77.lua": `namespace "portals"`},
			want:  "Open77.portals is the host's own",
		},
		"a Go module": {
			files: requiring("gopherjson"),
		},
		"a misspelt Go module": {
			files: requiring("gopherjsn"),
			want:  `module 'gopherjsn' not found; did you mean "gopherjson"?`,
		},
		"a gamemode of the arena": {
			files: map[string]string{"server.jsonc": `{ "resources": { "load": ["r", "practice"] } }`},
			want:  "practice needs the arena",
		},
	} {
		t.Run(name, func(t *testing.T) {
			found, _ := check.Folder(portalsPlan(t, releaseOnRead, test.files).Folder, nil, "")
			if test.want == "" && len(found) == 0 {
				return
			}
			if test.want == "" || len(found) != 1 || !strings.Contains(found[0].Message, test.want) {
				t.Errorf("got %s, want %q", found, test.want)
			}
		})
	}
}

func TestListingTheStandardModulesAgainChangesNoDefinition(t *testing.T) {
	again := &server.Program{Modules: []host.Module{stdlib.Install, stdlib.InstallArena}}
	if again.API().Definitions() != new(server.Program).API().Definitions() {
		t.Error("the editor definitions differ from the plain ones")
	}
}

func TestExploreDelaysAProgramsSlowCalls(t *testing.T) {
	const script = `AddEventHandler("onPlayerConnected", function()
		local began = GetGameTimer()
		Open77.portals.toll()
		assert(GetGameTimer() - began < 500, "the toll came late")
	end)`
	found := exploreFor(t, portalsPlan(t, script, nil), 200).Findings
	if len(found) != 1 || !strings.Contains(found[0].String(), "the program's slow calls now take") {
		t.Fatalf("got:\n%s", found)
	}

	saved := portalsPlan(t, script, map[string]string{"tests/found_test.lua": found[0].Test})
	if failure := failureOfTests(t, saved); !strings.Contains(failure, "the toll came late") {
		t.Errorf("the saved test fails with %q", failure)
	}
}

func TestALuaTestDelaysAProgramsSlowCalls(t *testing.T) {
	const script = `AddEventHandler("onPlayerConnected", function()
		local toll, reason = Open77.portals.toll()
		Answer = toll or reason
	end)`
	const test = `it("waits", function()
		server.slow(2000)
		server.join("Ada")
		server.advance(1900)
		expect(server.run("r", "return Answer")).toEqual(nil)
		server.advance(200)
		expect(server.run("r", "return Answer")).toEqual(3)

		server.slow(90000)
		server.join("Bob")
		server.advance(60100)
		expect(server.run("r", "return Answer")).toEqual("timeout")
	end)`
	plan := portalsPlan(t, script, map[string]string{"tests/slow_test.lua": test})
	if failure := failureOfTests(t, plan); failure != "" {
		t.Fatal(failure)
	}
}

func TestAPanicOfTheGameFailsALuaTestWithGosStack(t *testing.T) {
	const test = `it("smashes", function() server.join("Ada"):emit("smash") end)`
	failure := failureOfTests(t, portalsPlan(t, "print()", map[string]string{"tests/panic_test.lua": test}))
	for _, part := range []string{"panic_test.lua:1", "the sign is broken", "(*signGame).Receive"} {
		if !strings.Contains(failure, part) {
			t.Errorf("%q is not in:\n%s", part, failure)
		}
	}
}
