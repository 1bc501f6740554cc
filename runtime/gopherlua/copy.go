package gopherlua

import (
	"errors"

	rt "github.com/readyroom/readyroom/runtime"
)

// maxDepth is how deep the tables of one crossing may be nested.
const maxDepth = 200

// About what the parts of a copy take, in bytes. Allocating them also spends instructions.
const (
	slotBytes  = 24
	tableBytes = 192
	fieldBytes = 160
	proxyBytes = 384
)

// What the parts of a copy spend besides their bytes, in instructions.
const (
	valueCost = 4
	fieldCost = 24
	proxyCost = 128
)

var errKey = errors.New("only strings, numbers and booleans can be keys of a table that goes to or from a Go module")

// crossing accounts for the values that go one way together: the arguments of a call, or its results.
type crossing struct {
	*bridge
	thread   *rt.Thread
	allocate func(bytes int)
	size     int
}

func (b *bridge) newCrossing(t *rt.Thread) crossing {
	return crossing{bridge: b, thread: t, allocate: t.Building()}
}

// pay charges the script's budgets for a part of the copy, before that part is made.
func (c *crossing) pay(bytes, instructions int) {
	c.grow(bytes)
	c.allocate(bytes)
	c.thread.Charge(instructions)
}

// grow refuses a crossing that would take over half of the resource's memory.
func (c *crossing) grow(bytes int) {
	c.size += bytes
	if limit := c.thread.VM().Limits().MemoryBytes / 2; c.size > limit {
		fail(c.thread, "too large to copy to or from a Go module (limit is %d KiB)", limit>>10)
	}
}

func (c *crossing) checkDepth(depth int) {
	if depth > maxDepth {
		fail(c.thread, "a table that goes to or from a Go module is nested over %d deep", maxDepth)
	}
}
