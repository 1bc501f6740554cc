// Package ticket signs and checks the JWTs from which players get their identity.
package ticket

import (
	"errors"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// Why a ticket is refused. The texts are for the player.
var (
	ErrExpired = errors.New("ticket_expired: get a new ticket")
	ErrInvalid = errors.New("ticket_invalid: the ticket is damaged, or was not made for this server")
)

// Key signs tickets with HS256.
type Key []byte

type claims struct {
	Name string `json:"name,omitempty"`
	jwt.RegisteredClaims
}

// Sign makes a ticket. name may be empty, to let the player choose.
func (k Key) Sign(identifier, name string, expires time.Time) (string, error) {
	registered := jwt.RegisteredClaims{Subject: identifier, ExpiresAt: jwt.NewNumericDate(expires)}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, claims{name, registered}).SignedString([]byte(k))
}

// Verify gives who a ticket stands for.
func (k Key) Verify(ticket string, now time.Time) (identifier, name string, err error) {
	var read claims
	_, err = jwt.ParseWithClaims(ticket, &read, func(*jwt.Token) (any, error) { return []byte(k), nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Name}), jwt.WithExpirationRequired(),
		jwt.WithTimeFunc(func() time.Time { return now }))
	switch {
	case errors.Is(err, jwt.ErrTokenExpired):
		return "", "", ErrExpired
	case err != nil || read.Subject == "" || len(k) == 0:
		return "", "", ErrInvalid
	}
	return read.Subject, read.Name, nil
}

// Ring is the keys of a server. It signs with the newest, and takes the tickets of
// any. It is safe for concurrent use, once it has a key.
type Ring struct {
	mutex sync.Mutex
	keys  []Key // newest first
}

// Add makes a key the newest.
func (r *Ring) Add(key Key) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.keys = append([]Key{key}, r.keys...)
}

func (r *Ring) all() []Key {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.keys
}

// Sign is Key.Sign.
func (r *Ring) Sign(identifier, name string, expires time.Time) (string, error) {
	return r.all()[0].Sign(identifier, name, expires)
}

// Verify is Key.Verify.
func (r *Ring) Verify(ticket string, now time.Time) (identifier, name string, err error) {
	for _, key := range r.all() {
		identifier, name, err = key.Verify(ticket, now)
		if !errors.Is(err, ErrInvalid) {
			break
		}
	}
	return identifier, name, err
}

// Authority is a Key or a Ring.
type Authority interface {
	Sign(identifier, name string, expires time.Time) (string, error)
	Verify(ticket string, now time.Time) (identifier, name string, err error)
}
