package stdlib

import (
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// endReleased ends a lease that its owner has given up.
const endReleased = "released"

// endsWithAnyChange is the Lease.EndsOn of what a death, a respawn and another bucket all end.
var endsWithAnyChange = []string{engine.EndDied, engine.EndRespawned, engine.EndBucketChange}

// leaseWith finds the oldest lease on a player whose Detail is a T, or gives nil.
func leaseWith[T any](p *engine.Player) (*engine.Lease, T) {
	for _, lease := range p.Leases() {
		if detail, matches := lease.Detail.(T); matches {
			return lease, detail
		}
	}
	var none T
	return nil, none
}

// ownLease finds a resource's lease on a player by its Detail, or gives nil.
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
	forget   func()
}

// ask sends the client a callback, and calls done once with "" for yes, the
// client's reason for no, or late when the time is up.
func (c *confirmation) ask(
	lease *engine.Lease, name string, request any, within time.Duration, late string, done func(refusal string),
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
	lease.Owner.SetTimer(&c.deadline, within, func() { finish(late) })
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
