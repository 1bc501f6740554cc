package runtime

import (
	"maps"
	"slices"
	"sync"
)

// The files named lib_*.go are Lua 5.4's standard library, written from its manual. Every function
// in them that loops or allocates charges the running task for that.

// StandardLibrary returns a new Library with the parts of Lua's standard library that cannot reach
// outside a VM: the base functions, string, table, math, utf8, coroutine, debug.getinfo and
// debug.traceback. It has no print, load, require, io or os.
func StandardLibrary() *Library { return standardLibrary().Clone() }

// standardLibrary builds the library once. It is only ever cloned, and never changed.
var standardLibrary = sync.OnceValue(func() *Library {
	library := NewLibrary()
	openBase(library)
	openDebug(library)
	openString(library)
	openTable(library)
	openMath(library)
	openUTF8(library)
	openCoroutine(library)
	return library
})

// functions maps Lua names to the Go functions behind them.
type functions = map[string]GoFunction

// define adds functions under a prefix. It adds them in sorted order, which is the order that `pairs` then has.
func define(library *Library, prefix string, fns functions) {
	for _, name := range slices.Sorted(maps.Keys(fns)) {
		library.Set(prefix+name, fns[name])
	}
}

// returnString charges for text that was just built, and pushes it as one result.
func returnString[Text string | []byte](t *Thread, text Text) int {
	t.AllocateString(len(text))
	return t.Return(String(text))
}

// newPaidTable returns an empty table, and charges for its memory.
func newPaidTable(t *Thread) *Table {
	t.Allocate(tableBytes)
	return NewTable(0, 0)
}

// checkRoom raises message unless count more values fit on the stack, and charges for pushing them.
func checkRoom(t *Thread, count uint64, message string) {
	if !t.fits(count) {
		t.Raise("%s", message)
	}
	t.Charge(int(count))
}
