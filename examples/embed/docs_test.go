package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/console"
	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/arena"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/host/control"
	"github.com/readyroom/readyroom/host/database"
	"github.com/readyroom/readyroom/host/fetch"
	hostfiles "github.com/readyroom/readyroom/host/files"
	"github.com/readyroom/readyroom/host/gateway"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/host/loop"
	"github.com/readyroom/readyroom/host/store"
	"github.com/readyroom/readyroom/host/watch"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/enginetest"
	"github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/runtime/gopherlua"
	"github.com/readyroom/readyroom/stdlib"
)

// promised has each Go name of the manual's page on embedding. This file compiles only while they all exist.
var promised = map[string]any{
	"host.New":             engine.New,
	"host.NewLibrary":      engine.NewLibrary,
	"host.Provide":         host.Provide[hostfiles.Locator],
	"Config":               engine.Options{}.Config,
	"Logger":               engine.Options{}.Logger,
	"Clock":                engine.Options{}.Clock,
	"Resources":            engine.Options{}.Resources,
	"Modules":              engine.Options{}.Modules,
	"Library":              engine.Options{}.Library,
	"Store":                engine.Options{}.Store,
	"Game":                 engine.Options{}.Game,
	"Run":                  (*engine.Host).Run,
	"Do":                   (*engine.Host).Do,
	"Post":                 (*engine.Host).Post,
	"Connect":              (*engine.Host).Connect,
	"Host.Sync":            (*engine.Host).Sync,
	"Host.Hooks":           &new(engine.Host).Hooks,
	"Client":               engine.Client(screen{}),
	"Player.Receive":       (*engine.Player).Receive,
	"Player.Disconnect":    (*engine.Player).Disconnect,
	"Life.Position":        engine.Life{}.Position,
	"Life.Velocity":        engine.Life{}.Velocity,
	"Life.Flags":           engine.Life{}.Flags,
	"Require":              (*engine.Instance).Require,
	"MayPlace":             (*engine.Instance).MayPlace,
	"Effect":               (*engine.Instance).Effect,
	"OnClose":              (*engine.Instance).OnClose,
	"config.Default":       config.Default,
	"config.Load":          config.Load,
	"loop.VirtualClock":    new(loop.VirtualClock),
	"catalog.Scanner":      new(catalog.Scanner),
	"Rescan":               (*catalog.Scanner).Rescan,
	"watch.Watcher":        new(watch.Watcher),
	"stdlib.Install":       stdlib.Install,
	"stdlib.InstallArena":  stdlib.InstallArena,
	"store.Open":           store.Open,
	"arena.New":            arena.New,
	"database.Open":        database.Open,
	"fetch.Open":           fetch.Open,
	"control.Open":         control.Open,
	"files.Locator":        new(hostfiles.Locator),
	"gateway.New":          gateway.New,
	"console.New":          console.New,
	"runtime.Bind":         runtime.Bind,
	"runtime.Reason":       runtime.Reason(""),
	"gopherlua.Preload":    gopherlua.Preload,
	"gopherlua.InstanceOf": gopherlua.InstanceOf,
	"Join":                 (*enginetest.Host).Join,
	"Save":                 (*enginetest.Host).Save,
	"Advance":              (*enginetest.Host).Advance,
	"Emit":                 (*enginetest.Client).Emit,
}

func readText(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheNamesOfTheManualExist(t *testing.T) {
	page := readText(t, "../../docs/embedding.md")
	notOurs := map[string]bool{"fs.FS": true, "LState": true, "Wait": true}
	for _, match := range regexp.MustCompile("`((?:\\w+\\.)?[A-Z]\\w*)`").FindAllStringSubmatch(page, -1) {
		if _, exists := promised[match[1]]; !exists && !notOurs[match[1]] {
			t.Errorf("the page names %s, which is not checked here", match[1])
		}
	}
}

func TestTheCodeOfTheManualIsThatOfAnExample(t *testing.T) {
	page := readText(t, "../../docs/embedding.md")
	example := readText(t, "../gopherlua/main.go") + readText(t, "../gopherlua/resources/shop/main.lua")
	for _, block := range regexp.MustCompile("(?s)```\\w+\n(.*?)```").FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(block[1]) {
			if !strings.Contains(example, strings.TrimSpace(line)) {
				t.Errorf("examples/gopherlua has no line %s", line)
			}
		}
	}
}

func TestANamespaceFollowsTheRulesOfTheManual(t *testing.T) {
	var rung []string
	bells := func(library *runtime.Library) {
		library.Set("Bell.ring", func(i *engine.Instance, t *runtime.Thread, name string) error {
			if err := i.Require(t.Site(), "bell"); err != nil {
				return err
			}
			i.Effect(func() {
				rung = append(rung, name)
				i.OnClose(func() { rung = append(rung, name+" undone") })
			})
			return nil
		})
	}
	setup := enginetest.Setup{Modules: []engine.Module{stdlib.Install, weather, bells}, Permissions: []string{"bell"}}
	h := setup.Start(t, enginetest.Files{"r": `print(Bell.ring("first"), Weather.at("moon"))
		print(pcall(function() Weather.at({}) end))`})
	h.Expect("r: true nil unknown_district", "r: false r/main.lua:2: bad argument #1 to 'at'...")
	h.Save(enginetest.Files{"r": `Bell.ring("failed") error("broken")`})
	h.Stop("r")
	hosttest.ExpectLines(t, rung, "first", "first undone")
}
