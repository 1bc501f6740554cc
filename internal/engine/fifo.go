package engine

import (
	"slices"
)

// fifo is a first-in, first-out queue that reuses its storage.
type fifo[T any] struct {
	items []T
	head  int
}

func (q *fifo[T]) empty() bool { return q.head == len(q.items) }

func (q *fifo[T]) len() int { return len(q.items) - q.head }

func (q *fifo[T]) push(item T) {
	// Before the storage has to grow, the items move to its front if that frees over half of it.
	if len(q.items) == cap(q.items) && q.head > len(q.items)/2 {
		q.items = slices.Delete(q.items, 0, q.head)
		q.head = 0
	}
	q.items = append(q.items, item)
}

// pop removes and returns the oldest item. The queue must not be empty.
func (q *fifo[T]) pop() T {
	var zero T
	item := q.items[q.head]
	q.items[q.head] = zero
	q.head++
	if q.empty() {
		q.items = q.items[:0]
		q.head = 0
	}
	return item
}
