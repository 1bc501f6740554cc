package stdlib

import (
	"slices"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	// callCost is what any call of the API spends, in instructions.
	callCost = 8
	// textBytesPerInstruction is how much of a string argument one instruction pays for. Most functions
	// scan, hash or parse their strings before they can refuse them.
	textBytesPerInstruction = 16
	// stagedEffectBytes is about what one effect takes while it waits, besides its arguments.
	stagedEffectBytes = 256
)

// paying makes a function pay for the length of its string arguments, and for the effects that it stages.
// A function that walks a table pays for that itself, since many only pass one on.
func paying(call rt.GoFunction) rt.GoFunction {
	return func(t *rt.Thread) int {
		textBytes := 0
		for _, arg := range argsFrom(t, 1) {
			text, _ := arg.Text()
			textBytes += len(text)
		}
		t.Charge(callCost + textBytes/textBytesPerInstruction)

		i, hasHost := t.VM().Owner.(*engine.Instance)
		if !hasHost || !i.Loading() {
			return call(t)
		}
		before := i.StagedEffects()
		results := call(t)
		if staged := i.StagedEffects() - before; staged > 0 {
			holdUntilCommit(t, staged*stagedEffectBytes, argsFrom(t, 1))
		}
		return results
	}
}

// slotsOf counts the entries of the tables among values. The JSON encoder looks at all keys of a table
// before it can refuse it as too large.
func slotsOf(values ...rt.Value) (slots int) {
	for _, v := range values {
		if table, isTable := rt.AsTable(v); isTable {
			slots += table.Slots()
		}
	}
	return slots
}

// broadcastCost gives the instructions for sending a frame of some size to all players.
func broadcastCost(h *engine.Host, bytes int) int { return h.Humans() * (8 + bytes/256) }

// stagedMemory is what the effects of a loading resource keep alive.
type stagedMemory struct {
	bytes     int
	arguments rt.Ref // a list, which the VM counts as its own
}

// holdUntilCommit counts bytes, and values of the VM, towards the memory of a resource until it has loaded.
func holdUntilCommit(t *rt.Thread, bytes int, values []rt.Value) {
	i := engine.InstanceOf(t)
	staged := engine.Local[stagedMemory](i)
	if rt.IsNil(staged.arguments.Value) {
		i.VM.Keep(&staged.arguments, rt.NewTable(0, 0).Value())
		i.Effect(func() {
			staged.arguments.Release()
			i.Account().Add(-staged.bytes)
			*staged = stagedMemory{}
		})
	}
	kept, _ := rt.AsTable(staged.arguments.Value)
	kept.Set(rt.Int(kept.Len()+1), rt.NewList(slices.Clone(values)).Value())
	t.Allocate(bytes)
	staged.bytes += bytes
	i.Account().Add(bytes)
}
