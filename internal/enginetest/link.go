package enginetest

import (
	"os"
	"os/exec"
	"runtime"
	"testing"
)

// LinkFolder makes the kind of link to a folder that any user may make: a junction on Windows, and a symbolic link
// elsewhere. It skips the test on a Windows disk that has no junctions.
func LinkFolder(t testing.TB, target, link string) {
	t.Helper()
	if runtime.GOOS != "windows" {
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
		return
	}
	output, _ := exec.Command("cmd", "/c", "mklink", "/J", link, target).CombinedOutput()
	if _, err := os.Readlink(link); err != nil {
		t.Skipf("cannot make a junction: %v; %s", err, output)
	}
}
