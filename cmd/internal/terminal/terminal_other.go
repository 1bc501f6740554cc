//go:build !unix

package terminal

const eraseLine = "\r"

// redrawPrompt does nothing, since there is no signal to send here. The prompt comes back at the next key.
func redrawPrompt() {}
