package engine

import (
	"fmt"

	rt "github.com/readyroom/readyroom/runtime"
)

// Account counts memory that the host holds for a resource outside its VM. It is part of the resource's budget.
type Account struct{ bytes int }

// Bytes gives what is held.
func (a *Account) Bytes() int { return a.bytes }

// Add counts more bytes, or fewer if the number is negative. A bound function calls Thread.Allocate first,
// which stops a resource that has no room.
func (a *Account) Add(bytes int) { a.bytes += bytes }

// Account gives the account of what ends with this generation, such as its open requests.
func (i *Instance) Account() *Account { return Local[Account](i) }

// lastingAccounts are by the resource's name.
type lastingAccounts map[string]*Account

// LastingAccount gives the account of what outlives this generation, such as values in state bags.
func (i *Instance) LastingAccount() *Account {
	all := SharedFrom(i.Host, func(*Host) lastingAccounts { return lastingAccounts{} })
	if all[i.Name()] == nil {
		all[i.Name()] = &Account{}
	}
	return all[i.Name()]
}

// HeldBytes implements runtime.Keeper.
func (i *Instance) HeldBytes() int { return i.Account().bytes + i.LastingAccount().bytes }

// Hold counts memory that the host takes for the calling resource, until release is called once.
// A resource that has no room for it is stopped.
func Hold(t *rt.Thread, bytes int) (release func()) {
	t.Allocate(bytes)
	account := InstanceOf(t).Account()
	account.Add(bytes)
	return func() { account.Add(-bytes) }
}

// StagedEffects counts the effects that wait for the commit of the load.
func (i *Instance) StagedEffects() int { return len(i.staged) }

// hasMemoryForEvents fails a resource whose queued events have filled its memory. None of its Lua may run
// until they are all queued, so its VM would notice too late.
func (i *Instance) hasMemoryForEvents() bool {
	if i.phase == running && i.VM.OverBudget() {
		limit := i.Host.Config.Limits.MemoryMiB
		i.fail(fmt.Errorf("memory budget exceeded (%d MiB) by the events that wait for it", limit))
	}
	return i.phase != failed
}

// foreignEvents counts the bytes of the arguments that other resources have queued for one.
type foreignEvents struct{ bytes int }

// HasRoomFromOthers reports whether another resource may queue so many more bytes of arguments for this one.
// Together they get a quarter of its memory, so that a flood is refused and does not stop its receiver.
func (i *Instance) HasRoomFromOthers(bytes int) bool {
	return Local[foreignEvents](i).bytes+bytes <= i.VM.Limits().MemoryBytes/4
}

// postponeForeign is Postpone for an event of another resource or a client, whose arguments take so many bytes.
func (i *Instance) postponeForeign(bytes int, retry func()) {
	queued := Local[foreignEvents](i)
	queued.bytes += bytes
	i.Postpone(func() {
		queued.bytes -= bytes
		retry()
	})
}

// DeliverFrom is Deliver for a script's event, whose arguments take so many bytes. See HasRoomFromOthers.
func (e *Event) DeliverFrom(sender *Instance, bytes int, to ...*Instance) {
	for _, i := range to {
		if i == nil || i == sender || i.phase == closed {
			e.Deliver(i)
			continue
		}
		if i.Postpones() && i.Handles(e.Name) {
			i.postponeForeign(bytes, func() { e.DeliverFrom(sender, bytes, i.Resource.Instance) })
			continue
		}
		queued := Local[foreignEvents](i)
		e.makeTasks(i, func(task *Task) {
			queued.bytes += bytes
			task.onStart = func() { queued.bytes -= bytes }
			task.Start()
		})
	}
}
