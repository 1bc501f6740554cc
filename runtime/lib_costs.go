package runtime

import (
	"strings"
)

// chargeSearch charges for having searched the text passed for the plain text wanted. The scan is quick,
// except at each place where wanted could start.
func chargeSearch(t *Thread, passed, wanted string) {
	const scannedPerInstruction = 128
	starts := 0
	if len(wanted) > 1 {
		starts = strings.Count(passed, wanted[:1])
	}
	t.Charge(len(passed)/scannedPerInstruction + starts/3)
	t.ChargeBytes(len(wanted))
}

// chargeText pays for appending a string or a number to a buffer.
func chargeText(t *Thread, v Value) {
	const stringCost, numeralCost = 2, 24
	if text, isString := v.Text(); isString {
		t.Charge(stringCost)
		t.ChargeBytes(2 * len(text))
	} else {
		t.Charge(numeralCost)
	}
}

// keyArg is like anyArg for a value that will be hashed or compared, and charges for that work.
func keyArg(t *Thread, i int) Value {
	v := t.anyArg(i)
	text, _ := v.Text()
	t.ChargeBytes(len(text) / 2)
	return v
}
