package stdlib

import (
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// endReleased is the reason for the end of a lease that its owner has given up.
const endReleased = "released"

// endsWithAnyChange is the Lease.EndsOn of a lease that ends at a death, a respawn or a move to another bucket.
var endsWithAnyChange = []string{engine.EndDied, engine.EndRespawned, engine.EndBucketChange}

// leaseWith returns the oldest lease on a player whose Detail is a T, and that Detail. The lease is nil if
// there is none.
func leaseWith[T any](p *engine.Player) (*engine.Lease, T) {
	for _, lease := range p.Leases() {
		if detail, matches := lease.Detail.(T); matches {
			return lease, detail
		}
	}
	var none T
	return nil, none
}

// ownLease returns a resource's lease on a player that has the given Detail, or nil.
func ownLease(i *engine.Instance, p *engine.Player, detail any) *engine.Lease {
	for _, lease := range p.Leases() {
		if lease.Owner == i && lease.Detail == detail {
			return lease
		}
	}
	return nil
}

// confirmation waits for a client to say that it has carried out what a lease asks of it.
type confirmation struct {
	deadline engine.Timer
	// forget withdraws the request. It is nil until the request has been sent.
	forget func()
}

// ask sends the client a callback, and calls done once. The refusal is "" if the client has agreed, the client's
// own reason if it has not, and timeoutReason if no answer came in time.
func (c *confirmation) ask(
	lease *engine.Lease, name string, request any, timeout time.Duration, timeoutReason string,
	done func(refusal string),
) {
	finish := func(refusal string) {
		c.cancel()
		done(refusal)
	}
	answered := func(_ []rt.Value, err error) {
		if err != nil {
			finish(err.Error())
		} else {
			finish("")
		}
	}

	// A request that cannot be sent is never answered, so the deadline covers that too.
	c.forget, _ = lease.Player.Call(lease.Owner.Name(), name, []rt.Value{rt.ToValue(request)}, answered)
	lease.Owner.SetTimer(&c.deadline, timeout, func() { finish(timeoutReason) })
}

// cancel stops the wait, so that a later answer is ignored.
func (c *confirmation) cancel() {
	c.deadline.Clear()
	if c.forget != nil {
		c.forget()
	}
}

// lastRevision numbers the models, attachments and knockdowns of one host.
type lastRevision int

func nextRevision(i *engine.Instance) int {
	last := engine.Shared[lastRevision](i.Host)
	*last++
	return int(*last)
}
