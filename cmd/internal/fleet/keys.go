package fleet

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"github.com/nats-io/nats.go/jetstream"
)

// These are the entries of the bucket of keys.
const (
	signingEntry  = "ticket"
	acceptedEntry = "accepted"
)

// TicketKeys are the keys of a fleet's tickets. A fleet has more than one only if NATS has lost its store, and
// someone who did not know the old key was the first to ask for a key.
type TicketKeys struct {
	// Signing is the key of new tickets.
	Signing string
	// Accepted has every key that the fleet has signed with, in sorted order.
	Accepted []string
}

// Equal reports whether two sets of keys are the same.
func (k TicketKeys) Equal(other TicketKeys) bool {
	return k.Signing == other.Signing && slices.Equal(k.Accepted, other.Accepted)
}

// ShareTicketKeys adds the keys that the caller knows to the fleet's, and returns the result. If the fleet has no
// signing key, it gets the caller's, or else a new one.
func (f *Fleet) ShareTicketKeys(ctx context.Context, known TicketKeys) (TicketKeys, error) {
	bucket, err := f.bucket(ctx, "keys", 0)
	if err != nil {
		return TicketKeys{}, err
	}
	for {
		keys, err := f.mergeKeys(ctx, bucket, known)
		if !isConflict(err) {
			return keys, err
		}
	}
}

// mergeKeys is one attempt at ShareTicketKeys. It fails with a conflict if someone else writes at the same time.
func (f *Fleet) mergeKeys(ctx context.Context, bucket jetstream.KeyValue, known TicketKeys) (TicketKeys, error) {
	var keys TicketKeys
	entry, err := bucket.Get(ctx, signingEntry)
	if errors.Is(err, jetstream.ErrKeyNotFound) {
		keys.Signing = cmp.Or(known.Signing, rand.Text()+rand.Text())
		_, err = bucket.Create(ctx, signingEntry, []byte(keys.Signing))
	} else if err == nil {
		keys.Signing = string(entry.Value())
	}
	if err != nil {
		return keys, err
	}

	stored, revision, err := read[[]string](ctx, bucket, acceptedEntry)
	missing := errors.Is(err, jetstream.ErrKeyNotFound)
	if err != nil && !missing {
		return keys, err
	}
	all := slices.Concat(stored, known.Accepted, []string{keys.Signing, cmp.Or(known.Signing, keys.Signing)})
	slices.Sort(all)
	keys.Accepted = slices.Compact(all)
	if slices.Equal(keys.Accepted, stored) {
		return keys, nil
	}

	if missing {
		_, err = bucket.Create(ctx, acceptedEntry, encode(keys.Accepted))
	} else {
		_, err = bucket.Update(ctx, acceptedEntry, encode(keys.Accepted), revision)
	}
	if err == nil {
		f.announceChange()
	}
	return keys, err
}
