package stdlib

import "github.com/readyroom/readyroom/internal/engine"

// put sets a key in a map, and first makes the map if it is nil. State from engine.Local and engine.Shared
// starts as the zero value, so a map that is kept there needs this.
func put[M ~map[K]V, K comparable, V any](m *M, key K, value V) {
	if *m == nil {
		*m = M{}
	}
	(*m)[key] = value
}

// perPlayer holds a value for some of a host's players. An entry is deleted when its player leaves.
type perPlayer[V any] map[*engine.Player]V

// perPlayerOf returns a host's map for one type of value. Use a type of your own, since the type is the key.
func perPlayerOf[V any](h *engine.Host) perPlayer[V] {
	return engine.SharedFrom(h, newPerPlayer[V])
}

func newPerPlayer[V any](h *engine.Host) perPlayer[V] {
	all := perPlayer[V]{}
	h.Hooks.Left.Add(func(p *engine.Player) { delete(all, p) })
	return all
}
