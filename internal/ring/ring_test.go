package ring_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/readyroom/readyroom/internal/ring"
)

func TestARingAgreesWithASlice(t *testing.T) {
	var (
		r     ring.Ring[int]
		links [8]ring.Link[int]
		want  []int
	)
	random := rand.New(rand.NewPCG(1, 2))
	for step := range 1000 {
		if got := slices.Collect(r.All()); !slices.Equal(got, want) {
			t.Fatalf("after %d steps the ring has %v, want %v", step, got, want)
		}

		n := random.IntN(len(links))
		want = slices.DeleteFunc(want, func(other int) bool { return other == n })
		if random.IntN(2) == 0 {
			links[n].Remove()
		} else {
			r.Add(&links[n], n)
			want = append(want, n)
		}
	}
}

func TestDrainFollowsChangesThatItsLoopMakes(t *testing.T) {
	var (
		r                          ring.Ring[string]
		first, removed, kept, late ring.Link[string]
	)
	for value := range r.Drain() {
		t.Errorf("the zero ring has %q", value)
	}
	r.Add(&first, "first")
	r.Add(&removed, "removed")
	r.Add(&kept, "kept")

	var got []string
	for value := range r.Drain() {
		got = append(got, value)
		if value == "first" {
			removed.Remove()
			r.Add(&late, "late")
		}
	}

	if want := []string{"first", "kept", "late"}; !slices.Equal(got, want) {
		t.Errorf("drained %v, want %v", got, want)
	}
	if left := slices.Collect(r.All()); len(left) > 0 {
		t.Errorf("the ring still has %v", left)
	}
}
