package enginetest

import (
	"net"
	"os"
	"os/exec"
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

// Rounds gives how often a slow test repeats its work: a count, or under -short a tenth of it.
func Rounds(count int) int {
	if testing.Short() {
		return (count + 9) / 10
	}
	return count
}
