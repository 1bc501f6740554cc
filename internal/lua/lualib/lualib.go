// Package lualib is Lua 5.4's standard library, by its manual, without the parts
// that reach outside the VM. Every function that loops or allocates pays for it.
package lualib

import (
	"maps"
	"math/bits"
	"slices"
	"strings"
	"sync"

	rt "github.com/readyroom/readyroom/runtime"
)

type functions = map[string]rt.GoFunction

// Sandbox gives a new library of the base functions, string, table, math, utf8,
// coroutine, debug.getinfo and debug.traceback.
func Sandbox() *rt.Library { return sandbox().Clone() }

var sandbox = sync.OnceValue(func() *rt.Library {
	library := rt.NewLibrary()
	parts := []func(*rt.Library){openBase, openDebug, openString, openTable, openMath, openUTF8, openCoroutine}
	for _, open := range parts {
		open(library)
	}
	return library
})

func define(library *rt.Library, prefix string, fns functions) {
	for _, name := range slices.Sorted(maps.Keys(fns)) {
		library.Set(prefix+name, fns[name])
	}
}

// returnString returns text that was just built.
func returnString[Text string | []byte](t *rt.Thread, text Text) int {
	t.AllocateString(len(text))
	return t.Return(rt.String(text))
}

// newTable makes an empty table and pays for it.
func newTable(t *rt.Thread) *rt.Table {
	const tableBytes = 128
	t.Allocate(tableBytes)
	return rt.NewTable(0, 0)
}

// substring copies a small part out, so that it does not keep all of s in memory.
func substring(t *rt.Thread, s string, start, end int) rt.Value {
	part := s[start:end]
	t.AllocateString(len(part))
	// Sharing ends at each power of two, so that a part of a part cannot shrink without end.
	if len(s) > 64 && bits.Len(uint(len(part))) < bits.Len(uint(len(s))) {
		part = strings.Clone(part)
	}
	return rt.String(part)
}

// fromStart turns a position that may count from the end into one that does not.
// One before the start gives 0.
func fromStart(position int64, length int) int64 {
	if position >= 0 {
		return position
	}
	return max(int64(length)+position+1, 0)
}

// checkRoom raises an error unless count more values fit on the stack, and pays for them.
func checkRoom(t *rt.Thread, count uint64, message string) {
	if !t.Fits(count) {
		t.Raise("%s", message)
	}
	t.Charge(int(count))
}
