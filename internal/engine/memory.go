package engine

import (
	"fmt"

	rt "github.com/readyroom/readyroom/runtime"
)

const mebibyte = 1 << 20

// Account counts memory that the host holds for a resource outside its VM. It is part of the resource's budget.
type Account struct{ bytes int }

// Bytes returns how much memory the account holds.
func (a *Account) Bytes() int { return a.bytes }

// Add counts more bytes, or fewer if the number is negative. A bound function calls Thread.Allocate first,
// which stops a resource that has no room.
func (a *Account) Add(bytes int) { a.bytes += bytes }

// Account returns the account for memory that ends with this generation, such as its open requests.
func (i *Instance) Account() *Account { return Local[Account](i) }

// lastingAccounts holds each resource's LastingAccount, by the resource's name.
type lastingAccounts map[string]*Account

// LastingAccount returns the account for memory that outlives this generation, such as values in state bags.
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

// hasMemoryForEvents reports whether more events may be queued for the resource, and fails it if those that are
// queued have filled its memory. None of its Lua runs until they are all queued, so its VM would notice too late.
func (i *Instance) hasMemoryForEvents() bool {
	if i.phase == running && i.VM.OverBudget() {
		limit := i.Host.Config.Limits.MemoryMiB
		i.fail(fmt.Errorf("memory budget exceeded (%d MiB) by the events that wait for it", limit))
	}
	return i.phase != failed
}

// foreignEvents counts the bytes of the arguments that other resources and clients have queued for a generation.
type foreignEvents struct{ bytes int }

// HasRoomFromOthers reports whether another resource may queue so many more bytes of arguments for this one.
// Together they get a quarter of its memory, so that a flood is refused and does not stop its receiver.
func (i *Instance) HasRoomFromOthers(bytes int) bool {
	return Local[foreignEvents](i).bytes+bytes <= i.VM.Limits().MemoryBytes/4
}
