package runtime

import (
	"slices"
	"strings"
)

// Library is what a new VM starts with: its globals, and the metatables of
// strings and objects. Each VM gets its own copy of every table.
type Library struct {
	globals, metatables *Table
	preparers           []func(*VM)
	notes               []any
}

// stringType names the metatable of strings, for SetMeta.
const stringType = "string"

// NewLibrary returns an empty library, without even Lua's base functions. StandardLibrary has those.
func NewLibrary() *Library {
	l := &Library{globals: NewTable(0, 0), metatables: NewTable(0, 0)}
	// New sets it. With the key in place, a VM goes on sharing the keys of its globals with the library.
	l.Set("_G", false)
	return l
}

// Clone returns a library that can be extended without changing l.
func (l *Library) Clone() *Library {
	return &Library{
		globals:    cloneTree(l.globals),
		metatables: cloneTree(l.metatables),
		preparers:  slices.Clone(l.preparers),
		notes:      slices.Clone(l.notes),
	}
}

// Include copies all that other defines into l.
func (l *Library) Include(other *Library) {
	merge(l.globals, other.globals)
	merge(l.metatables, other.metatables)
	l.preparers = append(l.preparers, other.preparers...)
	l.notes = append(l.notes, other.notes...)
}

// AddNote keeps a fact about the library for tools, such as the documentation of its functions. No VM sees it.
func (l *Library) AddNote(note any) { l.notes = append(l.notes, note) }

// Notes returns what AddNote has kept, in order, with the notes of included libraries. Do not change the slice.
func (l *Library) Notes() []any { return l.notes }

// OnNewVM makes New pass each VM to prepare before it runs any Lua. It is for globals that differ between
// VMs.
func (l *Library) OnNewVM(prepare func(*VM)) { l.preparers = append(l.preparers, prepare) }

// merge copies all of from into a table. Tables that both have are merged too.
func merge(into, from *Table) {
	for key, v := range from.All() {
		existing, exists := AsTable(into.Get(key))
		table, isTable := AsTable(v)
		switch {
		case isTable && exists:
			merge(existing, table)
		case isTable:
			into.Set(key, cloneTree(table).Value())
		default:
			into.Set(key, v)
		}
	}
}

// Set defines a global such as "print" or "Open77.ready.hold", and makes the tables on its path. The value is
// a Value, a Go function as Bind takes it, or data as ToValue takes it.
func (l *Library) Set(path string, value any) { l.globals.SetPath(path, ToValue(value)) }

// SetMeta defines a field, such as "__add" or "__index.await", in the metatable for a type of object.
// VM.NewObject makes objects of that type. The typeName "string" stands for Lua's strings.
func (l *Library) SetMeta(typeName, path string, value any) {
	l.metatables.SetPath(typeName+"."+path, ToValue(value))
}

// Get returns what Set defined at a path, or Nil.
func (l *Library) Get(path string) Value {
	value := l.globals.Value()
	for name := range strings.SplitSeq(path, ".") {
		table, _ := AsTable(value)
		value = table.Field(name)
	}
	return value
}

// Names lists the keys of the table at a path. If there is no table there, as for "", it lists the globals.
func (l *Library) Names(path string) (names []string) {
	table, isTable := AsTable(l.Get(path))
	if !isTable {
		table = l.globals
	}
	for key := range table.Keyed() {
		names = append(names, key.String())
	}
	return names
}

// SetPath stores a value under a path such as "tasks.cancel", and makes the tables on the way.
func (t *Table) SetPath(path string, value Value) {
	name, rest, nested := strings.Cut(path, ".")
	if !nested {
		t.Set(Name(name), value)
		return
	}
	inner, ok := AsTable(t.Field(name))
	if !ok {
		inner = NewTable(0, 0)
		t.Set(Name(name), inner.Value())
	}
	inner.SetPath(rest, value)
}

// cloneTree copies a table of a library, and the tables in it.
func cloneTree(source *Table) *Table {
	clone := source.tableWith(source.values)
	clone.sharesKeys = true
	if source.hasIntegers {
		clone.makeRoom()
	}
	clone.list = slices.Clone(source.list)
	if source.metatable != nil {
		clone.metatable = cloneTree(source.metatable)
	}
	for _, values := range [...][]Value{clone.list, clone.values} {
		for i := range values {
			if inner, ok := AsTable(values[i]); ok {
				values[i] = cloneTree(inner).Value()
			}
		}
	}
	return clone
}
