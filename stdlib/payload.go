package stdlib

import (
	"math"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/lua/luajson"
	rt "github.com/readyroom/readyroom/runtime"
)

// payloadLimits returns the limits on values that go from one VM to another.
func payloadLimits(h *engine.Host) rt.CopyLimits {
	return rt.CopyLimits{Depth: luajson.MaxDepth, Bytes: h.Config.Network.MaximumFrameBytes}
}

// copyPayload copies a call's arguments out of its VM, and charges the script for the work.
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

// copyIn returns a script's own copy of a value that the host keeps.
func copyIn(t *rt.Thread, kept rt.Value) rt.Value {
	if _, isTable := rt.AsTable(kept); !isTable {
		return kept
	}
	copied, _ := t.Copy([]rt.Value{kept}, rt.CopyLimits{Depth: math.MaxInt, Bytes: math.MaxInt})
	return copied[0]
}
