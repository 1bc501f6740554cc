package runtime

import "strings"

// floatTextCost is what printing a float spends, in instructions.
const floatTextCost = 20

// isText reports whether v can be concatenated without a metamethod.
func isText(v Value) bool { return v.isString() || v.isNumber() }

// concat joins the registers first to last of the running function, from the right.
func (t *Thread) concat(first, last int) Value {
	base := t.frame.base
	for last > first {
		registers := t.stack[base:]
		from := last + 1
		for from > first && isText(registers[from-1]) {
			from--
		}
		if from < last {
			registers[from] = t.join(registers[from : last+1])
		} else {
			from = last - 1
			t.set(base+from, t.concatByMetamethod(operand{registers[from], from}, operand{registers[last], last}))
		}
		last = from
	}
	return t.stack[base+first]
}

// join concatenates strings and numbers, and charges for the result.
func (t *Thread) join(parts []Value) Value {
	const typicalNumeral = 8
	size := 0
	for _, part := range parts {
		text, isString := part.Text()
		size += len(text)
		if !isString {
			size += typicalNumeral
		}
		if part.isFloat() {
			t.vm.fuel -= floatTextCost
		}
	}
	t.AllocateString(size)
	var joined strings.Builder
	var buffer [32]byte
	joined.Grow(size)
	for _, part := range parts {
		if text, isString := part.Text(); isString {
			joined.WriteString(text)
		} else {
			numeral, _ := appendNumeral(buffer[:0], part)
			joined.Write(numeral)
		}
	}
	return newString(joined.String())
}

func (t *Thread) concatByMetamethod(x, y operand) Value {
	method := t.eitherMetamethod(x.Value, y.Value, concatEvent)
	if IsNil(method) {
		if isText(x.Value) {
			x = y
		}
		t.typeFault("concatenate", x)
	}
	return t.Apply(method, x.Value, y.Value)
}
