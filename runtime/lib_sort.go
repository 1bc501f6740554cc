package runtime

import (
	"math"
	"math/bits"
	"slices"
)

// tableSort sorts a copy of the list, so an error in the order function leaves the list as it was.
func tableSort(t *Thread) int {
	l := sequenceArg(t, 1)
	length := l.length()
	if length < 2 {
		return 0
	}
	s := sorter{t: t}
	if !IsNil(t.Arg(2)) {
		s.order = t.FunctionArg(2)
	}
	if length >= math.MaxInt32 {
		t.ArgError(1, "array too big")
	}
	t.Allocate(int(length) * slotBytes)
	items := make([]Value, length)
	for i := range items {
		items[i] = l.get(int64(i + 1))
	}
	if !IsNil(s.order) || !sortIntegers(t, items) {
		t.Unyielding(func() { s.sort(items) })
	}
	for i, v := range items {
		l.set(int64(i+1), v)
	}
	return 0
}

// sortIntegers sorts items if all are integers. Equal integers cannot be told apart, so any method will do.
func sortIntegers(t *Thread, items []Value) (sorted bool) {
	if _, isInt := items[0].Int(); !isInt {
		return false
	}
	numbers := make([]int64, len(items))
	for i, v := range items {
		n, isInt := v.Int()
		if !isInt {
			return false
		}
		numbers[i] = n
	}
	t.Charge(2 * len(items) * bits.Len(uint(len(items))))
	slices.Sort(numbers)
	for i, n := range numbers {
		items[i] = Int(n)
	}
	return true
}

// sorter is a quicksort that makes the same comparisons as Lua 5.4's. So it leaves equal items in
// the same order, and it refuses an invalid order function just when Lua 5.4 does.
type sorter struct {
	t     *Thread
	order Value // Nil for the < operator
}

// maxImbalance is how many times longer than the other one side of a partition may be. Beyond that, Lua 5.4
// picks its pivots at random, so there is no order to agree with.
const maxImbalance = 128

func (s *sorter) less(a, b Value) bool {
	s.t.Charge(1)
	if IsNil(s.order) {
		s.t.Charge(2)
		return s.t.lessThan(a, b)
	}
	return Truthy(s.t.Apply(s.order, a, b))
}

func (s *sorter) sort(items []Value) {
	for len(items) > 1 {
		s.orderSamples(items)
		if len(items) <= 3 {
			return
		}
		pivot := s.partition(items)
		shorter, longer := items[:pivot], items[pivot+1:]
		if len(shorter) >= len(longer) {
			shorter, longer = longer, shorter
		}
		s.sort(shorter)
		if (len(longer)-1)/maxImbalance > len(shorter) {
			s.sortWorstCase(longer)
			return
		}
		items = longer
	}
}

// orderSamples puts the first, middle and last items in order.
func (s *sorter) orderSamples(items []Value) {
	first, middle, last := &items[0], &items[(len(items)-1)/2], &items[len(items)-1]
	if s.less(*last, *first) {
		*first, *last = *last, *first
	}
	switch {
	case middle == first:
	case s.less(*middle, *first):
		*middle, *first = *first, *middle
	case s.less(*last, *middle):
		*middle, *last = *last, *middle
	}
}

// partition moves the middle item to its final place, which it returns, with no greater item before
// it and no lesser one after. A scan that passes an item which should have stopped it shows that the
// order function contradicts itself.
func (s *sorter) partition(items []Value) int {
	middle := (len(items) - 1) / 2
	parked := len(items) - 2
	pivot := items[middle]
	items[middle], items[parked] = items[parked], pivot
	low, high := 0, parked
	for {
		for low++; s.less(items[low], pivot); low++ {
			if low == parked {
				s.refuseOrder()
			}
		}
		for high--; s.less(pivot, items[high]); high-- {
			if high < low {
				s.refuseOrder()
			}
		}
		if high < low {
			items[low], items[parked] = items[parked], items[low]
			return low
		}
		items[low], items[high] = items[high], items[low]
	}
}

func (s *sorter) refuseOrder() { s.t.Raise("invalid order function for sorting") }

// sortWorstCase sorts items that defeat the choice of pivots. It needs O(n log n) comparisons for any input.
func (s *sorter) sortWorstCase(items []Value) {
	slices.SortFunc(items, func(a, b Value) int {
		if s.less(a, b) {
			return -1
		}
		return 0 // SortFunc asks only whether the result is negative.
	})
}
