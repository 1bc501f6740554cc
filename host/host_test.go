package host_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/host/logging"
	"github.com/readyroom/readyroom/host/loop"
	"github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/stdlib"
)

func panicOf(misuse func()) (message string) {
	defer func() { message = fmt.Sprint(recover()) }()
	misuse()
	return ""
}

func TestMisuseHasAClearError(t *testing.T) {
	virtual := func() *host.Host {
		h := host.New(host.Options{Clock: &loop.VirtualClock{}})
		t.Cleanup(h.Close)
		h.Start()
		return h
	}
	noTicks := config.Default()
	noTicks.Simulation.TickRate = 0
	modules := []host.Module{stdlib.Install}

	for want, misuse := range map[string]func(){
		"host: Options.Config: ... must be from ...; start from config.Default or config.Load": func() {
			host.New(host.Options{Config: &config.Config{}})
		},
		"host: Options.Config: simulation.tickRate must be from 1 ...": func() {
			host.New(host.Options{Config: &noTicks})
		},
		"host: Options has both Library and Modules...": func() {
			host.New(host.Options{Library: host.NewLibrary(), Modules: modules})
		},
		"host: module 2 of 2 is nil":                 func() { host.NewLibrary(stdlib.Install, nil) },
		"host: the host has been started already...": func() { virtual().Start() },
		"host: call Start before Serve...":           func() { host.New(host.Options{}).Serve(t.Context()) },
		"host: a host on a VirtualClock is not...":   func() { virtual().Serve(t.Context()) },
		"host: Advance needs a loop.VirtualClock...": func() { host.New(host.Options{}).Advance(time.Second) },
		"host: Connect needs a Client...":            func() { virtual().Connect(host.Identity{}, nil) },
	} {
		hosttest.ExpectLines(t, []string{panicOf(misuse)}, want)
	}
}

func TestHooksFollowAJoin(t *testing.T) {
	var news []string
	note := func(format string, args ...any) { news = append(news, fmt.Sprintf(format, args...)) }
	setup := hosttest.Setup{Modules: []host.Module{stdlib.Install}, Prepare: func(h *host.Host) {
		h.Hooks.Joined.Add(func(p *host.Player) { note("joined %s, ready %t", p.Name, p.IsReady()) })
		h.Hooks.Ready.Add(func(p *host.Player) { note("ready %s", p.Name) })
		h.Hooks.Left.Add(func(p *host.Player) { note("left %s: %s", p.Name, p.Gone) })
		h.Hooks.HoldEnded.Add(func(hold host.EndedHold) { note("%+v", hold) })
		h.Hooks.Stopped.Add(func(i *host.Instance) { note("stopped %s", i.Name()) })
		h.Hooks.Failed.Add(func(failure host.Failure) { note("%s failed: %s", failure.Resource, failure.Message) })
	}}
	h := setup.Start(t, hosttest.Files{"door": `
		Open77.ready.participate({ timeoutMs = 1000, reason = "intro" })
		AddEventHandler("onPlayerReady", function() error("oops") end)`})

	ada := h.Join("Ada")
	h.Advance(time.Second)
	ada.Leave()
	h.Stop("door")
	h.Join("Bob")

	hosttest.ExpectLines(t, news,
		"joined Ada, ready false",
		"{PlayerID:1 Resource:door Reason:intro Lasted:1s TimedOut:true}",
		"ready Ada",
		"door failed: door/main.lua:3: oops",
		"left Ada: connection_closed",
		"stopped door",
		"joined Bob, ready true",
		"ready Bob")
}

// silent is a client that drops its frames.
type silent struct{}

func (silent) Send([]byte) {}
func (silent) Close()      {}

func TestNoPlayerComesOrGoesInTheMiddleOfAScript(t *testing.T) {
	var h *hosttest.Host
	swap := func(library *runtime.Library) {
		library.Set("Swap", func(i *host.Instance, id int) {
			i.Host.Player(id).Disconnect("swapped")
			h.Connect(host.Identity{Identifier: "bob", Name: "Bob"}, silent{})
		})
	}
	h = hosttest.Setup{Modules: []host.Module{stdlib.Install, swap}}.Start(t, hosttest.Files{"r": `
		RegisterCommand("swap", function(id)
			Swap(id)
			print("still", GetPlayerName(id), #GetPlayers())
		end)
		AddEventHandler("onPlayerConnected", function(id, name) print("came", name) end)
		AddEventHandler("onPlayerDisconnected", function(id, why) print("left", why) end)`})

	h.Join("Ada").Say("/swap")
	h.Expect("r: came Ada", "r: still Ada 1", "r: left swapped", "r: came Bob")
}

func TestABodyIsChangedOnlyIfThereIsOne(t *testing.T) {
	h := hosttest.Setup{}.Start(t, nil)
	ada := h.Join("Ada")
	there := host.Placement{Position: &host.Vector{X: 3}}
	var results []string
	try := func() {
		h.Act(func() {
			outcomes := []error{ada.Teleport(there), ada.Damage(500, host.Death{}), ada.Respawn(there)}
			results = append(results, fmt.Sprintf("%v %v", outcomes, ada.Kill(host.Death{})))
		})
	}

	try()
	ada.Spawn()
	try()
	ada.Leave()
	try()
	hosttest.ExpectLines(t, results,
		"[player_not_incarnated player_not_incarnated player_not_incarnated] player_not_incarnated",
		"[<nil> <nil> <nil>] <nil>",
		"[player_not_found player_not_found player_not_found] player_not_found")
}

func TestModuleStateBelongsToAHostOrAGeneration(t *testing.T) {
	type calls struct{ count int }
	counter := func(library *runtime.Library) {
		library.Set("Count", func(i *host.Instance) (inGeneration, inHost int) {
			host.Local[calls](i).count++
			host.Shared[calls](i.Host).count++
			return host.Local[calls](i).count, host.Shared[calls](i.Host).count
		})
	}
	setup := hosttest.Setup{
		Modules: []host.Module{stdlib.Install, counter},
		Prepare: func(h *host.Host) { host.Provide(h, calls{count: 10}) },
	}
	for range 2 {
		h := setup.Start(t, hosttest.Files{"r": `Count() print(Count())`})
		if err := h.Restart("r"); err != nil {
			t.Fatal(err)
		}
		h.Expect("r: 2 12", "r: 2 14")
	}
}

func TestAfterFiresOnTheHostsClock(t *testing.T) {
	h := hosttest.Setup{Modules: []host.Module{stdlib.Install}}.Start(t, hosttest.Files{
		"r": `AddEventHandler("bell", function(which) print(which, GetGameTimer()) end)`,
	})
	h.After(2*time.Second, func() { h.Emit("bell", "kept") })
	cancel := h.After(time.Second, func() { h.Emit("bell", "cancelled") })
	cancel()
	h.Advance(time.Minute)
	h.Expect("r: kept 2000")
}

func TestAJSONLogCanBeFilteredByResourceAndPlayer(t *testing.T) {
	var out bytes.Buffer
	h := host.New(host.Options{
		Logger:  logging.New(&out, config.Logging{Format: "json"}),
		Clock:   &loop.VirtualClock{},
		Modules: []host.Module{stdlib.Install},
		Resources: catalog.NewScanner(fstest.MapFS{
			"door/open77.lua": {Data: []byte(`server_script "main.lua"`)},
			"door/main.lua": {Data: []byte(`Open77.ready.participate({ timeoutMs = 1000 })
				AddEventHandler("onPlayerConnected", function() print("hello") Wait(10) error("late") end)`)},
		}, nil),
	})
	h.Start()
	if err := h.Do(t.Context(), func() { h.Connect(host.Identity{Identifier: "ada"}, silent{}) }); err != nil {
		t.Fatal(err)
	}
	h.Advance(time.Second)
	h.Close()

	var got []string
	for line := range strings.Lines(out.String()) {
		var entry map[string]any
		if err := json.Unmarshal([]byte(line), &entry); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		got = append(got, fmt.Sprintln(entry["resource"], entry["player"], entry["session"], entry["message"]))
	}
	hosttest.ExpectLines(t, got,
		"door <nil> <nil> started...",
		"<nil> 1 1 player 1 connected...",
		"door 1 1 hello...",
		"door 1 1 error in ...",
		"door 1 1 hold on player 1 ...",
		"<nil> 1 1 player 1 disconnected...",
		"door <nil> <nil> stopped...")
}

func TestTheLoopsLogNamesThePlayerBeingHandled(t *testing.T) {
	var out bytes.Buffer
	h := host.New(host.Options{
		Clock:  &loop.VirtualClock{},
		Logger: logging.New(&out, config.Logging{Level: "warn", Format: "json"}),
	})
	defer h.Close()
	h.Hooks.Joined.Add(func(*host.Player) { h.LoopLog().Warn("seen") })
	h.Start()

	if err := h.Do(t.Context(), func() { h.Connect(host.Identity{Identifier: "ada"}, deafClient{}) }); err != nil {
		t.Fatal(err)
	}
	hosttest.ExpectLines(t, []string{strings.TrimSpace(out.String())}, `{..."seen","player":1,"session":1}`)
}

// deafClient ignores what it is sent.
type deafClient struct{}

func (deafClient) Send([]byte) {}
func (deafClient) Close()      {}
