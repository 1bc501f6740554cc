package storage

// Address says where a record is.
type Address struct{ Bucket, Key string }

// batch is a set of changes that are written together.
type batch struct {
	changes map[Address][]byte // A nil value deletes its record.
	bytes   int                // It is the size of all the values.
	waiters []func(error)      // They hear of each attempt to write the batch.
}

func (b *batch) isEmpty() bool { return len(b.changes) == 0 && len(b.waiters) == 0 }

func (b *batch) put(at Address, value []byte) {
	if b.changes == nil {
		b.changes = map[Address][]byte{}
	}
	b.bytes += len(value) - len(b.changes[at])
	b.changes[at] = value
}

// absorb moves the changes and waiters of a later batch into this one, and leaves the later batch empty.
func (b *batch) absorb(later *batch) {
	if b.isEmpty() {
		*b = *later
	} else {
		for at, value := range later.changes {
			b.put(at, value)
		}
		b.waiters = append(b.waiters, later.waiters...)
	}
	*later = batch{}
}

// Records holds values by bucket and key.
type Records map[string]map[string][]byte

// Put sets a value, or deletes it if it is nil.
func (all Records) Put(at Address, value []byte) {
	switch {
	case value == nil:
		delete(all[at.Bucket], at.Key)
	case all[at.Bucket] == nil:
		all[at.Bucket] = map[string][]byte{at.Key: value}
	default:
		all[at.Bucket][at.Key] = value
	}
}
