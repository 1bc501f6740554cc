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
	// killPause is the time between two attempts to end such a request.
	killPause = 100 * time.Millisecond
)

// session is one worker's connection, which it opens when it needs one.
type session struct {
	pool     *Pool
	conn     *sql.Conn // It is nil while the session is closed.
	id       uint64    // It is the server's number for the connection.
	prepared *simplelru.LRU[string, *sql.Stmt]
	lastUsed time.Time
	// mayEscape says that values may be escaped into the SQL, since nothing can have changed the character set.
	mayEscape bool
	// rollbackFailed says that the connection must be closed, which undoes its open transaction.
	rollbackFailed bool
	// interrupt ends the running request as its deadline would.
	interrupt func()
}

// open connects, and sets the connection up. After an error the session must be closed.
func (s *session) open(ctx context.Context) (err error) {
	settings := s.pool.settings
	s.prepared, err = simplelru.NewLRU(maxPrepared/settings.Connections, closePrepared)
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

// closePrepared frees a statement that has dropped out of a session's cache.
func closePrepared(_ string, statement *sql.Stmt) {
	_ = statement.Close() // It fails only with its connection, which the next use shows.
}

// close ends the connection, and with it all that the server keeps for it.
func (s *session) close() {
	if s.conn != nil {
		_ = s.conn.Close() // It may be broken already.
		s.conn = nil
		s.rollbackFailed = false
	}
}

// isAlive reports whether the connection can be used. It notices, without a round trip, if the server has closed it.
func (s *session) isAlive(ctx context.Context) bool {
	if s.conn == nil || time.Since(s.lastUsed) > maxIdle {
		return false
	}
	return s.conn.Raw(func(conn any) error { return conn.(driver.SessionResetter).ResetSession(ctx) }) == nil
}

// connect makes sure that the session has a working connection. With fresh, it is one that nothing has used.
func (s *session) connect(ctx context.Context, fresh bool) error {
	if !fresh && s.isAlive(ctx) {
		return nil
	}
	s.close()
	err := s.open(ctx)
	if err == nil {
		return nil
	}

	s.close()
	if ctx.Err() != nil {
		return sqldb.ErrTimeout
	}
	return err
}

// serve runs a request. Unless the server is out of reach, the request has ended there when serve returns.
func (s *session) serve(request sqldb.Request, deadline time.Time) (sqldb.Result, error) {
	inTime, release := context.WithDeadline(s.pool.requests.Context(), deadline)
	defer release()
	if inTime.Err() != nil {
		return sqldb.Result{}, sqldb.ErrTimeout
	}
	isolated := request.Isolated()
	if err := s.connect(inTime, isolated); err != nil {
		return sqldb.Result{}, err
	}
	s.mayEscape = !isolated || !request.Transaction
	s.interrupt = release

	// Hanging up would leave the statement running, to commit later. So at the deadline it is killed, and
	// its own answer then tells whether it took effect.
	ctx, hangUp := context.WithCancel(context.Background())
	defer hangUp()
	killed := make(chan struct{})
	cancelKill := context.AfterFunc(inTime, func() {
		defer close(killed)
		s.kill(ctx)
		hangUp()
	})

	result, err := s.run(ctx, inTime, request)
	if isolated {
		// The server frees a closed connection's locks in its own time, which may be after the next request.
		_, _ = s.conn.ExecContext(ctx, "DO RELEASE_ALL_LOCKS()") // Older servers lack the function.
	}

	expired := !cancelKill()
	if expired {
		hangUp()
		<-killed
	}
	if isolated || expired || s.rollbackFailed || isConnectionFailure(err) {
		s.close()
	}
	s.lastUsed = time.Now()

	if codeOf(err) == codeStatementTimeout || expired && wasCutOff(request, err) {
		return sqldb.Result{}, sqldb.ErrTimeout
	}
	return result, err
}

// wasCutOff reports whether a request that was killed has timed out, given the error that it ended with.
func wasCutOff(request sqldb.Request, err error) bool {
	switch {
	case errors.Is(err, sqldb.ErrResultSize):
		return false // It was killed for its size, and not for its time.
	case !request.Writes():
		return true // A read that is killed may return a wrong value in place of an error, as SLEEP does.
	}
	return isConnectionFailure(err) || codeOf(err) == codeInterrupted
}

// kill interrupts the session's statement from another connection, until ctx ends or the grace is over.
// It tries again and again, because the server forgets a kill that comes between two statements.
func (s *session) kill(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, killGrace)
	defer cancel()
	for ctx.Err() == nil {
		_, err := s.pool.db.ExecContext(ctx, fmt.Sprint("KILL QUERY ", s.id))
		if err != nil && ctx.Err() == nil {
			s.pool.log.Debug("cannot end a query that timed out: " + s.pool.scrubbed(err))
		}
		select {
		case <-ctx.Done():
		case <-time.After(killPause):
		}
	}
}

// prepare returns a prepared statement. It returns nil if the SQL must be sent as text, with its values escaped
// by the driver.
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
	takesNoPlaceholder := code == codeCannotPrepare || code == codeSyntax && !statement.IsDataStatement()
	if s.mayEscape && (takesNoPlaceholder || code == codeTooManyPrepared) {
		return nil, nil
	}
	return nil, err
}

// exec runs a statement without reading rows.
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

// query runs a statement, and returns its rows.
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
