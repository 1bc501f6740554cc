package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/readyroom/readyroom/internal/sqldb"
)

const (
	// maxPrepared is how many statements stay prepared on all connections together. The server has one
	// limit for all of its clients, 16,382 by default.
	maxPrepared = 1024
	// maxIdle is how long an unused connection is trusted. Routers forget idle ones without telling either end.
	maxIdle = 5 * time.Minute
	// killGrace is how long the server gets to end a request that is past its deadline.
	killGrace = 3 * time.Second
	killPause = 100 * time.Millisecond
)

// session is one worker's connection, which it opens when it needs one.
type session struct {
	pool     *Pool
	conn     *sql.Conn // nil while closed
	id       uint64    // the server's number for it
	prepared *simplelru.LRU[string, *sql.Stmt]
	lastUsed time.Time
	// mayEscape says that values may be escaped into the SQL, since nothing can have changed the character set.
	mayEscape bool
	// spoiled says that a rollback failed, which leaves it to the end of the connection.
	spoiled bool
	// interrupt ends the running request as its deadline would.
	interrupt func()
}

func (s *session) open(ctx context.Context) (err error) {
	settings := s.pool.settings
	s.prepared, err = simplelru.NewLRU(maxPrepared/settings.Connections, func(_ string, statement *sql.Stmt) {
		_ = statement.Close() // It fails only with its connection, which the next use shows.
	})
	if err != nil {
		return err
	}
	s.conn, err = s.pool.db.Conn(ctx)
	if err != nil {
		return err
	}
	// A server may be set up without autocommit, and would then keep no write. The time limit, which only
	// MariaDB has, ends a statement even if this process is gone or cannot get through to kill it.
	const setUp = "SET autocommit = 1, completion_type = 0 /*M! , max_statement_time = %.3f */"
	limit := settings.TimeoutSeconds.Duration() + killGrace/2
	_, err = s.conn.ExecContext(ctx, fmt.Sprintf(setUp, limit.Seconds()))
	if err != nil {
		return err
	}
	return s.conn.QueryRowContext(ctx, "SELECT CONNECTION_ID()").Scan(&s.id)
}

// close ends the connection, and with it all that the server keeps for it.
func (s *session) close() {
	if s.conn != nil {
		_ = s.conn.Close() // It may be broken already.
		s.conn = nil
		s.spoiled = false
	}
}

// isAlive finds, without a round trip, a connection that the server has closed.
func (s *session) isAlive(ctx context.Context) bool {
	if s.conn == nil || time.Since(s.lastUsed) > maxIdle {
		return false
	}
	return s.conn.Raw(func(conn any) error { return conn.(driver.SessionResetter).ResetSession(ctx) }) == nil
}

// serve runs a request. Unless the server is out of reach, the request has ended there when serve returns.
func (s *session) serve(request sqldb.Request, deadline time.Time) (sqldb.Result, error) {
	allowed, release := context.WithDeadline(s.pool.ctx, deadline)
	defer release()
	if allowed.Err() != nil {
		return sqldb.Result{}, sqldb.ErrTimeout
	}
	isolated := request.Isolated()
	if isolated || !s.isAlive(allowed) {
		s.close()
		if err := s.open(allowed); err != nil {
			s.close()
			if allowed.Err() != nil {
				err = sqldb.ErrTimeout
			}
			return sqldb.Result{}, err
		}
	}
	s.mayEscape = !isolated || !request.Transaction
	s.interrupt = release

	// Hanging up would leave the statement running, to commit later. So at the deadline it is killed, and
	// its own answer then tells whether it took effect.
	ctx, hangUp := context.WithCancel(context.Background())
	defer hangUp()
	killed := make(chan struct{})
	cancelKill := context.AfterFunc(allowed, func() {
		defer close(killed)
		s.kill(ctx)
		hangUp()
	})
	result, err := s.run(ctx, allowed, request)
	if isolated {
		// The server frees a closed connection's locks in its own time, which may be after the next request.
		_, _ = s.conn.ExecContext(ctx, "DO RELEASE_ALL_LOCKS()") // Older servers lack the function.
	}
	expired := !cancelKill()
	if expired {
		hangUp()
		<-killed
	}
	if isolated || expired || s.spoiled || isConnectionFailure(err) {
		s.close()
	}
	s.lastUsed = time.Now()

	// A read that is killed may give a wrong value in place of an error, as SLEEP does.
	cutOff := expired && (!request.Writes() || isConnectionFailure(err) || codeOf(err) == codeInterrupted)
	if cutOff && !errors.Is(err, sqldb.ErrResultSize) || codeOf(err) == codeStatementTimeout {
		return sqldb.Result{}, sqldb.ErrTimeout
	}
	return result, err
}

// kill interrupts the session's statement from another connection, until ctx ends or the grace is over.
// It keeps on because the server forgets a kill that comes between two statements.
func (s *session) kill(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, killGrace)
	defer cancel()
	for ctx.Err() == nil {
		if _, err := s.pool.db.ExecContext(ctx, fmt.Sprint("KILL QUERY ", s.id)); err != nil && ctx.Err() == nil {
			s.pool.log.Debug("cannot end a query that timed out: " + s.pool.scrubbed(err))
		}
		select {
		case <-ctx.Done():
		case <-time.After(killPause):
		}
	}
}

// prepare gives a prepared statement, or nil for one that goes as text. The driver then escapes its values.
func (s *session) prepare(ctx context.Context, statement sqldb.Statement) (*sql.Stmt, error) {
	if len(statement.Args) == 0 {
		return nil, nil
	}
	if kept, ok := s.prepared.Get(statement.SQL); ok {
		return kept, nil
	}
	made, err := s.conn.PrepareContext(ctx, statement.SQL)
	if err == nil {
		s.prepared.Add(statement.SQL, made)
		return made, nil
	}
	// The server takes no placeholder in places such as SHOW TABLES LIKE ?, and calls that bad syntax.
	code := codeOf(err)
	takesNone := code == codeCannotPrepare || code == codeSyntax && !statement.IsDataStatement()
	if s.mayEscape && (takesNone || code == codeTooManyPrepared) {
		return nil, nil
	}
	return nil, err
}

func (s *session) exec(ctx context.Context, statement sqldb.Statement) (sql.Result, error) {
	prepared, err := s.prepare(ctx, statement)
	switch {
	case err != nil:
		return nil, err
	case prepared != nil:
		return prepared.ExecContext(ctx, statement.Args...)
	}
	return s.conn.ExecContext(ctx, statement.SQL, statement.Args...)
}

func (s *session) query(ctx context.Context, statement sqldb.Statement) (*sql.Rows, error) {
	prepared, err := s.prepare(ctx, statement)
	switch {
	case err != nil:
		return nil, err
	case prepared != nil:
		return prepared.QueryContext(ctx, statement.Args...)
	}
	return s.conn.QueryContext(ctx, statement.SQL, statement.Args...)
}
