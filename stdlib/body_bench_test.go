package stdlib_test

import (
	"fmt"
	"testing"
)

// BenchmarkBodies times a few calls for every player, on a small and on a full server.
func BenchmarkBodies(b *testing.B) {
	for _, work := range [][2]string{
		{"damage", `p.damage(id, 1, {attacker = 1}) p.heal(id, 1)`},
		{"freeze", `p.setFrozen(id, true) p.setFrozen(id, false)`},
		{"closest", `p.closest(id, {radius = 5})`},
	} {
		for _, count := range []int{8, 128} {
			b.Run(fmt.Sprint(work[0], "/", count), func(b *testing.B) {
				h := setup.Start(b, files{"a": onGo(`local p = Open77.players
					for _, id in ipairs(p.all()) do ` + work[1] + ` end`)})
				first := h.Join("first")
				first.Spawn()
				for n := 1; n < count; n++ {
					h.Join(fmt.Sprint("p", n)).Spawn()
				}
				for b.Loop() {
					first.Emit(`["go"]`)
					h.Advance(1e9)
				}
				h.Expect()
			})
		}
	}
}
