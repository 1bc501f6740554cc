package gamemodes

import (
	"testing"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
)

func TestTheArenaHonoursATurnAndAKnockdown(t *testing.T) {
	g := start(t, planOf(t, "practice"), 1)
	defer g.close()
	p := g.spawn(g.Join("ada", "Ada", 0))
	g.emit(p, "arena:input", object{"forward": 1})
	g.Loop.Advance(100 * time.Millisecond)
	g.lua("practice", `local before = Open77.players.get(1).speed assert(before > 0)
		assert(Open77.players.setHeading(1, 30) and Open77.arena.body(1).yaw == 30)
		assert(Open77.players.get(1).speed == before)`)

	knockdown := &engine.Lease{Flags: engine.FlagKnockedDown}
	g.Loop.Run(func() { g.Resource("practice").Instance.Grant(p.Player, knockdown) })
	fellAt := p.Life.Position
	g.Loop.Advance(time.Second)
	if p.Life.Position != fellAt || p.Life.Velocity.Length() != 0 {
		t.Errorf("a body that was knocked down at %v moved to %v", fellAt, p.Life.Position)
	}
}
