package engine_test

import (
	"testing"

	"go.uber.org/goleak"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/enginetest"
	"github.com/readyroom/readyroom/stdlib"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type files = enginetest.Files

var setup = enginetest.Setup{
	Modules: []engine.Module{stdlib.Install},
	Permissions: []string{
		"network.events", "players.disconnect", "players.teleport",
		"players.life.read", "players.life.kill", "players.life.revive", "players.life.respawn",
	},
}

// Pieces of resources.
const (
	// watcher prints each opening.
	watcher = `AddEventHandler("onPlayerReady", function(id, detail) print("ready", id, detail) end) `
	// participant holds everyone for ten seconds, or until a client sends release:NAME.
	participant = `Open77.ready.participate({timeoutMs = 10000, reason = "asking"})
		RegisterNetEvent("release:" .. GetCurrentResourceName(), function(session, note)
			print(Open77.ready.release(source, session, note))
		end) `
	// startStopLogger prints each start and stop that it hears of.
	startStopLogger = `AddEventHandler("onResourceStart", function(name) print("start", name) end)
		AddEventHandler("onResourceStop", function(name, why) print("stop", name, why) end) `
)

// onGo makes a handler for the client event "go".
func onGo(body string) string { return `RegisterNetEvent("go", function(...) ` + body + ` end) ` }
