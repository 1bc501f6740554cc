package sqldb

import (
	"errors"
	"slices"
	"time"

	"github.com/readyroom/readyroom/host/config"
)

// What one resource may have waiting.
const (
	maxWaiting      = 8192
	maxWaitingBytes = 64 << 20
)

// Job is a request in a Queue.
type Job struct {
	Request
	// Done takes the answer. The Queue only carries it.
	Done func(Result, error)
	// Deadline is set by Next. If it has passed already, the job must fail without being sent.
	Deadline time.Duration

	lane   *lane
	added  time.Duration
	bytes  int
	writes bool
	late   bool // Its deadline had passed when its turn came.
}

// lane has the jobs of one resource, whichever generation sent them.
type lane struct {
	waiting []*Job
	bytes   int
	running int
	writing bool
	// readsSince and writesSince are when the time limits of the waiting jobs last began afresh.
	readsSince, writesSince time.Duration
}

// Queue decides when each request runs, so that a real and a scripted Backend keep the same rules.
//
// A resource's requests start in the order sent. Its reads run side by side, and a write runs alone.
// Resources take turns at the connections, and the last quarter of those are kept for resources that have none.
//
// Times are readings of any one clock. A Queue is for one goroutine at a time.
type Queue struct {
	timeout       time.Duration
	free, reserve int
	lanes         map[string]*lane
	turns         []*lane // The lanes with waiting jobs, the next to be served first.
}

// NewQueue makes an empty queue.
func NewQueue(settings config.Database) *Queue {
	return &Queue{
		timeout: settings.TimeoutSeconds.Duration(),
		free:    settings.Connections,
		reserve: max(1, settings.Connections/4),
		lanes:   map[string]*lane{},
	}
}

// Add takes a job, unless its resource has too much waiting.
func (q *Queue) Add(job *Job, now time.Duration) error {
	l := q.lanes[job.Resource]
	if l == nil {
		l = &lane{}
		q.lanes[job.Resource] = l
	}
	job.lane = l
	job.added = now
	job.bytes = job.size()
	job.writes = job.Writes()
	if len(l.waiting) >= maxWaiting || len(l.waiting) > 0 && l.bytes+job.bytes > maxWaitingBytes {
		return errBusy
	}
	if len(l.waiting) == 0 {
		q.turns = append(q.turns, l)
	}
	l.waiting = append(l.waiting, job)
	l.bytes += job.bytes
	return nil
}

// Next gives a job that may start, or nil. After each Add and Finish, call it until it gives nil.
func (q *Queue) Next(now time.Duration) *Job {
	turn := slices.IndexFunc(q.turns, q.mayStart)
	if turn < 0 {
		return nil
	}
	l := q.turns[turn]
	job := l.waiting[0]
	l.waiting[0] = nil
	l.waiting = l.waiting[1:]
	l.bytes -= job.bytes
	l.running++
	l.writing = job.writes
	q.free--
	q.turns = slices.Delete(q.turns, turn, turn+1)
	if len(l.waiting) > 0 {
		q.turns = append(q.turns, l)
	}

	since := l.readsSince
	if job.writes {
		since = l.writesSince
	}
	job.Deadline = max(job.added, since) + q.timeout
	job.late = job.Deadline <= now
	return job
}

func (q *Queue) mayStart(l *lane) bool {
	if l.running == 0 {
		return q.free > 0
	}
	return q.free > q.reserve && !l.writing && !l.waiting[0].writes
}

// Finish frees the connection of a job that Next gave.
//
// An answer gives the resource's waiting jobs their full time again, so a long line loses nothing while it
// moves. Nor does a slow read use up the time of the writes behind it.
func (q *Queue) Finish(job *Job, err error, now time.Duration) {
	l := job.lane
	l.running--
	l.writing = false
	q.free++
	switch {
	case !IsOutage(err):
		l.readsSince = now
		l.writesSince = now
	case !job.writes && !job.late:
		l.writesSince = now
	}
	if l.running == 0 && len(l.waiting) == 0 {
		delete(q.lanes, job.Resource)
	}
}

// IsOutage reports a failure that is not the server's answer.
func IsOutage(err error) bool { return errors.Is(err, ErrTimeout) || errors.Is(err, ErrUnreachable) }
