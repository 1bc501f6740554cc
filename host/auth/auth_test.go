package auth_test

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/readyroom/readyroom/host/auth"
)

func expect(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestGuessingIsLimitedByAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		long := strings.Repeat("x", 32)
		// Failures from an address lock out a short secret, but not one that is too long to guess.
		outcomes := map[string]error{"short": auth.ErrLimited, long: nil}
		for secret, afterFailures := range outcomes {
			guard := auth.New(secret)
			for range 10 {
				expect(t, guard.Check("192.0.2.1:1", "guess"), auth.ErrWrong)
			}
			expect(t, guard.Check("192.0.2.1:2", "guess"), auth.ErrLimited)
			expect(t, guard.Check("192.0.2.1:2", secret), afterFailures)
			expect(t, guard.Check("192.0.2.2:2", secret), nil)

			<-time.After(time.Minute)
			expect(t, guard.Check("192.0.2.1:2", secret), nil)
		}
	})
}

func TestACodeWorksOnceAndForAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		guard := auth.New("secret")
		code := guard.NewCode()
		late := guard.NewCode()

		expect(t, guard.Check("", code), auth.ErrWrong)
		session, err := guard.Redeem("", code)
		expect(t, err, nil)
		_, err = guard.Redeem("", code)
		expect(t, err, auth.ErrWrong)

		<-time.After(time.Minute)
		_, err = guard.Redeem("", late)
		expect(t, err, auth.ErrWrong)

		expect(t, guard.Check("", session), nil)
		guard.End(session)
		expect(t, guard.Check("", session), auth.ErrWrong)
	})
}
