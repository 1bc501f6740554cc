// Package passwords hashes passwords with Argon2id, and reads and writes the hashes in the PHC string format:
//
//	$argon2id$v=19$m=19456,t=2,p=1$SALT$DIGEST
//
// A hash names its own cost, so [Parse] refuses one that would take too much memory or time to verify.
package passwords

import (
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"golang.org/x/crypto/argon2"
)

// SaltBytes is the length of the salt that a new hash should have.
const SaltBytes = 16

const digestBytes = 32

// These bounds on a hash that is verified leave room for the defaults of the usual libraries.
const (
	maxMemoryKiB = 128 << 10
	maxPasses    = 10
	maxLanes     = 8
	// maxWorkKiB bounds the memory times the passes, which the time is proportional to.
	maxWorkKiB = 512 << 10
	// minLaneKiB is the least memory that Argon2 allows for each lane.
	minLaneKiB = 8
)

// phcString matches a hash with a salt of 8 to 64 bytes and a digest of 16 to 64 bytes.
var phcString = regexp.MustCompile(
	`^\$argon2id\$v=19\$m=(\d{1,9}),t=(\d{1,9}),p=(\d{1,9})\$([A-Za-z0-9+/]{11,86})\$([A-Za-z0-9+/]{22,86})$`)

// The errors of Parse never quote the hash, since a script may have passed a password in its place.
var (
	errForm = errors.New("expected $argon2id$v=19$m=MEMORY,t=PASSES,p=LANES$SALT$DIGEST")
	errCost = fmt.Errorf("m may be up to %d, t up to %d, m times t up to %d, and p up to %d",
		maxMemoryKiB, maxPasses, maxWorkKiB, maxLanes)
)

// Cost is how much work a hash takes.
type Cost struct{ MemoryKiB, Passes, Lanes int }

// StandardCost returns the cost of a real server's hashes.
func StandardCost() Cost { return Cost{MemoryKiB: 19 << 10, Passes: 2, Lanes: 1} }

// LowestCost returns a cost that protects nothing, for tests that must be quick.
func LowestCost() Cost { return Cost{MemoryKiB: minLaneKiB, Passes: 1, Lanes: 1} }

func (c Cost) isWithinBounds() bool {
	return c.Lanes >= 1 && c.Lanes <= maxLanes &&
		c.Passes >= 1 && c.Passes <= maxPasses &&
		c.MemoryKiB >= minLaneKiB*c.Lanes && c.MemoryKiB <= maxMemoryKiB &&
		c.MemoryKiB*c.Passes <= maxWorkKiB
}

func (c Cost) derive(password string, salt []byte, length int) []byte {
	return argon2.IDKey([]byte(password), salt, uint32(c.Passes), uint32(c.MemoryKiB), uint8(c.Lanes), uint32(length))
}

// Hash is the hash of a password, with all that is needed to verify it.
type Hash struct {
	cost         Cost
	salt, digest []byte
}

// New hashes a password. It is slow on purpose.
func New(password string, salt []byte, cost Cost) Hash {
	return Hash{cost: cost, salt: salt, digest: cost.derive(password, salt, digestBytes)}
}

// Parse reads a hash in the PHC string format.
func Parse(text string) (Hash, error) {
	parts := phcString.FindStringSubmatch(text)
	if parts == nil {
		return Hash{}, errForm
	}

	// The pattern lets through only numbers that fit an int.
	var cost Cost
	cost.MemoryKiB, _ = strconv.Atoi(parts[1])
	cost.Passes, _ = strconv.Atoi(parts[2])
	cost.Lanes, _ = strconv.Atoi(parts[3])
	if !cost.isWithinBounds() {
		return Hash{}, errCost
	}

	salt, saltErr := base64.RawStdEncoding.DecodeString(parts[4])
	digest, digestErr := base64.RawStdEncoding.DecodeString(parts[5])
	if saltErr != nil || digestErr != nil {
		return Hash{}, errForm
	}
	return Hash{cost: cost, salt: salt, digest: digest}, nil
}

// Matches reports whether the hash was made from a password. It is as slow as New.
func (h Hash) Matches(password string) bool {
	return subtle.ConstantTimeCompare(h.cost.derive(password, h.salt, len(h.digest)), h.digest) == 1
}

// String returns the hash in the PHC string format.
func (h Hash) String() string {
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=%d$m=%d,t=%d,p=%d$%s$%s",
		argon2.Version, h.cost.MemoryKiB, h.cost.Passes, h.cost.Lanes, encode(h.salt), encode(h.digest))
}
