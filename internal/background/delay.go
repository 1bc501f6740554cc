package background

import "time"

// VirtualDelay is how much longer than usual work outside the loop takes on a virtual clock. The author's tools
// keep one among a host's shared state, so that a test can make a program's own slow calls late.
type VirtualDelay struct {
	// Extra points to the delay, which may change between calls. If it is nil, there is none.
	Extra *time.Duration
}

// Current returns the delay for work that begins now.
func (d *VirtualDelay) Current() time.Duration {
	if d.Extra == nil {
		return 0
	}
	return *d.Extra
}
