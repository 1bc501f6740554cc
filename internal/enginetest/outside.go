package enginetest

import (
	"net"
	"os"
	"os/exec"
	"slices"
	"testing"
)

// NeedProgram skips a test whose outside program is missing, except where CI is set.
func NeedProgram(t testing.TB, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil && os.Getenv("CI") == "" {
		t.Skipf("%s is not on the PATH", name)
	} else if err != nil {
		t.Fatal(err)
	}
}

// FreeAddress gives a port on loopback that nothing listens on.
func FreeAddress(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func (h *Host) gather(count int) []string {
	h.t.Helper()
	said := h.Said()
	for len(said) < count && h.Loop.AwaitJob() {
		said = append(said, h.Said()...)
	}
	return said
}

// Await is Expect for lines that come of work outside the loop, such as a query. No virtual time passes.
func (h *Host) Await(want ...string) {
	h.t.Helper()
	ExpectLines(h.t, h.gather(len(want)), want...)
}

// AwaitInAnyOrder is Await, with the lines sorted.
func (h *Host) AwaitInAnyOrder(want ...string) {
	h.t.Helper()
	ExpectLines(h.t, slices.Sorted(slices.Values(h.gather(len(want)))), want...)
}

// Rounds gives how often a slow test repeats its work: a count, or under -short a tenth of it.
func Rounds(count int) int {
	if testing.Short() {
		return (count + 9) / 10
	}
	return count
}
