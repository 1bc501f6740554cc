// Package ticket signs and checks the tickets from which players get their identity.
//
// A server has no accounts of its own. Your website or launcher knows who a player is, and signs a ticket for them
// with a [Key] that it shares with the server. The client sends that ticket when it connects, and the package
// gateway verifies it.
//
// A ticket is a JSON Web Token, so a program in any language can make one. It is signed with HS256, and has the
// player's identifier in "sub", its end in "exp", and optionally the player's name in "name".
//
// To replace a key without refusing the tickets that players already have, use a [Ring].
package ticket

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// These errors say why a ticket is refused. Their texts are for the player.
var (
	ErrExpired = errors.New("ticket_expired: get a new ticket")
	ErrInvalid = errors.New("ticket_invalid: the ticket is damaged, or was not made for this server")
)

var errNoKey = errors.New("ticket: there is no key to sign with")

// Authority signs and verifies tickets. A Key is one, and so is a *Ring.
type Authority interface {
	// Sign returns a ticket for an identifier. The name may be empty, which lets the player choose one.
	Sign(identifier, name string, expires time.Time) (string, error)
	// Verify returns the player that a ticket stands for. It fails with ErrExpired or ErrInvalid.
	Verify(ticket string, now time.Time) (identifier, name string, err error)
}

// Key is the secret that signs tickets. Whoever has it can join as anyone, so use at least 32 random bytes.
// An empty key signs nothing and accepts nothing.
type Key []byte

type claims struct {
	Name string `json:"name,omitempty"`
	jwt.RegisteredClaims
}

// Sign implements Authority.
func (k Key) Sign(identifier, name string, expires time.Time) (string, error) {
	if len(k) == 0 {
		return "", errNoKey
	}
	content := claims{
		Name:             name,
		RegisteredClaims: jwt.RegisteredClaims{Subject: identifier, ExpiresAt: jwt.NewNumericDate(expires)},
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, content).SignedString([]byte(k))
}

// Verify implements Authority.
func (k Key) Verify(ticket string, now time.Time) (identifier, name string, err error) {
	parser := jwt.NewParser(
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Name}),
		jwt.WithExpirationRequired(),
		jwt.WithTimeFunc(func() time.Time { return now }),
	)
	var content claims
	_, err = parser.ParseWithClaims(ticket, &content, func(*jwt.Token) (any, error) { return []byte(k), nil })
	switch {
	case errors.Is(err, jwt.ErrTokenExpired):
		return "", "", ErrExpired
	case err != nil || content.Subject == "" || len(k) == 0:
		return "", "", ErrInvalid
	}
	return content.Subject, content.Name, nil
}

// Ring is a set of keys. It signs with the newest, and accepts the tickets of any. The zero value has no keys,
// so it signs nothing and accepts nothing. A Ring is safe for concurrent use.
type Ring struct {
	mutex sync.Mutex
	keys  []Key // newest first; Add replaces the slice and never changes it
}

// Add adds a key as the newest.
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

// Verify implements Authority with whichever key has signed the ticket.
func (r *Ring) Verify(ticket string, now time.Time) (identifier, name string, err error) {
	for _, key := range r.all() {
		identifier, name, err = key.Verify(ticket, now)
		if !errors.Is(err, ErrInvalid) {
			return identifier, name, err
		}
	}
	return "", "", ErrInvalid
}
