package gateway

// Endpoint implements engine.Endpointer. Behind a proxy it is the proxy's address.
func (c *connection) Endpoint() string { return c.outbox.RemoteAddr().String() }
