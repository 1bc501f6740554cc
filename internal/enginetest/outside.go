package enginetest

import (
	"net"
	"os"
	"os/exec"
	"testing"
)

// NeedProgram skips a test whose outside program is missing, or fails it where CI is set.
func NeedProgram(t testing.TB, name string) {
	t.Helper()
	_, err := exec.LookPath(name)
	if err == nil {
		return
	}
	if os.Getenv("CI") != "" {
		t.Fatal(err)
	}
	t.Skipf("%s is not on the PATH", name)
}

// FreeAddress returns an address on loopback that nothing listens on.
func FreeAddress(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// Rounds returns how often a slow test repeats its work: count times, or under -short a tenth of that.
func Rounds(count int) int {
	if testing.Short() {
		return (count + 9) / 10
	}
	return count
}
