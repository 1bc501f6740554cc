// Package runtime is a Lua 5.4 interpreter: one sandboxed VM with its tasks, budgets and
// bindings. It knows nothing of players.
//
// Source becomes a Chunk through Compile. A VM starts with a copy of a Library,
// and runs code only as a Task, which a Go function may suspend at any depth.
// Bind exposes Go functions, and Copy carries values from one VM to another.
//
// A VM and its values belong to one goroutine at a time. Chunks, and Libraries
// that are no longer being changed, may be shared.
//
// To read the interpreter, start with value.go and table.go for the data, go on to
// stack.go and call.go for the frames, and end with execute.go for the dispatch loop.
package runtime
