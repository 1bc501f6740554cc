//go:build !unix

package console

const eraseLine = "\r"

// redrawPrompt has no cue to give here; liner draws again at the next key.
func redrawPrompt() {}
