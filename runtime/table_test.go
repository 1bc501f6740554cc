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
	drain, err := rt.Compile("drain", `
		local t, byCall = ...
		local iterator = byCall and function(_, k) return next(t, k) end or next
		local n = 0
		for k in iterator, t do
			t[k] = nil
			n = n + 1
		end
		return n, next(t)`)
	if err != nil {
		t.Fatal(err)
	}
	vm := newVM(t, library(), testLimits)
	rapid.Check(t, func(t *rapid.T) {
		table := rt.NewTable(0, 0)
		model := map[any]rt.Value{}
		setRange := func(t *rapid.T, key func(int) any) {
			from := rapid.IntRange(-1, 140).Draw(t, "from")
			count := rapid.IntRange(1, 130).Draw(t, "count")
			step := rapid.SampledFrom([]int{1, -1, 3}).Draw(t, "step")
			v := rapid.SampledFrom([]rt.Value{rt.Nil, rt.Int(from), rt.Bool(false)}).Draw(t, "value")
			for i := range count {
				k := key(from + i*step)
				table.Set(rt.ToValue(k), v)
				if rt.IsNil(v) {
					delete(model, k)
				} else {
					model[k] = v
				}
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"integers": func(t *rapid.T) { setRange(t, func(i int) any { return i }) },
			"append":   func(t *rapid.T) { setRange(t, func(int) any { return table.Len() + 1 }) },
			"strings":  func(t *rapid.T) { setRange(t, func(i int) any { return fmt.Sprint(i) }) },
			"remove": func(t *rapid.T) {
				last := table.Len()
				if last == 0 {
					t.Skip("the list is empty")
				}
				removed := rapid.IntRange(1, last).Draw(t, "removed")
				table.RemoveItem(removed - 1)
				for n := removed; n <= last; n++ {
					model[n] = model[n+1]
					if rt.IsNil(model[n]) {
						delete(model, n)
					}
				}
			},
			"": func(t *rapid.T) {
				if n := table.Len(); n > 0 && rt.IsNil(model[n]) || !rt.IsNil(model[n+1]) {
					t.Fatalf("length %d is no border", n)
				}
				visited := map[any]rt.Value{}
				for key, v := range table.All() {
					if n, isInt := key.Int(); isInt {
						visited[int(n)] = v
					} else {
						visited[key.String()] = v
					}
				}
				if !maps.EqualFunc(visited, model, rt.RawEqual) {
					t.Fatal("a traversal differs from the model")
				}
				for key, v := range model {
					if !rt.RawEqual(table.Get(rt.ToValue(key)), v) {
						t.Fatalf("lost key %v", key)
					}
				}
			},
		})
		var task rt.Task
		byCall := rapid.Bool().Draw(t, "byCall")
		vm.Prepare(&task, drain.Function(vm.Globals), []rt.Value{table.Value(), rt.Bool(byCall)})
		_, err := task.Resume()
		if want := []rt.Value{rt.Int(len(model)), rt.Nil}; err != nil || !sameValues(task.Results(), want) {
			t.Fatalf("draining %d keys gave %v, %v", len(model), task.Results(), err)
		}
	})
}
