package systemd

import (
	"context"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// manager records what a Notifier sends, on the fake clock of synctest.
type manager struct {
	*Notifier
	t        *testing.T
	lock     sync.Mutex
	received string
}

func newManager(t *testing.T) *manager {
	m := &manager{t: t}
	deliver := func(message string) error {
		m.lock.Lock()
		defer m.lock.Unlock()
		m.received += message + "\n"
		return nil
	}
	m.Notifier = newNotifier(t.Context(), deliver, 8*time.Second, func(err error) { t.Error(err) })
	return m
}

// during lets time pass, and returns what was sent meanwhile.
func (m *manager) during(d time.Duration) string {
	<-time.After(d)
	synctest.Wait()

	m.lock.Lock()
	defer m.lock.Unlock()
	received := m.received
	m.received = ""
	return received
}

func (m *manager) expect(d time.Duration, text string, count int) {
	m.t.Helper()
	if received := m.during(d); strings.Count(received, text) != count {
		m.t.Fatalf("expected %q %d times in:\n%s", text, count, received)
	}
}

func answer(context.Context) (string, error) { return "fine", nil }

func TestAStartIsExtendedUntilItLooksStuck(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newManager(t)
		m.Starting()
		m.during(4 * time.Minute)
		m.expect(10*time.Second, "EXTEND_TIMEOUT_USEC=30000000", 5)
		m.during(time.Minute)
		m.expect(time.Hour, "=", 0)
	})
}

func TestAStopIsExtendedForAsLongAsTheLoopAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newManager(t)
		go m.Watch(t.Context(), answer)
		m.Stopping()
		m.Ready()
		m.expect(time.Hour, "READY", 0)
		m.expect(10*time.Second, "EXTEND_TIMEOUT_USEC", 5)
	})
}

func TestARunningServerFeedsTheWatchdogAndExtendsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newManager(t)
		m.Ready()
		m.expect(0, "READY=1", 1)
		m.expect(time.Minute, "=", 0)

		go m.Watch(t.Context(), answer)
		m.expect(10*time.Second, "WATCHDOG=1\nSTATUS=fine\n", 5)
		m.expect(10*time.Second, "EXTEND", 0)
	})
}

func TestAManagerThatDoesNotReadHoldsNothingUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		block := func(string) error {
			<-t.Context().Done()
			return nil
		}
		warnings := 0
		n := newNotifier(t.Context(), block, 0, func(error) { warnings++ })

		began := time.Now()
		n.Starting()
		n.Ready()
		n.Stopping()
		if time.Since(began) != sendTimeout || warnings != 1 {
			t.Errorf("it took %s, with %d warnings", time.Since(began), warnings)
		}
	})
}
