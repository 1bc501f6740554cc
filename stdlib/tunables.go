package stdlib

import (
	"fmt"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/tunables"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	tunablesType = "tunables"

	// declareTunableCost is what declaring one tunable spends, in instructions.
	declareTunableCost = 500
)

func defineTunables(a API) {
	a.Define(declareTunables, "Open77.tunables.declare")
	a.Define(getTunable, "Open77.tunables.get")
	a.Define(setTunable, "Open77.tunables.set")
	a.Define(captureTunables, "Open77.tunables.capture")
	a.Define(pendingTunables, "Open77.tunables.pending")
	a.Define(promoteTunables, "Open77.tunables.promote")

	a.library.SetMeta(tunablesType, "__metatable", tunablesType)
	a.library.SetMeta(tunablesType, "__index", indexTunables)
	a.library.SetMeta(tunablesType, "__newindex", assignTunables)
	a.library.SetMeta(tunablesType, "__pairs", iterateTunables)
}

// declareTunables returns an empty table whose metatable reads the tunables' present values.
func declareTunables(t *rt.Thread, i *engine.Instance, declarations *rt.Table) (*rt.Table, error) {
	for key, declaration := range declarations.All() {
		name, _ := key.Text()
		tunable := &tunables.Tunable{Key: name}
		err := t.FromValue(declaration, tunable)
		t.Charge(declareTunableCost)
		if err == nil {
			err = tunables.Of(i).Declare(tunable)
		}
		if err != nil {
			return nil, fmt.Errorf("the tunable %.64s: %w", key.String(), err)
		}
	}

	proxy := rt.NewTable(0, 0)
	proxy.SetMetatable(i.VM.Metatable(tunablesType))
	return proxy, nil
}

func indexTunables(t *rt.Thread) int {
	tunable, err := tunables.Of(engine.InstanceOf(t)).Find(t.StringArg(2))
	if err != nil {
		t.Raise("%s", err)
	}
	return t.Return(tunable.Value)
}

func assignTunables(t *rt.Thread) { t.Raise("a tunable changes through Open77.tunables.set") }

func iterateTunables(i *engine.Instance) (next rt.Value, values *rt.Table) {
	return rt.Next, captureTunables(i)
}

func getTunable(i *engine.Instance, key string) (rt.Value, error) {
	tunable := tunables.Of(i).Get(key)
	if tunable == nil {
		return rt.Nil, rt.Reason("unknown_tunable")
	}
	return tunable.Value, nil
}

func setTunable(i *engine.Instance, key string, v rt.Value) (ok bool, message string, pending bool) {
	set := tunables.Of(i)
	tunable, err := set.Find(key)
	if err == nil {
		err = set.Change(tunable, v)
	}
	if err != nil {
		return false, err.Error(), false
	}
	return true, fmt.Sprintf("%s = %s", key, tunables.Text(v)), !rt.IsNil(tunable.Pending)
}

func captureTunables(i *engine.Instance) *rt.Table {
	return tunableValues(i, func(t *tunables.Tunable) rt.Value { return t.Value })
}

func pendingTunables(i *engine.Instance) *rt.Table {
	return tunableValues(i, func(t *tunables.Tunable) rt.Value { return t.Pending })
}

func promoteTunables(i *engine.Instance) []string { return tunables.Of(i).Promote() }

// tunableValues returns a table with the value that pick returns for each of a resource's tunables.
func tunableValues(i *engine.Instance, pick func(*tunables.Tunable) rt.Value) *rt.Table {
	all := tunables.Of(i).All
	values := rt.NewTable(0, len(all))
	for _, t := range all {
		if v := pick(t); !rt.IsNil(v) {
			values.SetField(t.Key, v)
		}
	}
	return values
}
