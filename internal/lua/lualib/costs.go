package lualib

import (
	"strings"

	rt "github.com/readyroom/readyroom/runtime"
)

// chargeSearch pays for having looked through passed for a plain text. That is a quick scan,
// but for each place where the text could start.
func chargeSearch(t *rt.Thread, passed, wanted string) {
	const scannedPerInstruction = 128
	starts := 0
	if len(wanted) > 1 {
		starts = strings.Count(passed, wanted[:1])
	}
	t.Charge(len(passed)/scannedPerInstruction + starts/3)
	t.ChargeBytes(len(wanted))
}

// chargeText pays for appending a string or a number to a buffer.
func chargeText(t *rt.Thread, v rt.Value) {
	const stringCost, numeralCost = 2, 24
	if text, isString := v.Text(); isString {
		t.Charge(stringCost)
		t.ChargeBytes(2 * len(text))
	} else {
		t.Charge(numeralCost)
	}
}

// keyArg is AnyArg for a value that will be hashed or compared, which it pays for.
func keyArg(t *rt.Thread, i int) rt.Value {
	v := t.AnyArg(i)
	text, _ := v.Text()
	t.ChargeBytes(len(text) / 2)
	return v
}
