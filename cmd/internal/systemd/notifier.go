// Package systemd tells a service manager how the server is doing, by the protocol of sd_notify(3).
//
// A Notifier reports each phase of the server's life. It feeds the watchdog whenever the loop has answered, and
// extends the manager's timeout during a long start or stop.
package systemd

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"
)

const (
	// maxInterval is the longest time between two messages. A short watchdog makes it shorter.
	maxInterval = 5 * time.Second
	// feedsPerWatchdog is how often the watchdog is fed within its timeout, so that one late feed does no harm.
	feedsPerWatchdog = 4
	// extension is the time that each message asks for during a start or a stop.
	extension = 30 * time.Second
	// maxSilence is how long a start or a stop is extended without an answer from the loop. The loop cannot
	// answer while the store opens or the resources load, but a server that is stuck there must still be killed.
	maxSilence = 5 * time.Minute
	// sendTimeout is how long a message may wait for a manager that is not reading.
	sendTimeout = time.Second
)

type phase int

const (
	starting phase = iota
	running
	stopping
)

// Notifier reports to the service manager. It is safe for concurrent use, and a nil Notifier does nothing.
type Notifier struct {
	// deliver sends one datagram.
	deliver  func(message string) error
	interval time.Duration
	warn     func(error)
	warnOnce sync.Once
	// isSending says that a call of deliver has not returned.
	isSending atomic.Bool

	// mutex guards the fields below, and keeps the messages in order.
	mutex sync.Mutex
	phase phase
	// lastProgress is when the phase began or the loop last answered.
	lastProgress time.Time
}

// Open returns a Notifier that works until ctx ends, or nil if no service manager is listening. It calls warn
// for the first thing that goes wrong. The environment is left as it is, for a server that executes itself again.
func Open(ctx context.Context, warn func(error)) *Notifier {
	if os.Getenv("NOTIFY_SOCKET") == "" {
		return nil
	}
	watchdog, err := daemon.SdWatchdogEnabled(false)
	if err != nil {
		warn(err)
	}
	deliver := func(message string) error {
		_, err := daemon.SdNotify(false, message)
		return err
	}
	return newNotifier(ctx, deliver, watchdog, warn)
}

// newNotifier is Open for a given manager. A watchdog of 0 means that there is none.
func newNotifier(ctx context.Context, deliver func(string) error, watchdog time.Duration, warn func(error)) *Notifier {
	n := &Notifier{deliver: deliver, interval: maxInterval, warn: warn, lastProgress: time.Now()}
	if watchdog > 0 {
		n.interval = min(maxInterval, max(watchdog/feedsPerWatchdog, time.Millisecond))
	}
	go n.repeat(ctx, n.extendTimeout)
	return n
}

// Starting reports that the server has begun to start.
func (n *Notifier) Starting() { n.enter(starting, "STATUS=starting") }

// Ready reports that the server takes players. It does nothing if the server has begun to stop.
func (n *Notifier) Ready() { n.enter(running, daemon.SdNotifyReady, "STATUS=running") }

// Stopping reports that the server is shutting down, and that its process will end.
func (n *Notifier) Stopping() { n.enter(stopping, daemon.SdNotifyStopping, "STATUS=stopping") }

// Restarting reports that the server is shutting down, and will be ready again in the same process. To the
// manager that is a reload. After Stopping it would take no further Ready, and would kill the new server.
func (n *Notifier) Restarting() {
	n.enter(stopping, daemon.SdNotifyReloading, "STATUS=restarting", strings.TrimSpace(daemon.SdNotifyMonotonicUsec()))
}

func (n *Notifier) enter(next phase, assignments ...string) {
	if n == nil {
		return
	}
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if next == running && n.phase != starting {
		return
	}

	n.phase = next
	n.lastProgress = time.Now()
	if next != running {
		assignments = append(assignments, extensionRequest())
	}
	n.send(assignments...)
}

// Watch calls probe every few seconds until ctx ends, and feeds the watchdog each time that it succeeds. The
// probe must wait for the loop, and return a line that describes the server.
func (n *Notifier) Watch(ctx context.Context, probe func(context.Context) (status string, err error)) {
	if n == nil {
		return
	}
	n.repeat(ctx, func() {
		if status, err := probe(ctx); err == nil {
			n.feedWatchdog(status)
		}
	})
}

func (n *Notifier) feedWatchdog(status string) {
	n.mutex.Lock()
	defer n.mutex.Unlock()

	n.lastProgress = time.Now()
	if n.phase == running {
		n.send(daemon.SdNotifyWatchdog, "STATUS="+status)
	}
}

// extendTimeout asks for more time for a start or a stop. That also postpones the watchdog, which stays on during
// a restart.
func (n *Notifier) extendTimeout() {
	n.mutex.Lock()
	defer n.mutex.Unlock()

	if n.phase != running && time.Since(n.lastProgress) < maxSilence {
		n.send(extensionRequest())
	}
}

func extensionRequest() string {
	return fmt.Sprintf("EXTEND_TIMEOUT_USEC=%d", extension.Microseconds())
}

// repeat does some work once in each interval, until ctx ends.
func (n *Notifier) repeat(ctx context.Context, work func()) {
	ticks := time.Tick(n.interval)
	for {
		select {
		case <-ticks:
			work()
		case <-ctx.Done():
			return
		}
	}
}

// send delivers a message. A manager that has stopped reading must not hold the server up, so send waits only
// for sendTimeout, and drops further messages until the blocked one is through.
func (n *Notifier) send(assignments ...string) {
	if n.isSending.Swap(true) {
		return
	}
	outcome := make(chan error, 1)
	go func() {
		err := n.deliver(strings.Join(assignments, "\n"))
		n.isSending.Store(false)
		outcome <- err
	}()

	var err error
	select {
	case err = <-outcome:
	case <-time.After(sendTimeout):
		err = os.ErrDeadlineExceeded
	}
	if err != nil {
		n.warnOnce.Do(func() { n.warn(err) })
	}
}
