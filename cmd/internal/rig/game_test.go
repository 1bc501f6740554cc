package rig

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/cmd/internal/server"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/enginetest"
	"github.com/readyroom/readyroom/internal/gamelink"
	"github.com/readyroom/readyroom/internal/sim"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

// meddler holds joiners until they type /go, and then gives every kind of order. Its command open raises an
// error if one of its promises has not settled.
var meddler = fstest.MapFS{
	"meddler/open77.lua": {Data: []byte(`server_script "main.lua"
		permissions { "players.teleport", "players.labels", "players.life.kill", "players.life.respawn",
			"game.control", "game.command" }`)},
	"meddler/main.lua": {Data: []byte(`
		Open77.ready.participate({ timeoutMs = 5000 })
		RegisterCommand("go", function(id) Open77.ready.release(id) end)

		local open = 0
		local function await(promise)
			if promise then
				open = open + 1
				promise:await()
				open = open - 1
			end
		end
		AddEventHandler("onPlayerReady", function(text)
			local id = tonumber(text)
			Open77.players.setSide(id, "ct")
			await(Open77.players.teleport(id, { x = id, y = 0, z = 0 }))
			await(Open77.game.command("greet", id))
			Open77.players.kill(id)
			await(Open77.game.restartMap())
		end)
		RegisterCommand("open", function() assert(open == 0, "a promise has never settled") end)`)},
}

// gameModel drives a rig with a simulated game, and knows who ought to be in that game.
type gameModel struct {
	*Rig
	random *rand.Rand
	inGame []*sim.Player
}

// step makes one thing happen. The errors are those of a game that lacks an ability, or of a player without a body.
func (m *gameModel) step() {
	const kinds = 12
	kind := m.random.IntN(kinds)
	switch kind {
	case 0:
		m.Game.Detach("game_lost")
	case 1:
		m.Game.Attach()
	case 2:
		m.Loop.Advance(time.Duration(m.random.IntN(4000)) * time.Millisecond)
	case 3:
		m.Delay = time.Duration(m.random.IntN(3)) * 6 * time.Second
	case 4:
		m.Type("reload meddler")
	case 5, 6:
		name := fmt.Sprint("P", len(m.Players))
		m.inGame = append(m.inGame, m.Join(name, "sim:"+name, 0))
	}
	if kind < 7 || len(m.inGame) == 0 {
		return
	}

	at := m.random.IntN(len(m.inGame))
	p := m.inGame[at]
	switch {
	case kind == 7:
		p.Leave()
		m.inGame = slices.Delete(m.inGame, at, at+1)
	case kind == 8 && m.GameStatus.Attached:
		m.Type(fmt.Sprint("kick ", p.ID))
		m.inGame = slices.Delete(m.inGame, at, at+1)
	case kind == 9:
		_ = p.Emit(wire.GameplayReady)
	case kind == 10:
		_ = p.Emit(wire.ChatSubmit, rt.String("/go"))
	case kind == 11:
		_ = p.Visitor.Die(nil, "", "")
	}
}

// countOrders returns how often the game was sent an order of a type about a player.
func (m *gameModel) countOrders(kind string, p *sim.Player) (count int) {
	for _, order := range m.Game.Orders {
		if order.Type == kind && m.Game.WithNames(order).Player == p.Name {
			count++
		}
	}
	return count
}

func TestWithAnyAbilitiesNobodyIsStuckOrCountedTwice(t *testing.T) {
	folder, err := new(server.Program).OpenFolder(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	folder.Config.Game.Kind = "link"
	plan, err := NewPlan(folder)
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(enginetest.Rounds(200)) {
		m := &gameModel{Rig: plan.New(), random: rand.New(rand.NewPCG(seed, 0))}
		if err := m.play(); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func (m *gameModel) play() error {
	const steps = 60
	defer m.Close()
	m.Settings.Simulation.GameAbilities = (engine.Abilities(m.random.Uint32()) & engine.OutsideAbilities).Names()
	m.Start()
	if err := m.Add(meddler); err != nil {
		return err
	}

	for range steps {
		m.step()
		want := len(m.inGame)
		if !m.GameStatus.Attached {
			want = 0
		}
		if m.Humans() != want {
			return fmt.Errorf("the host counts %d players, and the game %d", m.Humans(), want)
		}
	}

	// A last session, which lasts until every hold and order has had its time.
	m.Game.Orders = nil
	m.Game.Attach()
	m.Loop.Advance(5 * time.Minute)
	for _, p := range m.inGame {
		admitted := m.countOrders(gamelink.OrderAdmit, p)
		released := m.countOrders(gamelink.OrderRelease, p)
		if admitted != 1 || released != 1 {
			return fmt.Errorf("%s was admitted %d times, and released %d times", p.Name, admitted, released)
		}
	}

	m.Type("open")
	for _, entry := range m.Recorder.Entries() {
		if entry.Level >= zap.ErrorLevel {
			return fmt.Errorf("the log has %s", entry)
		}
	}
	return nil
}
