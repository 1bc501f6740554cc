package ticket_test

import (
	"errors"
	"testing"
	"time"

	"github.com/readyroom/readyroom/host/ticket"
)

func TestWithoutAKeyNothingIsSignedOrAccepted(t *testing.T) {
	now := time.Now()
	signed, err := ticket.Key("a key").Sign("ada", "", now.Add(time.Hour))
	if err != nil {
		t.Fatal(err)
	}

	for _, keyless := range []ticket.Authority{ticket.Key(nil), &ticket.Ring{}} {
		if _, err := keyless.Sign("ada", "", now.Add(time.Hour)); err == nil {
			t.Errorf("%T signs", keyless)
		}
		if _, _, err := keyless.Verify(signed, now); !errors.Is(err, ticket.ErrInvalid) {
			t.Errorf("%T verifies with %v", keyless, err)
		}
	}
}
