package background_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/readyroom/readyroom/internal/background"
)

func TestAResultIsPostedOnceAndOnlyTheLoopRunsIt(t *testing.T) {
	inbox := make(chan func(), 2)
	group := background.NewGroup(func(job func()) bool {
		inbox <- job
		return true
	})

	delivered := false
	group.Go(func(context.Context) func() {
		return func() { delivered = true }
	})
	group.Go(func(context.Context) func() { return nil })
	group.Close(time.Minute)
	if len(inbox) != 1 || delivered {
		t.Fatalf("%d jobs were posted, and delivered is %v", len(inbox), delivered)
	}

	job := <-inbox
	job()
	if !delivered {
		t.Error("the posted job is not the result")
	}
}

func TestCloseWaitsForWorkAndCancelsItAfterTheGrace(t *testing.T) {
	const grace = 10 * time.Second
	for _, needs := range []time.Duration{time.Second, time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			loopHasEnded := func(func()) bool { return false }
			group := background.NewGroup(loopHasEnded)
			group.Reserve()
			go func() {
				select {
				case <-time.After(needs):
				case <-group.Context().Done():
				}
				group.Finish(func() { t.Error("a result was delivered without a loop") })
			}()

			start := time.Now()
			group.Close(grace)
			if took := time.Since(start); took != min(needs, grace) {
				t.Errorf("Close took %s for work that needs %s", took, needs)
			}
			if group.Context().Err() == nil {
				t.Error("the context outlives Close")
			}
		})
	}
}
