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
	a.Define(saveState, "Open77.state.save")
	a.Define(clearState, "Open77.state.clear")
	a.Define(loadState, "Open77.state.load")
}

// stagedState is what a resource has saved while loading. It replaces the resource's saved value at the commit.
type stagedState struct {
	value rt.Value
	isSet bool
}

func saveState(t *rt.Thread) int { return outcome(t, replaceState(t, t.Arg(1))) }

func clearState(t *rt.Thread) int { return outcome(t, replaceState(t, rt.Nil)) }

// replaceState keeps a copy of a value for the resource's next generation.
func replaceState(t *rt.Thread, v rt.Value) error {
	copied, err := t.Copy([]rt.Value{v}, rt.CopyLimits{Depth: luajson.MaxDepth, Bytes: maxSavedBytes})
	if errors.Is(err, rt.ErrTooLarge) {
		return fmt.Errorf("%w: %w", errStateTooLarge, err)
	} else if err != nil {
		return fmt.Errorf("%w: %w", errStateNotSerialisable, err)
	}

	i := engine.InstanceOf(t)
	if !i.Loading() {
		i.Resource.Saved = copied[0]
		return nil
	}

	staged := engine.Local[stagedState](i)
	if !staged.isSet {
		i.Effect(func() {
			i.Resource.Saved = staged.value
			*staged = stagedState{}
		})
	}
	*staged = stagedState{value: copied[0], isSet: true}
	return nil
}

func loadState(t *rt.Thread, i *engine.Instance) rt.Value {
	if staged := engine.Local[stagedState](i); staged.isSet {
		return copyIn(t, staged.value)
	}
	return copyIn(t, i.Resource.Saved)
}
