package arena_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/arena"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/stdlib"
)

func setupWith(game host.Game) hosttest.Setup {
	return hosttest.Setup{
		Modules:     []host.Module{stdlib.Install, stdlib.InstallArena},
		Game:        game,
		Permissions: []string{"arena", "players.bots"},
	}
}

func TestEveryFunctionIsUnsupportedWithoutAnArena(t *testing.T) {
	h := setupWith(nil).Start(t, hosttest.Files{"r": `
		local count = 0
		for name, call in pairs(Open77.arena) do
			local result, reason = call(1, 2, 3)
			assert(result == nil and reason == "unsupported_by_game", name)
			count = count + 1
		end
		print(count)`})
	h.Expect("r: 10")
}

func TestAnArenaRefusesASecondHost(t *testing.T) {
	setup := setupWith(arena.New(nil))
	setup.Start(t, nil)

	defer func() {
		if message := fmt.Sprint(recover()); !strings.Contains(message, "call arena.New for each host") {
			t.Errorf("the panic is %s", message)
		}
	}()
	setup.Start(t, nil)
}

func TestInputForABotThatIsRemovedDuringAReloadIsDropped(t *testing.T) {
	h := setupWith(arena.New(nil)).Start(t, hosttest.Files{"r": `
		CreateThread(function()
			print(Open77.bots.add("Bot"))
		end)`})
	h.Expect("r: 1")

	h.Write(hosttest.Files{"r": `
		assert(Open77.bots.remove(1))
		assert(Open77.arena.setInput(1, { forward = 1 }))
		CreateThread(function()
			print(Open77.arena.body(1))
		end)`})
	if err := h.Reload("r"); err != nil {
		t.Fatal(err)
	}
	if said := h.Said(); len(said) == 0 || said[len(said)-1] != "r: nil" {
		t.Errorf("the log has %q", said)
	}
}
