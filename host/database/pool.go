package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/go-sql-driver/mysql"
	"go.uber.org/zap"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/sqldb"
	rt "github.com/readyroom/readyroom/runtime"
)

// shutdownGrace is how long a server that is stopping waits for the requests that are left.
const shutdownGrace = 10 * time.Second

// The numbers of the server's errors and warnings that get special treatment.
const (
	codeTooManyConnections = 1040
	codeNoAccessToDatabase = 1044
	codeAccessDenied       = 1045
	codeNoDatabase         = 1049
	codeShuttingDown       = 1053
	codeSyntax             = 1064
	codeIncompleteRollback = 1196
	codeCannotPrepare      = 1295
	codeInterrupted        = 1317
	codeTooManyPrepared    = 1461
	codeConnectionKilled   = 1927
	codeStatementTimeout   = 1969
)

// codeOf gives the number of the server's error, or 0 for anything else.
func codeOf(err error) uint16 {
	if answer, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return answer.Number
	}
	return 0
}

// Pool is a host's connections to a database. Requests move from the queue to its workers without the loop's
// help, so that they go on while the loop is busy and after it has ended.
type Pool struct {
	host     *engine.Host
	settings config.Database
	log      *zap.Logger
	db       *sql.DB // It only dials. Each worker keeps its own connection.
	password string
	opened   time.Time

	mutex sync.Mutex // It guards queue and idle.
	queue *sqldb.Queue
	// idle has the inbox of each free worker. The last to finish is used first, since a light load runs
	// faster on one connection than on all in turn.
	idle []chan *sqldb.Job

	recheck    chan struct{} // It asks for the connection to be checked.
	ctx        context.Context
	abort      context.CancelFunc
	unfinished sync.WaitGroup // jobs
	goroutines sync.WaitGroup

	// The rest belongs to the loop.
	state   error // nil while the database is reachable
	reached bool  // at any time so far
	waiters []*func()
}

// backend is a Pool as the host's scripts use it. It keeps those methods out of the Pool's public ones.
type backend struct{ *Pool }

// Open gives a database to a host that has not started. It fails only for a wrong address: it connects in the
// background, and keeps trying while the server is away. Close the pool after the host.
func Open(public *host.Host, address string) (*Pool, error) {
	target, ignored, err := parseURL(address)
	if err != nil {
		return nil, err
	}
	h := engine.Behind(public)
	settings := h.Config.Database
	p := &Pool{
		host: h, settings: settings, log: h.Log.Named("database"), password: target.Passwd, opened: time.Now(),
		queue:   sqldb.NewQueue(settings),
		recheck: make(chan struct{}, 1), state: sqldb.ErrConnecting,
	}
	if len(ignored) > 0 {
		p.log.Warn("these options of database.url have no effect here: " + strings.Join(ignored, ", "))
	}
	target.Logger, _ = zap.NewStdLogAt(p.log, zap.DebugLevel)
	connector, err := mysql.NewConnector(target)
	if err != nil {
		return nil, fmt.Errorf("database.url: %w", err)
	}
	p.db = sql.OpenDB(connector)
	p.db.SetMaxIdleConns(0)
	p.ctx, p.abort = context.WithCancel(context.Background())
	for range settings.Connections {
		inbox := make(chan *sqldb.Job, 1)
		p.idle = append(p.idle, inbox)
		p.goroutines.Go(func() { p.work(inbox) })
	}
	p.goroutines.Go(p.watch)
	sqldb.SetBackend(h, backend{p})
	return p, nil
}

func (p *Pool) now() time.Duration { return time.Since(p.opened) }

// Run implements sqldb.Backend.
func (p backend) Run(request sqldb.Request, done func(sqldb.Result, error)) {
	p.unfinished.Add(1)
	p.mutex.Lock()
	err := p.queue.Add(&sqldb.Job{Request: request, Done: done}, p.now())
	p.dispatch()
	p.mutex.Unlock()
	if err != nil {
		p.unfinished.Done()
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

func (p *Pool) work(inbox chan *sqldb.Job) {
	s := &session{pool: p}
	defer s.close()
	for job := range inbox {
		result, err := s.serve(job.Request, p.opened.Add(job.Deadline))
		err = p.explain(err)
		p.logFailure(job.Request, err)
		// The answer is posted before the next job can start, so that answers keep the order too.
		p.host.Post(func() { job.Done(result, err) })
		p.mutex.Lock()
		p.queue.Finish(job, err, p.now())
		p.idle = append(p.idle, inbox)
		p.dispatch()
		p.mutex.Unlock()
		p.unfinished.Done()
	}
}

// logFailure logs a write that failed. A refusal by the server is only a warning, since a script may
// well expect one, such as a duplicate key.
func (p *Pool) logFailure(request sqldb.Request, err error) {
	if err == nil || !request.Writes() {
		return
	}
	level := zap.WarnLevel
	if _, isReason := errors.AsType[rt.Reason](err); isReason {
		level = zap.ErrorLevel
	}
	p.host.Log.Named(request.Resource).Log(level, request.Failure(err))
}

// explain gives the error that a script should see.
func (p *Pool) explain(err error) error {
	if isConnectionFailure(err) {
		p.log.Debug(p.scrubbed(err))
		err = sqldb.ErrUnreachable
	}
	if sqldb.IsOutage(err) {
		select {
		case p.recheck <- struct{}{}:
		default:
		}
	}
	if codeOf(err) != 0 {
		return errors.New(p.scrubbed(err))
	}
	return err
}

func isConnectionFailure(err error) bool {
	if _, isReason := errors.AsType[rt.Reason](err); err == nil || isReason {
		return false
	}
	switch codeOf(err) {
	case 0, codeTooManyConnections, codeAccessDenied, codeNoAccessToDatabase, codeNoDatabase,
		codeShuttingDown, codeConnectionKilled:
		return true
	}
	return false
}

func (p *Pool) scrubbed(err error) string {
	if p.password == "" {
		return err.Error()
	}
	return strings.ReplaceAll(err.Error(), p.password, "***")
}

// Close lets the requests that are left finish. Those that take too long fail as if they had timed out.
func (p *Pool) Close() error {
	defer time.AfterFunc(shutdownGrace, p.abort).Stop()
	p.unfinished.Wait()
	p.abort()
	for _, inbox := range p.idle {
		close(inbox)
	}
	p.goroutines.Wait()
	return p.db.Close()
}
