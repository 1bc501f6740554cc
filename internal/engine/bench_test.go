package engine_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

type nobody struct{}

func (nobody) Send([]byte) {}
func (nobody) Close()      {}

func scripts(count int, script string) fstest.MapFS {
	const manifest = `server_script "main.lua" permission "network.events"`
	folder := fstest.MapFS{}
	for i := range count {
		folder[fmt.Sprintf("r%d/open77.lua", i)] = &fstest.MapFile{Data: []byte(manifest)}
		folder[fmt.Sprintf("r%d/main.lua", i)] = &fstest.MapFile{Data: []byte(script)}
	}
	return folder
}

// startQuiet starts a host on the system's clock with no log. The benchmark is its loop.
func startQuiet(folder fstest.MapFS) *engine.Host {
	h := engine.New(engine.Options{Resources: catalog.NewScanner(folder, nil), Modules: setup.Modules})
	h.Start()
	return h
}

func connect(h *engine.Host, identifier string) (p *engine.Player) {
	h.Loop.Run(func() { p = h.Connect(engine.Identity{Identifier: identifier}, nobody{}) })
	return p
}

func BenchmarkEventDispatch(b *testing.B) {
	h := startQuiet(scripts(1, `local total = 0 RegisterNetEvent("add", function(n) total = total + n end)`))
	defer h.Close()
	p := connect(h, "ada")
	for b.Loop() {
		h.Loop.Run(func() { p.Receive("add", []rt.Value{rt.Int(1)}) })
	}
}

const releasesAtOnce = `Open77.ready.participate()
	AddEventHandler("onPlayerConnected", function(id) Open77.ready.release(id, Open77.ready.status(id).session) end)
	AddEventHandler("onPlayerReady", function() end)`

func BenchmarkJoinThroughTenParticipants(b *testing.B) {
	h := startQuiet(scripts(10, releasesAtOnce))
	defer h.Close()
	for b.Loop() {
		p := connect(h, "ada")
		if !p.Gate.IsOpen() {
			b.Fatal("the gate is shut")
		}
		h.Loop.Run(func() { p.Disconnect(engine.ReasonClosed) })
	}
}

func thousandLines() string {
	var script strings.Builder
	for i := range 100 {
		fmt.Fprintf(&script, `AddEventHandler("event%d", function(id, item)
			local owned = inventory[id] or { count = 0, items = {} }
			for slot, other in ipairs(owned.items) do
				if other.name == item.name and other.weight < %[1]d then
					return TriggerClientEvent("full", id, ("slot %%d"):format(slot))
				end
			end
			owned.count, owned.items[#owned.items + 1] = owned.count + 1, item
			inventory[id] = owned
		end)
		`, i)
	}
	return script.String()
}

// BenchmarkReload covers reading, compiling and swapping a changed file of 1,000 lines.
func BenchmarkReload(b *testing.B) {
	folder := scripts(1, thousandLines())
	h := startQuiet(folder)
	defer h.Close()
	for i := 0; b.Loop(); i++ {
		folder["r0/main.lua"].Data = fmt.Append(nil, thousandLines(), "-- ", i)
		h.Loop.Run(func() { h.Sync(h.Scanner.Scan()) })
	}
	if h.Resource("r0").Instance.Generation != b.N+1 {
		b.Fatal("not every save reloaded")
	}
}

func BenchmarkStartFiftyResources(b *testing.B) {
	folder := scripts(50, releasesAtOnce)
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	h := startQuiet(folder)
	runtime.GC()
	runtime.ReadMemStats(&after)
	h.Close()
	for b.Loop() {
		startQuiet(folder).Close()
	}
	b.ReportMetric(float64(after.HeapAlloc+after.StackInuse-before.HeapAlloc-before.StackInuse)/(1<<20), "MiB")
}
