package sqldb

import (
	"errors"
	"slices"
	"time"

	"github.com/readyroom/readyroom/host/config"
)

// These limit the requests that one resource may have waiting.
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
	added  time.Duration // It is when Add took the job.
	bytes  int
	writes bool
	late   bool // Its deadline had passed when its turn came.
}

// lane has the jobs of one resource, whichever generation sent them.
type lane struct {
	waiting []*Job
	bytes   int  // It is the size of the waiting jobs.
	running int  // It counts the jobs that have a connection.
	writing bool // The running job is a write.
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
	timeout time.Duration
	free    int              // It counts the connections that no job has.
	reserve int              // That many connections are only for resources that have none.
	lanes   map[string]*lane // It has a lane for each resource that has jobs.
	turns   []*lane          // It has the lanes with waiting jobs, the next to be served first.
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

	// A job that would wait alone may have any size.
	tooLarge := len(l.waiting) > 0 && l.bytes+job.bytes > maxWaitingBytes
	if len(l.waiting) >= maxWaiting || tooLarge {
		return errBusy
	}
	if len(l.waiting) == 0 {
		q.turns = append(q.turns, l)
	}
	l.waiting = append(l.waiting, job)
	l.bytes += job.bytes
	return nil
}

// Next returns a job that may start, or nil. After each Add and Finish, call it until it returns nil.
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

	// The lane goes to the back of the line.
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

// mayStart reports whether the first waiting job of a lane may start.
func (q *Queue) mayStart(l *lane) bool {
	if l.running == 0 {
		return q.free > 0
	}
	return q.free > q.reserve && !l.writing && !l.waiting[0].writes
}

// Finish frees the connection of a job that Next returned.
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

// IsOutage reports whether an error means that the server has not answered.
func IsOutage(err error) bool { return errors.Is(err, ErrTimeout) || errors.Is(err, ErrUnreachable) }
