// Package ring is an intrusive doubly linked list. Each element holds its own Link, so adding it
// allocates nothing, and it can leave in constant time without knowing which Ring it is in.
//
// Neither type is safe for concurrent use, and neither may be copied or moved while it is linked.
package ring

import "iter"

// Ring lists values in the order in which they were added. The zero Ring is empty and ready for use.
type Ring[T any] struct {
	// head is the link before the first value and after the last. It has no value of its own.
	head Link[T]
}

// Link is the place of one value in a Ring. The zero Link is in no ring.
type Link[T any] struct {
	previous, next *Link[T]
	value          T
}

// Add puts value at the end of the ring, with link as its place. A link that is in a ring leaves it first.
func (r *Ring[T]) Add(link *Link[T], value T) {
	link.Remove()
	if r.head.next == nil {
		r.head.previous = &r.head
		r.head.next = &r.head
	}

	*link = Link[T]{previous: r.head.previous, next: &r.head, value: value}
	link.previous.next = link
	link.next.previous = link
}

// Remove takes the link out of its ring, and lets go of its value. It does nothing to a link that is in no ring.
func (l *Link[T]) Remove() {
	if l.next != nil {
		l.previous.next = l.next
		l.next.previous = l.previous
		*l = Link[T]{}
	}
}

// All yields the values, oldest first. The loop's body must not remove any; use Drain for that.
func (r *Ring[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for link := r.head.next; link != nil && link != &r.head; link = link.next {
			if !yield(link.value) {
				return
			}
		}
	}
}

// Drain removes the oldest value and yields it, until the ring is empty. The loop's body may add
// and remove values, and those that it adds are yielded too.
func (r *Ring[T]) Drain() iter.Seq[T] {
	return func(yield func(T) bool) {
		for first := r.head.next; first != nil && first != &r.head; first = r.head.next {
			value := first.value
			first.Remove()
			if !yield(value) {
				return
			}
		}
	}
}
