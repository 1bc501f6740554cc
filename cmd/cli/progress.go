package cli

import (
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	// progressDelay keeps the meter out of the output of a short run.
	progressDelay = 300 * time.Millisecond
	// progressInterval is the least time between two updates of the meter.
	progressInterval = 100 * time.Millisecond
)

// progressMeter shows a growing count on one line of stderr. It shows nothing unless stderr is a terminal.
type progressMeter struct {
	noun       string
	isTerminal bool

	mutex      sync.Mutex // guards nextUpdate
	nextUpdate time.Time
}

// newProgressMeter returns a meter that counts the things that a singular noun names.
func newProgressMeter(noun string) *progressMeter {
	return &progressMeter{
		noun:       noun,
		isTerminal: term.IsTerminal(int(os.Stderr.Fd())),
		nextUpdate: time.Now().Add(progressDelay),
	}
}

// show updates the count, unless it is too soon. Any goroutine may call it.
func (m *progressMeter) show(count int) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if time.Now().After(m.nextUpdate) {
		m.nextUpdate = time.Now().Add(progressInterval)
		m.replaceLine(plural(count, m.noun) + " so far")
	}
}

// erase clears the meter's line, so that the report can start there.
func (m *progressMeter) erase() { m.replaceLine("") }

func (m *progressMeter) replaceLine(text string) {
	const returnAndClear = "\r\x1b[K"
	if m.isTerminal {
		fmt.Fprint(os.Stderr, returnAndClear, text)
	}
}

// plural returns a count with its noun, as in "1 case" and "2 cases".
func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}
