// Package ticket signs and checks the tickets from which players get their identity.
//
// Your website or launcher knows who a player is, and signs a ticket for them with a [Key] that it shares with the
// server. The client sends that ticket when it connects, and the package gateway verifies it.
//
// A ticket is a JSON Web Token, so a program in any language can make one. It is signed with HS256, and has the
// player's identifier in "sub", its end in "exp", and optionally the player's name in "name". If it has "aud", that
// must name the server: see [ForAudience]. If it has "nbf", that may be up to a minute ahead of the server's clock.
//
// To replace a key without refusing the tickets that players already have, use a [Ring].
package ticket

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// minKeyBytes is the size of SHA-256's output, which RFC 7518 asks of a key for HS256.
const minKeyBytes = 32

// These errors say why a ticket is refused. Their texts are for the player.
var (
	ErrExpired     = errors.New("ticket_expired: get a new ticket")
	ErrNotValidYet = errors.New("ticket_not_valid_yet: the ticket's time has not come, or a clock is wrong")
	ErrInvalid     = errors.New("ticket_invalid: the ticket is damaged, or was not made for this server")
)

var errNoKey = errors.New("ticket: there is no key to sign with")

// Authority signs and verifies tickets. A Key is one, and so is a *Ring.
type Authority interface {
	// Sign returns a ticket for an identifier. The name may be empty, which lets the player choose one.
	Sign(identifier, name string, expires time.Time) (string, error)
	// Verify returns the player that a ticket stands for. Its error is, or wraps, ErrExpired, ErrNotValidYet or
	// ErrInvalid.
	Verify(ticket string, now time.Time) (identifier, name string, err error)
}

// Key is the secret that signs tickets. Whoever has it can join as anyone, so it must be random. A key of under
// 32 bytes signs nothing and accepts nothing.
type Key []byte

// Check returns an error if the key is too short to use. The error does not quote the key.
func (k Key) Check() error {
	if len(k) < minKeyBytes {
		return fmt.Errorf("a ticket key needs at least %d bytes, and this one has %d", minKeyBytes, len(k))
	}
	return nil
}

// Sign implements Authority. The ticket has no audience, so every server with the key accepts it.
func (k Key) Sign(identifier, name string, expires time.Time) (string, error) {
	if err := k.Check(); err != nil {
		return "", err
	}
	content := claims{
		Name:             name,
		RegisteredClaims: jwt.RegisteredClaims{Subject: identifier, ExpiresAt: jwt.NewNumericDate(expires)},
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, content).SignedString([]byte(k))
}

// Verify implements Authority, for the audience "readyroom".
func (k Key) Verify(ticket string, now time.Time) (identifier, name string, err error) {
	return verify(ticket, k.all(), defaultAudience, now)
}

func (k Key) all() []Key { return []Key{k} }

// Ring is a set of keys. It signs with the newest, and accepts the tickets of any. The zero value has no keys,
// so it signs nothing and accepts nothing. A Ring is safe for concurrent use.
type Ring struct {
	mutex sync.Mutex
	keys  []Key // newest first; Add replaces the slice and never changes it
}

// Add adds a key as the newest. Call Key.Check first if the key comes from outside the program.
func (r *Ring) Add(key Key) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.keys = slices.Concat([]Key{key}, r.keys)
}

func (r *Ring) all() []Key {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.keys
}

// Sign implements Authority with the newest key.
func (r *Ring) Sign(identifier, name string, expires time.Time) (string, error) {
	keys := r.all()
	if len(keys) == 0 {
		return "", errNoKey
	}
	return keys[0].Sign(identifier, name, expires)
}

// Verify implements Authority with whichever key has signed the ticket, for the audience "readyroom".
func (r *Ring) Verify(ticket string, now time.Time) (identifier, name string, err error) {
	return verify(ticket, r.all(), defaultAudience, now)
}

// ForAudience returns an Authority that accepts a ticket with "aud" only if that claim has the given audience.
// The gateway calls it with the setting network.ticketAudience. It fails if a key is too short.
//
// An Authority of your own type is returned as it is, and must check the audience itself.
func ForAudience(keys Authority, audience string) (Authority, error) {
	switch keys.(type) {
	case Key, *Key, *Ring:
	default:
		// A type that embeds a Key also has its method all, but its own Verify must not be passed over.
		return keys, nil
	}

	set := keys.(keySet)
	for _, key := range set.all() {
		if err := key.Check(); err != nil {
			return nil, err
		}
	}
	return audienceKeys{keySet: set, audience: audience}, nil
}

// keySet is a Key or a Ring.
type keySet interface {
	Authority
	all() []Key
}

// audienceKeys is a Key or a Ring that verifies for an audience of its own.
type audienceKeys struct {
	keySet
	audience string
}

// Verify implements Authority.
func (a audienceKeys) Verify(ticket string, now time.Time) (identifier, name string, err error) {
	return verify(ticket, a.all(), a.audience, now)
}
