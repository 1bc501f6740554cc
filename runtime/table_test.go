package runtime_test

import (
	"fmt"
	"maps"
	"testing"

	"pgregory.net/rapid"

	rt "github.com/readyroom/readyroom/runtime"
)

func TestATableBehavesLikeAMap(t *testing.T) {
	// drain visits every key once, both by `pairs` and by calling `next`, clearing as it goes.
	drain, err := rt.Compile("drain", `local t, byCall = ... local n = 0
		for k in byCall and function(_, k) return next(t, k) end or next, t do t[k], n = nil, n + 1 end
		return n, next(t)`)
	if err != nil {
		t.Fatal(err)
	}
	vm := newVM(t, library(), testLimits)
	rapid.Check(t, func(t *rapid.T) {
		table, model := rt.NewTable(0, 0), map[rt.Value]rt.Value{}
		setRange := func(t *rapid.T, key func(int) rt.Value) {
			from, count := rapid.IntRange(-1, 140).Draw(t, "from"), rapid.IntRange(1, 130).Draw(t, "count")
			step := rapid.SampledFrom([]int{1, -1, 3}).Draw(t, "step")
			v := rapid.SampledFrom([]rt.Value{rt.Nil, rt.Int(from), rt.Bool(false)}).Draw(t, "value")
			for i := range count {
				k := key(from + i*step)
				if table.Set(k, v); rt.IsNil(v) {
					delete(model, k)
				} else {
					model[k] = v
				}
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"integers": func(t *rapid.T) { setRange(t, func(i int) rt.Value { return rt.Int(i) }) },
			"append":   func(t *rapid.T) { setRange(t, func(int) rt.Value { return rt.Int(table.Len() + 1) }) },
			"strings":  func(t *rapid.T) { setRange(t, func(i int) rt.Value { return rt.String(fmt.Sprint(i)) }) },
			"": func(t *rapid.T) {
				if n := table.Len(); n > 0 && model[rt.Int(n)] == nil || model[rt.Int(n+1)] != nil {
					t.Fatalf("length %d is no border", n)
				}
				if !maps.Equal(maps.Collect(table.All()), model) {
					t.Fatal("a traversal differs from the model")
				}
				for key, v := range model {
					if table.Get(key) != v {
						t.Fatalf("lost key %v", key)
					}
				}
			},
		})
		var task rt.Task
		vm.Prepare(&task, drain.Function(vm.Globals), []rt.Value{table.Value(), rt.Bool(rapid.Bool().Draw(t, "byCall"))})
		if _, err := task.Resume(); err != nil || task.Results()[0] != rt.Int(len(model)) || !rt.IsNil(task.Results()[1]) {
			t.Fatalf("draining %d keys gave %v, %v", len(model), task.Results(), err)
		}
	})
}
