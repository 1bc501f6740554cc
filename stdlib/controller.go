package stdlib

import (
	"errors"
	"fmt"

	"github.com/readyroom/readyroom/internal/controller"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/jsonc"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	// keepTableCost is what copying a table for the event log spends, in instructions, besides one for each byte.
	keepTableCost = 200
	// jsoncByteCost is spent for each byte that json.decodeJsonc reads.
	jsoncByteCost = 4
)

func defineController(a API) {
	control := a.Needing("controller")
	control.Define(registerControllerCommand, "Open77.controller.register")
	control.Define(emitControllerEvent, "Open77.controller.emit")
	control.Define(setControllerContext, "Open77.controller.setContext")
	control.Define(setControllerWill, "Open77.controller.setWill")
	control.Define(allocationID, "Open77.controller.allocationId")
	a.Define(decodeJSONC, "json.decodeJsonc")
}

func registerControllerCommand(i *engine.Instance, kind string, fn *rt.Function) error {
	return controller.Of(i.Host).Register(i, kind, fn.Value())
}

func emitControllerEvent(t *rt.Thread) int {
	fields, err := keptTableArg(t, 2)
	if err != nil {
		return refuse(t, err)
	}
	i := engine.InstanceOf(t)
	return outcome(t, controller.Of(i.Host).Emit(i, t.StringArg(1), fields))
}

func setControllerContext(t *rt.Thread) int {
	fields, err := keptTableArg(t, 1)
	if err != nil {
		return refuse(t, err)
	}
	i := engine.InstanceOf(t)
	controller.Of(i.Host).SetContext(i, fields)
	return t.Return(rt.Bool(true))
}

func setControllerWill(t *rt.Thread) int {
	events, err := keptTableArg(t, 1)
	if err != nil {
		return refuse(t, err)
	}
	i := engine.InstanceOf(t)
	return outcome(t, controller.Of(i.Host).SetWill(i, events))
}

func allocationID(i *engine.Instance) string { return controller.Of(i.Host).Log.Allocation }

// keptTableArg returns a copy of the nth argument for the event log, or nil if that argument is nil.
func keptTableArg(t *rt.Thread, n int) (*rt.Table, error) {
	if rt.IsNil(t.Arg(n)) {
		t.Charge(keepTableCost)
		return nil, nil
	}
	kept, bytes, err := controller.Keep(t.TableArg(n))
	t.Charge(keepTableCost + bytes)
	return kept, err
}

// decodeJSONC returns the value of JSON with comments, or nil and a message that names the line.
func decodeJSONC(t *rt.Thread, source string) (rt.Value, *string) {
	t.Charge(jsoncByteCost * min(len(source), jsonc.MaxBytes))
	v, err := jsonc.Value("the text", []byte(source), jsonc.MaxBytes, t.Building())
	if mistake, hasLine := errors.AsType[*jsonc.Error](err); hasLine {
		return rt.Nil, new(fmt.Sprintf("line %d: %s", mistake.Line, mistake.Message))
	}
	if err != nil {
		return rt.Nil, new(err.Error())
	}
	return v, nil
}
