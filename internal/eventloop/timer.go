package eventloop

import (
	"container/heap"
	"time"
)

// Timer calls Fire on the loop at a set time. Timers that are due together fire
// in the order they were set. A Timer must not be copied while it is set.
type Timer struct {
	Fire func()

	due      time.Duration
	sequence uint64
	slot     int // in the heap, from 1; 0 when not set
}

// IsSet reports a timer that has yet to fire.
func (t *Timer) IsSet() bool { return t.slot > 0 }

// Due gives the time that the timer was last set for.
func (t *Timer) Due() time.Duration { return t.due }

// Set sets or moves a timer, for a time as Now gives it.
func (l *Loop) Set(t *Timer, due time.Duration) {
	l.sequence++
	t.due, t.sequence = due, l.sequence
	if t.IsSet() {
		heap.Fix(&l.timers, t.slot-1)
	} else {
		heap.Push(&l.timers, t)
	}
}

// Clear keeps a timer from firing.
func (l *Loop) Clear(t *Timer) {
	if t.IsSet() {
		heap.Remove(&l.timers, t.slot-1)
	}
}

type timerHeap []*Timer

func (h timerHeap) Len() int { return len(h) }

func (h timerHeap) Less(i, j int) bool {
	return h[i].due < h[j].due || h[i].due == h[j].due && h[i].sequence < h[j].sequence
}

func (h timerHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].slot, h[j].slot = i+1, j+1
}

func (h *timerHeap) Push(timer any) {
	*h = append(*h, timer.(*Timer))
	timer.(*Timer).slot = len(*h)
}

func (h *timerHeap) Pop() any {
	last := len(*h) - 1
	timer := (*h)[last]
	timer.slot, (*h)[last], *h = 0, nil, (*h)[:last]
	return timer
}
