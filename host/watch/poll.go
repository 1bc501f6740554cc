package watch

import (
	"maps"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// auditInterval is the time between two steps of the audit.
	auditInterval = time.Second
	// auditPaths is how many paths a step of the audit looks at, on average.
	auditPaths = 500
	// maxAuditTime ends a step early on a slow disk.
	maxAuditTime = 50 * time.Millisecond

	// minPollPause is the shortest time between two polls.
	minPollPause = 500 * time.Millisecond
	// pollPauseFactor is how many times as long as a poll the pause after it is, up to maxPollPause.
	pollPauseFactor = 20
	maxPollPause    = 5 * time.Second
)

// poller finds the changes for which no event comes.
//
// No test can tell beforehand whether events will come. A shared folder, for one, has events for this machine's
// changes and none for another machine's. So the poller starts with an audit, which compares a few folders a second
// with the snapshot. Once it has found a change that no event told of, it polls all folders for good.
type poller struct {
	snapshot *snapshot
	polling  bool

	round    []string     // the folders that the audit has yet to visit before it starts again
	credit   int          // how many paths the audit may look at; a large folder leaves it below zero
	suspects []difference // what the last step found, whose events may have been on their way

	lastPoll time.Duration // how long the last poll took
}

// pause returns the time until the next step of the audit, or until the next poll.
func (p *poller) pause() time.Duration {
	if !p.polling {
		return auditInterval
	}
	return max(minPollPause, min(pollPauseFactor*p.lastPoll, maxPollPause), p.lastPoll)
}

// audit takes one step. It returns the path of a change that has had no event since the step before, or "".
func (p *poller) audit() (missed string) {
	for _, suspect := range p.suspects {
		if again, differs := p.snapshot.comparePath(suspect.Name); differs && again.before == suspect.before {
			return suspect.Name
		}
	}
	p.suspects = nil

	if len(p.round) == 0 {
		p.round = p.folders()
	}
	p.credit = min(p.credit, 0) + auditPaths
	for start := time.Now(); len(p.round) > 0 && p.credit > 0 && time.Since(start) < maxAuditTime; {
		differences, cost := p.snapshot.compareFolder(p.round[0])
		p.round = p.round[1:]
		p.credit -= cost
		for _, d := range differences {
			if d.affectsCode {
				p.suspects = append(p.suspects, d)
			}
		}
	}
	return ""
}

// poll compares all folders with the snapshot, and returns an event for each difference.
func (p *poller) poll() []fsnotify.Event {
	start := time.Now()
	var code, others []fsnotify.Event
	for _, folder := range p.folders() {
		differences, _ := p.snapshot.compareFolder(folder)
		for _, d := range differences {
			if d.affectsCode {
				code = append(code, d.Event)
			} else {
				others = append(others, d.Event)
			}
		}
	}
	p.lastPoll = time.Since(start)

	// Code comes first, since a burst waits for other files only once it knows that it is a deploy.
	return append(code, others...)
}

func (p *poller) folders() []string { return slices.Sorted(maps.Keys(p.snapshot.folders)) }
