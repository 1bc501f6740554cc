package gateway

import "time"

// catchUpSilence is a silence after which no frames can still be waiting from a stall of the server.
const catchUpSilence = time.Second

// allowance is the token bucket for one client's frames. While the loop is behind, nobody reads the socket,
// and frames that were sent at a fair pace then arrive all at once. So what the client earns in that time
// is not capped by the burst.
type allowance struct {
	perSecond float64 // 0 means that there is no limit
	burst     float64
	frames    float64 // how many frames the client may send now
	// warned says that the client has been warned, and has not earned its whole burst back since.
	warned bool
}

func newAllowance(perSecond, burst int) *allowance {
	return &allowance{perSecond: float64(perSecond), burst: float64(burst), frames: float64(burst)}
}

// waitedForServer credits time in which the client's frames were not read.
func (a *allowance) waitedForServer(d time.Duration) { a.frames += d.Seconds() * a.perSecond }

// take reports whether a frame is allowed, given how long the client was silent before it.
func (a *allowance) take(silence time.Duration) bool {
	if a.frames < a.burst || silence >= catchUpSilence {
		a.frames = min(a.frames+silence.Seconds()*a.perSecond, a.burst)
	}
	a.frames--
	return a.frames >= 0 || a.perSecond == 0
}

// needsWarning reports true once when the client has used up half of its burst.
func (a *allowance) needsWarning() bool {
	if a.frames+1 >= a.burst {
		a.warned = false
	}
	if a.warned || a.perSecond == 0 || a.frames >= (a.burst-1)/2 {
		return false
	}
	a.warned = true
	return true
}
