package quake3

import (
	"fmt"
	"strings"
)

const (
	// blockBytes is how much of its stdin the engine reads at once. It drops the last byte of each read, and runs
	// the rest as commands, so a command that crossed two reads would be cut in two, and its second half would be
	// outside its quotes. Each command is therefore padded to fill exactly one read.
	blockBytes = 256
	// maxCommandBytes is the room that a block has beside its two markers.
	maxCommandBytes = blockBytes - 2*(len("echo \n")+markerLength+len(beginSuffix)) - len("\n")

	beginSuffix = "<"
	endSuffix   = ">"

	// maxOutputRecords limits how much of a command's output is kept. A userinfo has at most 1024 keys and values.
	maxOutputRecords = 2048
)

// request is a command for the game's console.
type request struct {
	// command is at most maxCommandBytes long. Any text in it that is not the driver's own is quoted.
	command string
	// answer, if set, is given the records that the command has printed.
	answer func(output []string)
}

// console sends the game commands, and matches its output to them. Only one batch is on its way at a time, so
// the engine's command buffer never fills, and a slot's number is never older than one of the game's frames.
type console struct {
	marker string
	write  func(text string)

	// sent has the requests that the game has not finished, in order.
	sent []request
	// isRunning says that the game is running the first of them, which has printed output so far.
	isRunning bool
	output    []string
}

func (c *console) isBusy() bool { return len(c.sent) > 0 }

func (c *console) send(batch []request) {
	var blocks strings.Builder
	for _, request := range batch {
		block := fmt.Sprintf("echo %s\n%s\necho %s", c.marker+beginSuffix, request.command, c.marker+endSuffix)
		fmt.Fprintf(&blocks, "%-*s\n", blockBytes-1, block)
	}
	c.sent = batch
	c.write(blocks.String())
}

func (c *console) begin() {
	c.isRunning = true
	c.output = nil
}

func (c *console) collect(record string) {
	if c.isRunning && len(c.output) < maxOutputRecords {
		c.output = append(c.output, record)
	}
}

func (c *console) end() {
	c.isRunning = false
	if !c.isBusy() {
		return
	}
	finished := c.sent[0]
	c.sent = c.sent[1:]
	if finished.answer != nil {
		// The first record is the marker.
		finished.answer(c.output[min(1, len(c.output)):])
	}
}
