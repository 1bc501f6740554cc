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
		Permissions: []string{"arena"},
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
