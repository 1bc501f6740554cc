package stdlib

import (
	"errors"
	"fmt"

	"github.com/readyroom/readyroom/internal/controller"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/jsonc"
	rt "github.com/readyroom/readyroom/runtime"
)

func defineController(a API) {
	g := a.Needing("controller")
	g.Define(func(i *engine.Instance, kind string, fn *rt.Function) error {
		return controller.Of(i.Host).Register(i, kind, fn.Value())
	}, "Open77.controller.register")
	g.Define(keeping(2, func(t *rt.Thread, i *engine.Instance, fields *rt.Table) error {
		return controller.Of(i.Host).Emit(i, t.StringArg(1), fields)
	}), "Open77.controller.emit")
	g.Define(keeping(1, func(_ *rt.Thread, i *engine.Instance, fields *rt.Table) error {
		controller.Of(i.Host).SetContext(i, fields)
		return nil
	}), "Open77.controller.setContext")
	g.Define(keeping(1, func(_ *rt.Thread, i *engine.Instance, events *rt.Table) error {
		return controller.Of(i.Host).SetWill(i, events)
	}), "Open77.controller.setWill")
	g.Define(func(i *engine.Instance) string { return controller.Of(i.Host).Log.Allocation }, "Open77.controller.allocationId")
	a.Define(decodeJSONC, "json.decodeJsonc")
}

// keeping makes a function whose nth argument is nil, or a table for the event log.
func keeping(n int, use func(t *rt.Thread, i *engine.Instance, kept *rt.Table) error) rt.GoFunction {
	return func(t *rt.Thread) int {
		var kept *rt.Table
		var bytes int
		var err error
		if !rt.IsNil(t.Arg(n)) {
			kept, bytes, err = controller.Keep(t.TableArg(n))
		}
		t.Charge(200 + bytes)
		if err == nil {
			err = use(t, engine.InstanceOf(t), kept)
		}
		return outcome(t, err)
	}
}

func decodeJSONC(t *rt.Thread, source string) (rt.Value, *string) {
	t.Charge(4 * min(len(source), jsonc.MaxBytes))
	v, err := jsonc.Value("the text", []byte(source), jsonc.MaxBytes, t.Building())
	if fault, placed := errors.AsType[*jsonc.Error](err); placed {
		return rt.Nil, new(fmt.Sprintf("line %d: %s", fault.Line, fault.Message))
	} else if err != nil {
		return rt.Nil, new(err.Error())
	}
	return v, nil
}
