package engine

// Handle is how a type of the public package host holds its engine. That type embeds a Handle, so Readyroom's
// own packages can reach the engine with Behind, and programs outside the module cannot.
type Handle struct{ host *Host }

// Handle returns a Handle of the host.
func (h *Host) Handle() Handle { return Handle{h} }

func (handle Handle) heldEngine() *Host { return handle.host }

// Behind returns the engine of a public host.
func Behind(public interface{ heldEngine() *Host }) *Host { return public.heldEngine() }
