package database

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-sql-driver/mysql"
	"go.uber.org/zap"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/internal/background"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/logs"
	"github.com/readyroom/readyroom/internal/sqldb"
)

// shutdownGrace is how long a server that is stopping waits for the requests that are left.
const shutdownGrace = 10 * time.Second

// Pool is a host's connections to a database. Queries go on while the loop is busy, and after it has ended.
type Pool struct {
	host     *engine.Host
	settings config.Database
	log      *zap.Logger
	db       *sql.DB   // It only dials. Each worker keeps its own connection.
	password string    // It is kept so that it can be removed from errors.
	opened   time.Time // The queue's times count from it.

	requests   *background.Group
	inboxes    []chan *sqldb.Job // Each worker has one.
	goroutines sync.WaitGroup    // It counts the workers and watch.
	recheck    chan struct{}     // It asks watch to check the connection.
	closeOnce  func() error

	mutex sync.Mutex // It guards queue and idle.
	queue *sqldb.Queue
	// idle has the inbox of each free worker. The last to finish is used first, since a light load runs
	// faster on one connection than on all in turn.
	idle []chan *sqldb.Job

	// The rest belongs to the loop.
	state       error     // It is nil while the database is reachable.
	everReached bool      // The database has answered at least once.
	waiters     []*func() // They are called when the database is next reachable.
}

// Open gives a database to a host that has not started. It fails only for a wrong address: it connects in the
// background, and keeps trying while the server is away. Close the pool after the host.
func Open(h *host.Host, address string) (*Pool, error) {
	target, ignored, err := parseURL(address)
	if err != nil {
		return nil, err
	}
	log := h.Log.Named("database")
	if len(ignored) > 0 {
		log.Warn("these options of database.url have no effect here: " + strings.Join(ignored, ", "))
	}
	target.Logger, _ = zap.NewStdLogAt(log, zap.DebugLevel) // It fails only for an unknown level.
	connector, err := mysql.NewConnector(target)
	if err != nil {
		return nil, fmt.Errorf("database.url: %w", err)
	}

	p := &Pool{
		host:     engine.Behind(h),
		settings: h.Config.Database,
		log:      log,
		db:       sql.OpenDB(connector),
		password: target.Passwd,
		opened:   time.Now(),
		requests: background.NewGroup(h.Post),
		recheck:  make(chan struct{}, 1),
		queue:    sqldb.NewQueue(h.Config.Database),
		state:    sqldb.ErrConnecting,
	}
	p.closeOnce = sync.OnceValue(p.close)
	p.db.SetMaxIdleConns(0)

	for range p.settings.Connections {
		inbox := make(chan *sqldb.Job, 1)
		p.inboxes = append(p.inboxes, inbox)
		p.goroutines.Go(func() { p.work(inbox) })
	}
	p.idle = slices.Clone(p.inboxes)
	p.goroutines.Go(p.watch)
	sqldb.SetBackend(p.host, backend{p})
	return p, nil
}

// Close gives the queries that are left up to 10 seconds to finish, and closes the connections. A query that
// takes longer fails as if it had timed out. A second call does nothing.
func (p *Pool) Close() error { return p.closeOnce() }

func (p *Pool) close() error {
	p.requests.Close(shutdownGrace)
	for _, inbox := range p.inboxes {
		close(inbox)
	}
	p.goroutines.Wait()
	return p.db.Close()
}

// now returns the time as the queue counts it.
func (p *Pool) now() time.Duration { return time.Since(p.opened) }

// backend is a Pool as the host's scripts use it. It keeps those methods out of the Pool's public ones.
type backend struct{ *Pool }

// Run implements sqldb.Backend.
func (p backend) Run(request sqldb.Request, done func(sqldb.Result, error)) {
	p.requests.Reserve()
	p.mutex.Lock()
	err := p.queue.Add(&sqldb.Job{Request: request, Done: done}, p.now())
	p.dispatch()
	p.mutex.Unlock()

	if err != nil {
		p.requests.Finish(nil)
		p.logFailure(request, err)
		done(sqldb.Result{}, err)
	}
}

// dispatch hands the workers every job that may start. The caller holds the mutex.
func (p *Pool) dispatch() {
	now := p.now()
	for job := p.queue.Next(now); job != nil; job = p.queue.Next(now) {
		last := len(p.idle) - 1
		p.idle[last] <- job
		p.idle = p.idle[:last]
	}
}

// work is one worker. It runs the jobs in its inbox on its own connection, and starts the next ones itself, so
// that the queue moves without the loop's help.
func (p *Pool) work(inbox chan *sqldb.Job) {
	s := &session{pool: p}
	defer s.close()

	for job := range inbox {
		result, err := s.serve(job.Request, p.opened.Add(job.Deadline))
		err = p.explain(err)
		p.logFailure(job.Request, err)
		// The answer is posted before the next job can start, so that answers keep the order too.
		p.requests.Finish(func() { job.Done(result, err) })

		p.mutex.Lock()
		p.queue.Finish(job, err, p.now())
		p.idle = append(p.idle, inbox)
		p.dispatch()
		p.mutex.Unlock()
	}
}

// logFailure logs a write that failed. A refusal by the server is only a warning, since a script may
// well expect one, such as for a duplicate key.
func (p *Pool) logFailure(request sqldb.Request, err error) {
	if err == nil || !request.Writes() {
		return
	}
	level := zap.WarnLevel
	if isReason(err) {
		level = zap.ErrorLevel
	}
	logs.ForResource(p.host.Log, request.Resource).Log(level, request.Failure(err))
}
