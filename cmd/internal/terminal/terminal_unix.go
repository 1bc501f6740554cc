//go:build unix

package terminal

import (
	"os"
	"syscall"
)

const eraseLine = "\r\x1b[K"

// redrawPrompt tells liner that the window changed, which is its only cue to draw again.
func redrawPrompt() { _ = syscall.Kill(os.Getpid(), syscall.SIGWINCH) }
