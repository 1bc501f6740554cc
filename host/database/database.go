// Package database runs resources' SQL on MySQL or MariaDB, off the loop.
package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/go-sql-driver/mysql"
	"go.uber.org/zap"

	"github.com/readyroom/readyroom/host"
	rt "github.com/readyroom/readyroom/runtime"
)

// Why a request fails, apart from what the server says.
const (
	ErrUnavailable = rt.Reason("database_unavailable")
	ErrTimeout     = rt.Reason("database_timeout")
	ErrUnreachable = rt.Reason("database_unreachable")
	errConnecting  = rt.Reason("database_connecting")
	errBusy        = rt.Reason("database_busy")
)

const (
	maxWaiting = 8192
	// farewell is how long a server that is stopping waits for the requests that are left.
	farewell = 10 * time.Second
)

// Request is one statement, or several as a transaction.
type Request struct {
	Statements  []Statement
	Transaction bool
}

// Result is what a statement gave.
type Result struct {
	Rows []rt.Value
	// First is the first column of the first row.
	First              rt.Value
	Cut                bool // at database.maxRows
	InsertID, Affected int64
}

// Backend is the host's service that answers SQL. Its methods and callbacks are the loop's.
type Backend interface {
	// Run calls done once. A request runs to its end even if its resource stops, so that a last save is kept.
	Run(request Request, done func(Result, error))
	// State gives a Reason until the database has answered once, and nil from then on. Scripts choose
	// by it where to keep their data, so a later outage must show only as requests that fail.
	State() error
	// WhenReady calls ready once the database is reachable, unless forget is called first.
	WhenReady(ready func()) (forget func())
}

type job struct {
	Request
	deadline time.Time
	done     func(Result, error)
}

// Pool is the Backend of a real server.
type Pool struct {
	host     *host.Host
	log      *zap.Logger
	db       *sql.DB
	password string
	jobs     chan job
	doubt    chan struct{} // asks for the connection to be checked
	ctx      context.Context
	abort    context.CancelFunc
	workers  sync.WaitGroup
	watcher  sync.WaitGroup
	prepared preparedCache

	state   error // nil while the database is reachable
	reached bool  // at any time so far
	waiters []*func()
}

// CheckURL gives the error that Open would for a URL.
func CheckURL(address string) error {
	_, err := parseURL(address)
	return err
}

// parseURL never puts any of the URL in its error.
func parseURL(address string) (*mysql.Config, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "mysql" && u.Scheme != "mariadb" || u.Host == "" || len(u.Path) < 2 {
		return nil, errors.New("database.url: expected mysql://USER:PASSWORD@HOST:PORT/NAME, with special characters percent-encoded")
	}
	c := mysql.NewConfig()
	c.User, c.Net, c.Addr, c.DBName, c.Timeout = u.User.Username(), "tcp", u.Host, u.Path[1:], 5*time.Second
	c.Passwd, _ = u.User.Password()
	if u.Port() == "" {
		c.Addr = net.JoinHostPort(u.Hostname(), "3306")
	}
	for option, values := range u.Query() {
		switch {
		case option == "tls" && (values[0] == "true" || values[0] == "skip-verify"):
			c.TLSConfig = values[0]
		case option == "socket":
			c.Net, c.Addr = "unix", values[0]
		default:
			return nil, errors.New("database.url: the options are tls=true, tls=skip-verify and socket=PATH")
		}
	}
	// An UPDATE counts the rows that it matched, as scripts expect.
	c.ClientFoundRows = true
	return c, c.Apply(mysql.TinyInt1IsBool(true))
}

// Open starts connecting, and gives the host its Backend. Close must follow the host's own.
func Open(h *host.Host, address string) (*Pool, error) {
	settings, err := parseURL(address)
	if err != nil {
		return nil, err
	}
	p := &Pool{
		host: h, log: h.Log.Named("database"), password: settings.Passwd, state: errConnecting,
		jobs: make(chan job, maxWaiting), doubt: make(chan struct{}, 1),
	}
	settings.Logger, _ = zap.NewStdLogAt(p.log, zap.DebugLevel)
	connector, err := mysql.NewConnector(settings)
	if err != nil {
		return nil, err
	}
	p.db = sql.OpenDB(connector)
	p.db.SetMaxIdleConns(h.Config.Database.Connections)
	p.db.SetConnMaxIdleTime(5 * time.Minute)
	p.ctx, p.abort = context.WithCancel(context.Background())
	for range h.Config.Database.Connections {
		p.workers.Go(p.work)
	}
	p.watcher.Go(p.watch)
	host.Provide[Backend](h, p)
	return p, nil
}

// Run implements Backend.
func (p *Pool) Run(request Request, done func(Result, error)) {
	select {
	case p.jobs <- job{request, time.Now().Add(p.host.Config.Database.TimeoutSeconds.Duration()), done}:
	default:
		done(Result{}, errBusy)
	}
}

func (p *Pool) work() {
	for next := range p.jobs {
		ctx, cancel := context.WithDeadline(p.ctx, next.deadline)
		result, err := p.run(ctx, next.Request)
		err = p.explain(ctx, err)
		cancel()
		if !p.host.Post(func() { next.done(result, err) }) && err != nil {
			p.log.Error(fmt.Sprintf("a last %s failed while the server stopped: %s", next.Statements[0].Verb, err))
		}
	}
}

func (p *Pool) explain(ctx context.Context, err error) error {
	const accessDenied, noAccessToDatabase, noDatabase, shuttingDown, killed = 1045, 1044, 1049, 1053, 1927
	answer, fromServer := errors.AsType[*mysql.MySQLError](err)
	switch _, isReason := errors.AsType[rt.Reason](err); {
	case err == nil || isReason:
		return err
	case ctx.Err() != nil:
		err = ErrTimeout
	case !fromServer, answer.Number == accessDenied, answer.Number == noAccessToDatabase, answer.Number == noDatabase,
		answer.Number == shuttingDown, answer.Number == killed:
		p.log.Debug(p.scrubbed(err))
		err = ErrUnreachable
	default:
		return errors.New(p.scrubbed(err))
	}
	select {
	case p.doubt <- struct{}{}:
	default:
	}
	return err
}

func (p *Pool) scrubbed(err error) string {
	if p.password == "" {
		return err.Error()
	}
	return strings.ReplaceAll(err.Error(), p.password, "***")
}

// watch finds out whether the database is reachable: at first, after a failure, and until it is.
func (p *Pool) watch() {
	pauses := backoff.ExponentialBackOff{InitialInterval: 100 * time.Millisecond, Multiplier: 2, MaxInterval: 3 * time.Second}
	for {
		ctx, cancel := context.WithTimeout(p.ctx, 5*time.Second)
		err := p.db.PingContext(ctx)
		cancel()
		p.host.Post(func() { p.setState(err) })
		doubt, retry := p.doubt, (<-chan time.Time)(nil)
		if err != nil {
			doubt, retry = nil, time.After(pauses.NextBackOff())
		} else {
			pauses.Reset()
		}
		select {
		case <-doubt:
		case <-retry:
		case <-p.ctx.Done():
			return
		}
	}
}

func (p *Pool) setState(failure error) {
	switch {
	case failure != nil && !errors.Is(p.state, ErrUnreachable):
		p.state = ErrUnreachable
		p.log.Warn("cannot connect, and will keep trying: " + p.scrubbed(failure))
	case failure == nil && p.state != nil:
		p.state = nil
		p.reached = true
		p.log.Info("connected")
		for _, ready := range p.waiters {
			(*ready)()
		}
		p.waiters = nil
	}
}

// State implements Backend.
func (p *Pool) State() error {
	if p.reached {
		return nil
	}
	return p.state
}

// WhenReady implements Backend.
func (p *Pool) WhenReady(ready func()) (forget func()) {
	if p.state == nil {
		ready()
	} else {
		p.waiters = append(p.waiters, &ready)
	}
	return func() { ready = func() {} }
}

// Close lets the requests that are left finish.
func (p *Pool) Close() error {
	defer time.AfterFunc(farewell, p.abort).Stop()
	close(p.jobs)
	p.workers.Wait()
	p.abort()
	p.watcher.Wait()
	return p.db.Close()
}
