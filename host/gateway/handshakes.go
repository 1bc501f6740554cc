package gateway

// A connection counts against its address's handshakes until its player is admitted, and again while it closes.
// Otherwise one address could fill the gateway with connections that never join, or that never finish leaving.

// beginHandshake counts the connection, and reports whether its address is within the limit.
func (c *connection) beginHandshake() (isWithinLimit bool) {
	if !c.network.IsValid() || !c.inHandshake.CompareAndSwap(false, true) {
		return true
	}
	return c.gateway.handshakes.Take(c.network)
}

// endHandshake stops counting the connection, if it counts.
func (c *connection) endHandshake() {
	if c.inHandshake.CompareAndSwap(true, false) {
		c.gateway.handshakes.Release(c.network)
	}
}

// Admitted implements engine.AdmissionListener.
func (c *connection) Admitted() { c.endHandshake() }
