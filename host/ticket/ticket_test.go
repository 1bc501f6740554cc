package ticket_test

import (
	"errors"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/host/ticket"
)

const (
	secret = "a key of exactly thirty-two byte"
	now    = 1_800_000_000
)

// signedWith returns a ticket for ada that lasts an hour, with some claims changed. A nil value removes a claim.
func signedWith(t *testing.T, key string, changes jwt.MapClaims) string {
	t.Helper()
	claims := jwt.MapClaims{"sub": "ada", "exp": now + 3600}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	signed, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(key))
	if err != nil {
		t.Fatal(err)
	}
	return signed
}

func verify(keys ticket.Authority, signed string) error {
	_, _, err := keys.Verify(signed, time.Unix(now, 0))
	return err
}

func ringOf(keys ...string) *ticket.Ring {
	ring := &ticket.Ring{}
	for _, key := range keys {
		ring.Add(ticket.Key(key))
	}
	return ring
}

func TestEachClaimIsChecked(t *testing.T) {
	for _, c := range []struct {
		claims jwt.MapClaims
		want   error
	}{
		{jwt.MapClaims{}, nil},
		{jwt.MapClaims{"aud": config.Default().Network.TicketAudience}, nil},
		{jwt.MapClaims{"aud": []string{"shop", "readyroom"}}, nil},
		{jwt.MapClaims{"aud": "shop"}, ticket.ErrInvalid},
		{jwt.MapClaims{"aud": []string{"shop", "Readyroom"}}, ticket.ErrInvalid},
		{jwt.MapClaims{"aud": ""}, ticket.ErrInvalid},
		{jwt.MapClaims{"aud": 7}, ticket.ErrInvalid},
		{jwt.MapClaims{"nbf": now + 3}, nil},
		{jwt.MapClaims{"nbf": now + 60}, nil},
		{jwt.MapClaims{"nbf": now + 61}, ticket.ErrNotValidYet},
		{jwt.MapClaims{"iat": now + 600}, nil},
		{jwt.MapClaims{"exp": now + 1}, nil},
		{jwt.MapClaims{"exp": now}, ticket.ErrExpired},
		{jwt.MapClaims{"exp": nil}, ticket.ErrInvalid},
		{jwt.MapClaims{"sub": nil}, ticket.ErrInvalid},
	} {
		for _, keys := range []ticket.Authority{ticket.Key(secret), ringOf(secret, secret+" newer")} {
			if err := verify(keys, signedWith(t, secret, c.claims)); !errors.Is(err, c.want) {
				t.Errorf("%T answers %v with %v, want %v", keys, c.claims, err, c.want)
			}
			forged := signedWith(t, secret+" other", c.claims)
			if err := verify(keys, forged); err == nil || err.Error() != ticket.ErrInvalid.Error() {
				t.Errorf("%T answers a forged %v with %v", keys, c.claims, err)
			}
		}
	}
}

func TestAnAudienceReplacesTheDefault(t *testing.T) {
	ring := ringOf()
	keys, err := ticket.ForAudience(ring, "eu-1")
	if err != nil {
		t.Fatal(err)
	}
	ring.Add(ticket.Key(secret))

	for audience, want := range map[any]error{nil: nil, "eu-1": nil, "readyroom": ticket.ErrInvalid} {
		if err := verify(keys, signedWith(t, secret, jwt.MapClaims{"aud": audience})); !errors.Is(err, want) {
			t.Errorf("the audience %v gets %v, want %v", audience, err, want)
		}
	}
}

// revoking is an embedder's Authority that refuses every ticket.
type revoking struct{ ticket.Key }

func (revoking) Verify(string, time.Time) (identifier, name string, err error) {
	return "", "", ticket.ErrExpired
}

func TestAnEmbeddersOwnVerifyIsKept(t *testing.T) {
	keys, err := ticket.ForAudience(revoking{ticket.Key(secret)}, "eu-1")
	if err != nil {
		t.Fatal(err)
	}
	if err := verify(keys, signedWith(t, secret, nil)); !errors.Is(err, ticket.ErrExpired) {
		t.Errorf("got %v", err)
	}
}

func TestAShortKeySignsAndAcceptsNothing(t *testing.T) {
	for _, short := range []string{"", "x", secret[:31]} {
		for _, keys := range []ticket.Authority{ticket.Key(short), ringOf(short), ringOf()} {
			if _, err := keys.Sign("ada", "", time.Now()); err == nil {
				t.Errorf("%T signs with %q", keys, short)
			}
			if err := verify(keys, signedWith(t, short, nil)); !errors.Is(err, ticket.ErrInvalid) {
				t.Errorf("%T verifies with %q: %v", keys, short, err)
			}
		}
		_, err := ticket.ForAudience(ringOf(short, secret), "eu-1")
		if err == nil || !strings.Contains(err.Error(), "at least 32 bytes") {
			t.Errorf("a ring with %q gets %v", short, err)
		}
	}
}
