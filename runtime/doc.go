// Package runtime is a sandboxed Lua 5.4 interpreter, with budgets for time and memory and a simple
// way to expose Go functions. It knows nothing of players or resources.
//
// # Adding functions
//
// A [Library] is the set of globals that each new VM starts with. A host passes its library to each of
// its modules, and a module adds plain Go functions to it:
//
//	library.Set("Shop.price", func(item string) (int, error) {
//		price, found := prices[item]
//		if !found {
//			return 0, runtime.Reason("unknown_item")
//		}
//		return price, nil
//	})
//
// Arguments and results are converted for you, and a wrong argument raises an error with the script's
// file and line. A [Reason] is an expected failure, which Lua gets as `nil, "unknown_item"`. Any other
// error is raised. [Bind] has the full rules. For speed, or to accept arguments of several types, write
// a [GoFunction], which reads its arguments from a [Thread] and pushes its results there.
//
// # Values
//
// A [Value] is any Lua value. [Int], [Float], [String], [Bool] and [NewTable] make values, and methods
// such as [Value.Int] and [Value.Text] read them. [ToValue] and [FromValue] convert whole Go structs,
// slices and maps. A table belongs to one VM, so use [Copy] to pass values to another VM.
//
// # Running Lua without a host
//
// [Compile] turns source into a [Chunk], and [New] makes a [VM] from a library, such as
// [StandardLibrary], and some [Limits]. Code runs only as a [Task]: [VM.Prepare] sets up a call, and
// [Task.Resume] runs it until it ends or a Go function calls [Thread.Suspend]. A task that passes its
// limit of instructions or memory is stopped, whatever pcall it is in. A Go function that does much
// work counts it towards those limits with [Thread.Charge] and [Thread.Allocate].
//
// A VM and its values belong to one goroutine at a time. Chunks may be shared between goroutines, and
// so may a library once nothing changes it.
//
// # Reading the source
//
// Start with value.go and table.go for the data, go on to stack.go and call.go for the frames, and end
// with execute.go for the dispatch loop. The files named lib_*.go are Lua's standard library.
package runtime
