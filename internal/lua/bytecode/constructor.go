package bytecode

import (
	"math"
	"slices"

	"github.com/readyroom/readyroom/internal/lua/syntax"
)

const (
	itemsPerSetList = 50
	// A record's values wait in registers until its table is made. So their number is limited, and they
	// must leave registers free for the expressions that compute them.
	maxRecordFields   = 32
	maxRecordRegister = 96
)

// table leaves a constructor's table in the first free register.
func (f *function) table(e *syntax.TableExpr) {
	if names := recordNames(e); names != nil && f.top+len(names) <= maxRecordRegister {
		f.record(e, names)
		return
	}
	items := 0
	for _, field := range e.Fields {
		if field.Key == nil {
			items++
		}
	}
	f.at = e.Pos
	table := f.reserve(1)
	f.emit(NewTable, table, min(len(e.Fields)-items, math.MaxUint8), 0, items)

	stored := 0
	flush := func(count int) {
		f.emit(SetList, table, count, 0, stored)
		stored += count
		f.top = table + 1
	}
	for i, field := range e.Fields {
		switch {
		case field.Key != nil:
			top := f.top
			key := f.key(field.Key, f.register)
			f.set(table, key, f.register(field.Value))
			f.top = top
		case i == len(e.Fields)-1 && syntax.IsMultiple(field.Value):
			f.multiple(field.Value, all)
			flush(0)
		default:
			register := f.push(field.Value)
			if register-table == itemsPerSetList {
				flush(itemsPerSetList)
			}
		}
	}
	if pending := f.top - table - 1; pending > 0 {
		flush(pending)
	}
}

// recordNames returns the keys of a constructor such as { x = 1, y = 2 }, whose keys are a few distinct
// strings. It returns nil for any other constructor.
func recordNames(e *syntax.TableExpr) (names []string) {
	if len(e.Fields) > maxRecordFields {
		return nil
	}
	for _, field := range e.Fields {
		key, isName := field.Key.(*syntax.StringExpr)
		if !isName || slices.Contains(names, key.Value) {
			return nil
		}
		names = append(names, key.Value)
	}
	return names
}

// record evaluates all the values, and then makes the table in one step.
func (f *function) record(e *syntax.TableExpr, names []string) {
	first := f.top
	for _, field := range e.Fields {
		f.push(field.Value)
	}
	f.emit(NewRecord, first, len(names), 0, len(f.proto.Names))
	f.proto.Names = append(f.proto.Names, names...)
}
