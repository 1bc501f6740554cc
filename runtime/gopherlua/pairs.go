package gopherlua

import (
	"maps"
	"weak"

	lua "github.com/yuin/gopher-lua"

	rt "github.com/readyroom/readyroom/runtime"
)

// pair is a value of one side, and the proxy that stands for it on the other. Only the proxy
// refers to the pair, so Go frees both when the proxy is dropped, even in a cycle through both sides.
type pair struct {
	script rt.Value
	module lua.LValue
	// isLent says that the original is the script's.
	isLent bool
}

// pairs finds the pair of a value, so that a value has one proxy however often it crosses, and
// a proxy that crosses back is the original again. It keeps nothing alive.
//
// Whether a dropped pair is still found depends on Go's collector. So a crossing must spend
// the same whether it finds a pair or makes one.
type pairs struct {
	byKey map[any]weak.Pointer[pair]
	// pruneAt is the size at which the keys of freed pairs are next removed.
	pruneAt int
}

// minPruneAt keeps a small map from being pruned all the time.
const minPruneAt = 1024

func (p *pairs) find(key any) *pair { return p.byKey[key].Value() }

func (p *pairs) add(added *pair, keys ...any) {
	if p.byKey == nil {
		p.byKey = map[any]weak.Pointer[pair]{}
	}
	if len(p.byKey) >= p.pruneAt {
		maps.DeleteFunc(p.byKey, func(_ any, known weak.Pointer[pair]) bool { return known.Value() == nil })
		p.pruneAt = max(2*len(p.byKey), minPruneAt)
	}
	for _, key := range keys {
		p.byKey[key] = weak.Make(added)
	}
}

// lent lists the script's values that a module may still hold, in any order and with repeats.
func (p *pairs) lent() (values []rt.Value) {
	for _, known := range p.byKey {
		if found := known.Value(); found != nil && found.isLent {
			values = append(values, found.script)
		}
	}
	return values
}
