//go:build !windows

package cli

import (
	"fmt"
	"os"
	"syscall"
)

// replaceProcess runs the same command line again in this process, which keeps its id and its terminal, and picks
// up a new binary. If it returns, it has failed and said so.
func replaceProcess() {
	program, err := os.Executable()
	if err == nil {
		err = syscall.Exec(program, os.Args, os.Environ())
	}
	printWithoutHanging(fmt.Sprintf("readyroom: cannot execute %s, so the running program restarts: %s", program, err))
}
