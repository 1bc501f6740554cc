package fleet

import (
	"context"
	"fmt"
	"time"
)

const (
	// repairInterval is how often a host compares NATS with what it remembers, when nothing has prompted it to.
	repairInterval = time.Minute
	// restoreFrames and restoreBytes limit how many events are read from disk at once.
	restoreFrames = 128
	restoreBytes  = 2 << 20
)

// keepRepairing repairs the fleet's store whenever that is due, until ctx ends.
func (m *Member) keepRepairing(ctx context.Context) {
	for ctx.Err() == nil {
		sleep(ctx, repairInterval, m.repairDue)
		m.repairUntilDone(ctx)
		sleep(ctx, firstPause, nil) // The pause gathers a burst of requests into one repair.
	}
}

// repairUntilDone repeats repair until it works or ctx ends.
func (m *Member) repairUntilDone(ctx context.Context) {
	failures := 0
	for ctx.Err() == nil {
		err := m.repair(ctx)
		if err == nil {
			return
		}
		if m.nats.IsConnected() { // An outage has a warning of its own.
			failures++
			if failures == failuresBeforeWarning {
				m.log.Warn(fmt.Sprintf("cannot restore the fleet's streams, and will keep trying: %s", err))
			}
		}
		sleep(ctx, reconnectWait, nil)
	}
}

// repair makes the streams and buckets that are missing, and puts back what this host knows of their content.
func (m *Member) repair(ctx context.Context) error {
	opened, err := m.reopen(ctx)
	if err != nil {
		return err
	}
	// The announcement comes before the claims, so that the running match never looks lost.
	if err := m.announce(ctx); err != nil {
		return err
	}
	if err := m.memory.ifRemade("claims", opened.claimsMade, func() error { return m.restoreClaims(ctx) }); err != nil {
		return err
	}

	m.publishing.Lock()
	defer m.publishing.Unlock()
	return m.restoreEvents(ctx)
}

// reopen opens the fleet's store, and shares the ticket keys.
func (m *Member) reopen(ctx context.Context) (store, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	opened, err := m.openStore(ctx)
	if err != nil {
		return opened, err
	}
	m.lifetime.Store(int64(opened.lostAfter))
	return opened, m.shareKeys(ctx, m.Fleet)
}

// restoreClaims puts back this host's claims, on the running match and on those that are over.
func (m *Member) restoreClaims(ctx context.Context) error {
	ids := m.memory.claimedIDs()
	for _, id := range ids {
		if err := m.restoreClaim(ctx, id); err != nil {
			return err
		}
	}
	m.log.Warn(fmt.Sprintf("NATS had lost the fleet's claims; this host has put back its %d. "+
		"Matches that were still queued may have to be submitted again", len(ids)))
	return nil
}

func (m *Member) restoreClaim(ctx context.Context, id string) error {
	m.claiming.Lock()
	defer m.claiming.Unlock()
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()

	own := m.memory.claim(id)
	if own.State == unclaimed {
		return nil
	}
	standing, err := m.putClaim(ctx, own)
	if err == nil && standing.Allocation != own.Allocation {
		const message = "match %s: it was submitted again before this host had put back its claim, and is %s"
		m.logFor(id).Error(fmt.Sprintf(message, id, standing.State))
	}
	return err
}

// restoreEvents publishes all events on disk if their stream has been made again. The caller holds m.publishing.
func (m *Member) restoreEvents(ctx context.Context) error {
	asking, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	info, err := m.events.Info(asking)
	if err != nil {
		return err
	}
	return m.memory.ifRemade("events", info.Created, func() error { return m.publishAllOnDisk(ctx) })
}

// publishAllOnDisk publishes the events that come after this host's last event in the stream.
func (m *Member) publishAllOnDisk(ctx context.Context) error {
	next, err := m.nextInStream(ctx)
	if err != nil {
		return err
	}
	for {
		batch, err := m.link.Log.Read(next, restoreFrames, restoreBytes)
		if err != nil || len(batch.Frames) == 0 {
			return err
		}
		for _, frame := range batch.Frames {
			if err := m.publishEvent(ctx, frame); err != nil {
				return err
			}
			next = frame.Seq + 1
		}
	}
}
