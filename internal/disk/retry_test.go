package disk

import (
	"errors"
	"io/fs"
	"testing"
	"testing/synctest"
	"time"
)

func TestARetryWaitsOnlyForAFileInUseAndOnlyUpToItsLimit(t *testing.T) {
	busy := errors.New("busy")
	isBusy := func(err error) bool { return errors.Is(err, busy) }
	cases := []struct {
		failure, want   error
		lasts, waitsFor time.Duration
	}{
		{failure: busy, lasts: BriefWait / 2, waitsFor: BriefWait / 2},
		{failure: busy, lasts: time.Hour, want: busy, waitsFor: BriefWait},
		{failure: fs.ErrNotExist, lasts: time.Hour, want: fs.ErrNotExist},
	}
	synctest.Test(t, func(t *testing.T) {
		for _, c := range cases {
			start := time.Now()
			err := retryWhile(isBusy, BriefWait, func() error {
				if time.Since(start) < c.lasts {
					return c.failure
				}
				return nil
			})
			if !errors.Is(err, c.want) || time.Since(start) != c.waitsFor {
				t.Errorf("%+v: got %v after %v", c, err, time.Since(start))
			}
		}
	})
}
