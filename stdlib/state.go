package stdlib

import (
	"errors"
	"fmt"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/lua/luajson"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	maxSavedBytes = 64 << 10

	errStateNotSerialisable = rt.Reason("unserialisable_state")
	errStateTooLarge        = rt.Reason("state_too_large")
)

func defineState(a API) {
	a.Define(func(t *rt.Thread) int { return outcome(t, saveState(t, t.Arg(1))) }, "Open77.state.save")
	a.Define(func(t *rt.Thread) int { return outcome(t, saveState(t, rt.Nil)) }, "Open77.state.clear")
	a.Define(loadState, "Open77.state.load")
}

// stagedState is what a resource has saved while loading.
type stagedState struct {
	value rt.Value
	isSet bool
}

func saveState(t *rt.Thread, v rt.Value) error {
	i := engine.InstanceOf(t)
	copied, err := t.Copy([]rt.Value{v}, rt.CopyLimits{Depth: luajson.MaxDepth, Bytes: maxSavedBytes})
	if errors.Is(err, rt.ErrTooLarge) {
		return fmt.Errorf("%w: %w", errStateTooLarge, err)
	} else if err != nil {
		return fmt.Errorf("%w: %w", errStateNotSerialisable, err)
	}
	if staged := engine.Local[stagedState](i); i.Loading() {
		if !staged.isSet {
			i.Effect(func() { i.Resource.Saved, *staged = staged.value, stagedState{} })
		}
		*staged = stagedState{value: copied[0], isSet: true}
	} else {
		i.Resource.Saved = copied[0]
	}
	return nil
}

func loadState(t *rt.Thread, i *engine.Instance) rt.Value {
	if staged := engine.Local[stagedState](i); staged.isSet {
		return copyIn(t, staged.value)
	}
	return copyIn(t, i.Resource.Saved)
}
