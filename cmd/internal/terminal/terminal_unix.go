//go:build unix

package terminal

import (
	"os"
	"syscall"
)

// eraseLine returns the text that blanks the cursor's line, and moves the cursor to its start.
func eraseLine() string { return "\r\x1b[K" }

// redrawPrompt tells liner that the window changed, which is its only cue to draw again.
func redrawPrompt() { _ = syscall.Kill(os.Getpid(), syscall.SIGWINCH) }
