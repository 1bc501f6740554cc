package runtime

import (
	"math"
	"slices"
)

func openTable(library *Library) {
	define(library, "table.", functions{
		"concat": tableConcat,
		"insert": tableInsert,
		"move":   tableMove,
		"pack":   tablePack,
		"remove": tableRemove,
		"sort":   tableSort,
		"unpack": tableUnpack,
	})
}

// sequence is an argument that is read and written by integer keys, with metamethods.
type sequence struct {
	t     *Thread
	value Value
	plain *Table // set when there are no metamethods to mind
}

func sequenceArg(t *Thread, i int) sequence {
	v := t.Arg(i)
	table, isTable := AsTable(v)
	if isTable && table.Metatable() == nil {
		return sequence{t: t, value: v, plain: table}
	}
	if !isTable && v.Kind() != ObjectKind {
		t.TypeError(i, "table")
	}
	return sequence{t: t, value: v}
}

func (l *sequence) length() int64 {
	if l.plain != nil {
		return int64(l.plain.Len())
	}
	return l.t.integerLength(l.value)
}

func (l *sequence) get(i int64) Value {
	l.t.Charge(2)
	if l.plain != nil && uint64(i-1) < uint64(l.plain.Len()) {
		return l.plain.Items()[i-1]
	}
	return l.t.Index(l.value, Int(i))
}

func (l *sequence) set(i int64, v Value) {
	if l.plain != nil {
		l.t.RawSet(l.plain, Int(i), v)
	} else {
		l.t.SetIndex(l.value, Int(i), v)
	}
}

// itemsPerInstruction is how many items one instruction pays for moving.
const itemsPerInstruction = 8

// shiftUp moves the items first to last up by one place within the list.
func (l *sequence) shiftUp(first, last int64) {
	if l.plain == nil {
		copyItems(*l, *l, first, last, first+1)
	} else if first <= last {
		l.t.Charge(int(last-first) / itemsPerInstruction)
		copy(l.plain.Items()[first:], l.plain.Items()[first-1:last])
	}
}

// copyItems copies the items first to last so that they start at target. The two ranges may overlap.
func copyItems(from, to sequence, first, last, target int64) {
	if target > first && target <= last && RawEqual(from.value, to.value) {
		for i := last - first; i >= 0; i-- {
			to.set(target+i, from.get(first+i))
		}
		return
	}
	for i := int64(0); i <= last-first; i++ {
		to.set(target+i, from.get(first+i))
	}
}

func tableConcat(t *Thread) int {
	l := sequenceArg(t, 1)
	length := l.length()
	separator := t.OptionalStringArg(2, "")
	first := t.OptionalIntArg(3, 1)
	last := t.OptionalIntArg(4, length)
	var joined []byte
	for i := first; i <= last; i++ {
		v := l.get(i)
		item, ok := AsString(v)
		if !ok {
			t.Raise("invalid value (%s) at index %d in table for 'concat'", TypeName(v), i)
		}
		chargeText(t, v)
		t.CheckResult(len(joined) + len(item))
		joined = append(joined, item...)
		if i == last {
			break
		}
		joined = append(joined, separator...)
	}
	return returnString(t, joined)
}

func tableInsert(t *Thread) int {
	l := sequenceArg(t, 1)
	length := l.length()
	position := length + 1
	switch t.ArgCount() {
	case 2:
		l.set(position, t.Arg(2))
		return 0
	case 3:
		position = t.IntArg(2)
		if uint64(position-1) > uint64(length) {
			t.ArgError(2, "position out of bounds")
		}
	default:
		t.Raise("wrong number of arguments to 'insert'")
	}
	if position <= length {
		l.set(length+1, l.get(length))
		if l.length() <= length {
			l.plain = nil // The list was mostly holes, and has just moved to the table's entries.
		}
		l.shiftUp(position, length-1)
	}
	l.set(position, t.Arg(t.ArgCount()))
	return 0
}

func tableRemove(t *Thread) int {
	l := sequenceArg(t, 1)
	length := l.length()
	position := t.OptionalIntArg(2, length)
	if position != length && uint64(position-1) > uint64(length) {
		t.ArgError(2, "position out of bounds")
	}
	removed := l.get(position)
	if l.plain != nil && position >= 1 && position <= length {
		t.Charge(l.plain.removeItem(int(position-1)) / itemsPerInstruction)
		return t.Return(removed)
	}
	copyItems(l, l, position+1, length, position)
	l.set(max(position, length), Nil)
	return t.Return(removed)
}

func tableMove(t *Thread) int {
	first := t.IntArg(2)
	last := t.IntArg(3)
	target := t.IntArg(4)
	from := sequenceArg(t, 1)
	to := from
	if !IsNil(t.Arg(5)) {
		to = sequenceArg(t, 5)
	}
	if last >= first {
		if first <= 0 && last >= math.MaxInt64+first {
			t.ArgError(3, "too many elements to move")
		}
		if target > math.MaxInt64-(last-first) {
			t.ArgError(4, "destination wrap around")
		}
		copyItems(from, to, first, last, target)
	}
	return t.Return(to.value)
}

func tablePack(t *Thread) int {
	packed := NewList(slices.Clone(t.Args()))
	t.Allocate(tableBytes + t.ArgCount()*slotBytes)
	t.RawSet(packed, String("n"), Int(t.ArgCount()))
	return t.Return(packed.Value())
}

func tableUnpack(t *Thread) int {
	l := sequence{t: t, value: t.Arg(1)}
	if l.value.Kind() == TableKind {
		l = sequenceArg(t, 1)
	}
	first := t.OptionalIntArg(2, 1)
	var last int64
	if IsNil(t.Arg(3)) {
		last = l.length()
	} else {
		last = t.IntArg(3)
	}
	if first > last {
		return 0
	}
	checkRoom(t, uint64(last-first), "too many results to unpack")
	for i := range last - first + 1 {
		t.Push(l.get(first + i))
	}
	return int(last - first + 1)
}
