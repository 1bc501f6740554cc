package runtime_test

import (
	"fmt"
	"log"

	"github.com/readyroom/readyroom/runtime"
)

// A VM of your own needs a library, limits, and a task for each call into it.
func Example() {
	chunk, err := runtime.Compile("greet.lua", `
		local name = ...
		while name == "nobody" do end
		return ("hello, %s"):format(name)`)
	if err != nil {
		log.Fatal(err)
	}

	vm := runtime.New(runtime.Options{
		Library: runtime.StandardLibrary(),
		Limits: runtime.Limits{
			Instructions: 100_000,
			MemoryBytes:  8 << 20,
			Coroutines:   16,
			CallDepth:    200,
			ResultBytes:  1 << 20,
		},
	})
	defer vm.Close()

	for _, name := range []string{"world", "nobody"} {
		var task runtime.Task
		vm.Prepare(&task, chunk.Function(vm.Globals), []runtime.Value{runtime.String(name)})
		if _, failure := task.Resume(); failure != nil {
			fmt.Println(failure)
		} else {
			fmt.Println(task.Results()[0])
		}
	}
	// Output:
	// hello, world
	// greet.lua:3: execution budget exceeded (100000 instructions without a Wait)
}

// Library.Set passes a plain Go function through Bind. Structs become tables, and a Reason becomes `nil, reason`.
func ExampleBind() {
	type Order struct {
		Item  string `lua:",required"`
		Count int
	}
	type Receipt struct {
		Total int
	}
	prices := map[string]int{"tea": 3}

	library := runtime.StandardLibrary()
	library.Set("print", func(values ...runtime.Value) { fmt.Println(values) })
	library.Set("Shop.buy", func(order Order) (Receipt, error) {
		price, found := prices[order.Item]
		if !found {
			return Receipt{}, runtime.Reason("unknown_item")
		}
		return Receipt{Total: price * order.Count}, nil
	})

	// run compiles the source and runs it in a new VM, as the package's example shows.
	run(library, `
		print(Shop.buy({ item = "tea", count = 2 }).total)
		print(Shop.buy({ item = "cake", count = 1 }))
		Shop.buy({ count = 1 })`)
	// Output:
	// [6]
	// [nil unknown_item]
	// main.lua:4: bad argument #1 to 'buy' (field 'item': string expected, got nil)
}

// A GoFunction reads its own arguments, and charges the script for work that grows with them.
func ExampleGoFunction() {
	library := runtime.StandardLibrary()
	library.Set("print", func(values ...runtime.Value) { fmt.Println(values) })
	library.Set("indexOf", func(t *runtime.Thread) int {
		list := t.TableArg(1)
		t.Charge(list.Len())
		for i, item := range list.Items() {
			if runtime.RawEqual(item, t.Arg(2)) {
				return t.Return(runtime.Int(i + 1))
			}
		}
		return t.Return(runtime.Nil)
	})

	run(library, `
		print(indexOf({ "red", "blue" }, "blue"))
		print(indexOf({ "red", "blue" }, "green"))
		indexOf("red")`)
	// Output:
	// [2]
	// [nil]
	// main.lua:4: bad argument #1 to 'indexOf' (table expected, got string)
}

// run runs source in a new VM, and prints its error if it has one.
func run(library *runtime.Library, source string) {
	chunk, err := runtime.Compile("main.lua", source)
	if err != nil {
		log.Fatal(err)
	}
	vm := runtime.New(runtime.Options{Library: library, Limits: testLimits})
	defer vm.Close()

	var task runtime.Task
	vm.Prepare(&task, chunk.Function(vm.Globals), nil)
	if _, failure := task.Resume(); failure != nil {
		fmt.Println(failure)
	}
}
