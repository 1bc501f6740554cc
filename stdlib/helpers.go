package stdlib

import (
	"errors"
	"math"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/lua/luajson"
	rt "github.com/readyroom/readyroom/runtime"
)

// payloadLimits bound the values that go from one VM to another.
func payloadLimits(h *engine.Host) rt.CopyLimits {
	return rt.CopyLimits{Depth: luajson.MaxDepth, Bytes: h.Config.Network.MaximumFrameBytes}
}

// copyPayload takes a call's arguments out of its VM, and pays for that.
func copyPayload(t *rt.Thread, values []rt.Value) ([]rt.Value, error) {
	h := engine.InstanceOf(t).Host
	if len(values) > h.Config.Network.MaximumArguments {
		return nil, engine.ErrTooManyArgs
	}
	copied, err := t.Copy(values, payloadLimits(h))
	if err != nil {
		return nil, engine.PayloadError(err)
	}
	return copied, nil
}

// noteCause logs a Reason that has a cause, once per line, since the script gets
// only the Reason and few look at it. It gives err back.
func noteCause(t *rt.Thread, err error) error {
	if reason, ok := errors.AsType[rt.Reason](err); ok && err.Error() != string(reason) {
		engine.InstanceOf(t).WarnOfCause(t.Site(), err)
	}
	return err
}

// refuse gives `false, reason`.
func refuse(t *rt.Thread, err error) int { return t.Fail(rt.Bool(false), noteCause(t, err)) }

// outcome gives `true`, or refuses.
func outcome(t *rt.Thread, err error) int {
	if err != nil {
		return refuse(t, err)
	}
	return t.Return(rt.Bool(true))
}

// argsFrom gives the arguments from the nth on, valid until the next push.
func argsFrom(t *rt.Thread, n int) []rt.Value { return t.Args()[min(n-1, t.ArgCount()):t.ArgCount()] }

func orDefault[T any](given *T, fallback T) T {
	if given != nil {
		return *given
	}
	return fallback
}

// put sets a key in a map that may not exist yet.
func put[M ~map[K]V, K comparable, V any](m *M, key K, value V) {
	if *m == nil {
		*m = M{}
	}
	(*m)[key] = value
}

// copyIn gives a script its own copy of a value that the host keeps.
func copyIn(t *rt.Thread, kept rt.Value) rt.Value {
	if _, isTable := rt.AsTable(kept); !isTable {
		return kept
	}
	copied, _ := t.Copy([]rt.Value{kept}, rt.CopyLimits{Depth: math.MaxInt, Bytes: math.MaxInt})
	return copied[0]
}
