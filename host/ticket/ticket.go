// Package ticket signs and checks the JWTs from which players get their identity.
package ticket

import (
	"errors"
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
