package ticket

import (
	"fmt"
	"slices"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

const (
	// defaultAudience is also the default of the setting network.ticketAudience.
	defaultAudience = "readyroom"
	// clockSkew is how far the signer's clock may be ahead of the server's.
	clockSkew = time.Minute
)

// claims is the content of a ticket.
type claims struct {
	Name string `json:"name,omitempty"`
	jwt.RegisteredClaims
}

// verify returns the player of a ticket that one of the keys has signed. Only a ticket whose signature is good
// gets a reason that says more than ErrInvalid.
func verify(ticket string, keys []Key, audience string, now time.Time) (identifier, name string, err error) {
	var usable jwt.VerificationKeySet
	for _, key := range keys {
		if key.Check() == nil {
			usable.Keys = append(usable.Keys, []byte(key))
		}
	}

	// The library has one leeway for both ends of a ticket's life, so check looks at the claims instead.
	parser := jwt.NewParser(jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Name}), jwt.WithoutClaimsValidation())
	var content claims
	_, err = parser.ParseWithClaims(ticket, &content, func(*jwt.Token) (any, error) { return usable, nil })
	if err != nil {
		return "", "", ErrInvalid
	}
	if err := content.check(audience, now); err != nil {
		return "", "", err
	}
	return content.Subject, content.Name, nil
}

// check returns why the claims admit nobody, or nil.
//
// Libraries set "nbf" to the moment of signing, so it needs the skew. "exp" gets none, because the signer chooses
// a life that is long enough, and relies on its end. "iat" only says when the ticket was made, and is ignored.
func (c *claims) check(audience string, now time.Time) error {
	switch {
	case len(c.Audience) > 0 && !slices.Contains(c.Audience, audience):
		return fmt.Errorf("%w (its aud does not have %q)", ErrInvalid, audience)
	case c.Subject == "":
		return fmt.Errorf("%w (it has no sub)", ErrInvalid)
	case c.ExpiresAt == nil:
		return fmt.Errorf("%w (it has no exp)", ErrInvalid)
	case !now.Before(c.ExpiresAt.Time):
		return ErrExpired
	case c.NotBefore != nil && c.NotBefore.After(now.Add(clockSkew)):
		return ErrNotValidYet
	}
	return nil
}
