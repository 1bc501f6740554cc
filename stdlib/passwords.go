package stdlib

import (
	"context"
	"runtime"

	"golang.org/x/sync/semaphore"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/stdlib/internal/passwords"
)

const (
	maxPasswordBytes = 1024
	// maxHashBytes is more than any hash has that passwords.Parse accepts.
	maxHashBytes = 256
	// maxPendingHashes is how many calls of one resource may be running or waiting for their turn.
	maxPendingHashes = 32
	// maxHashWorkers is how many hashes a host works on at once, which also bounds their memory.
	maxHashWorkers = 2
	// passwordCost is what a call spends on the loop, in instructions.
	passwordCost = 2000

	errPassword = rt.Reason("invalid_password")
	errHash     = rt.Reason("invalid_hash")
)

func definePasswords(a API) {
	hashing := a.Needing("crypto.passwords")
	hashing.Define(hashPassword, "Open77.crypto.hashPassword")
	hashing.Define(verifyPassword, "Open77.crypto.verifyPassword")
}

func hashPassword(t *rt.Thread, i *engine.Instance, given rt.Value) (rt.Value, error) {
	password, err := readPassword(t, given)
	if err != nil {
		return rt.Nil, err
	}
	cost := passwords.StandardCost()
	if i.Host.Simulated {
		cost = passwords.LowestCost()
	}
	salt := secretBytes(i.Host, passwords.SaltBytes)
	return awaitHashing(t, i, func() any { return passwords.New(password, salt, cost).String() })
}

func verifyPassword(t *rt.Thread, i *engine.Instance, given, stored rt.Value) (bool, error) {
	password, err := readPassword(t, given)
	if err != nil {
		return false, err
	}
	text, _ := stored.Text()
	hash, err := passwords.Parse(text[:min(len(text), maxHashBytes)])
	if err != nil {
		return false, noteCause(t, refusalf(errHash, "%v", err))
	}
	matches, err := awaitHashing(t, i, func() any { return hash.Matches(password) })
	return rt.Truthy(matches), err
}

// readPassword refuses a bad password without raising an error, since a password is what a client has sent.
func readPassword(t *rt.Thread, given rt.Value) (string, error) {
	t.Charge(passwordCost)
	password, _ := given.Text()
	if password == "" || len(password) > maxPasswordBytes {
		return "", errPassword
	}
	return password, nil
}

// hashWorkers limits the hashes that a host works on at once.
type hashWorkers struct {
	count int64
	slots *semaphore.Weighted
}

// newHashWorkers leaves a core for the loop, if there is more than one.
func newHashWorkers(*engine.Host) hashWorkers {
	count := int64(min(max(runtime.GOMAXPROCS(0)-1, 1), maxHashWorkers))
	return hashWorkers{count: count, slots: semaphore.NewWeighted(count)}
}

// hashQueue has the calls of one generation of a resource.
type hashQueue struct {
	pending int
	// front admits as many calls as there are workers, so a resource with a long queue does not starve the others.
	front *semaphore.Weighted
}

// awaitHashing suspends the task until a worker has run hash, and returns the result.
func awaitHashing(t *rt.Thread, i *engine.Instance, hash func() any) (rt.Value, error) {
	workers := engine.SharedFrom(i.Host, newHashWorkers)
	queue := engine.Local[hashQueue](i)
	if queue.front == nil {
		queue.front = semaphore.NewWeighted(workers.count)
	}
	if queue.pending >= maxPendingHashes {
		return rt.Nil, errTooManyRequests
	}
	queue.pending++
	defer func() { queue.pending-- }()

	turns := []*semaphore.Weighted{queue.front, workers.slots}
	return host.InstanceOf(t).Await(t, func(ctx context.Context) (any, error) {
		for _, turn := range turns {
			if err := turn.Acquire(ctx, 1); err != nil {
				return nil, err
			}
			defer turn.Release(1)
		}
		return hash(), nil
	})
}
