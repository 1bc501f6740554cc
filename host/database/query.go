package database

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	"github.com/readyroom/readyroom/internal/sqldb"
	rt "github.com/readyroom/readyroom/runtime"
)

// run carries out a request. When ctx ends, the connection is cut. When inTime ends, the running statement goes
// on, but no further statement is sent.
func (s *session) run(ctx, inTime context.Context, request sqldb.Request) (result sqldb.Result, err error) {
	first := request.Statements[0]
	switch {
	case request.Transaction:
		err = s.atomically(ctx, inTime, transactionFor(request), func() error {
			return s.execAll(ctx, inTime, request.Statements)
		})
	case first.Returning:
		// If the rows are too many to hand over, the script hears of a failure, so the write must not stay.
		err = s.atomically(ctx, inTime, plainTransaction(), func() (err error) {
			result, err = s.runReturning(ctx, first, request.Want)
			return err
		})
	default:
		result, err = s.runOne(ctx, first, request.Want)
		if err == nil && first.UsesSession && !first.ReadOnly {
			// A procedure may have left a transaction open, which closing the connection would undo.
			err = s.send(ctx, "COMMIT")
		}
	}
	return result, err
}

// runOne runs a single statement, and reads as much of its result as the caller wants.
func (s *session) runOne(ctx context.Context, statement sqldb.Statement, want sqldb.Want) (sqldb.Result, error) {
	readsRows := statement.Returning || statement.Returns && want != sqldb.Changes
	if readsRows {
		rows, err := s.query(ctx, statement)
		if err != nil {
			return sqldb.Result{}, err
		}
		result, err := collect(rows, want, s.pool.settings.MaxRows)
		if errors.Is(err, sqldb.ErrResultSize) && statement.ReadOnly {
			s.interrupt() // Closing would otherwise read all the rows that are left.
		}
		return result, cmp.Or(err, rows.Close())
	}

	done, err := s.exec(ctx, statement)
	if err != nil {
		return sqldb.Result{}, err
	}
	return changes(statement, done), nil
}

// runReturning runs a write that has RETURNING. The server's answer to such a write lacks the new id, so that is
// asked for afterwards.
func (s *session) runReturning(ctx context.Context, statement sqldb.Statement, want sqldb.Want) (sqldb.Result, error) {
	if want != sqldb.Changes || statement.Verb == "DELETE" {
		return s.runOne(ctx, statement, want)
	}
	if err := s.send(ctx, "DO LAST_INSERT_ID(0)"); err != nil {
		return sqldb.Result{}, err
	}
	result, err := s.runOne(ctx, statement, want)
	if err != nil {
		return sqldb.Result{}, err
	}

	var generated string
	err = s.conn.QueryRowContext(ctx, "SELECT LAST_INSERT_ID()").Scan(&generated)
	result.InsertID = exactNumber(generated)
	if rt.RawEqual(result.InsertID, rt.Int(0)) {
		result.InsertID = returnedID(result)
	}
	return result, err
}

// execAll runs the statements of a transaction, up to the first that fails or is late.
func (s *session) execAll(ctx, inTime context.Context, statements []sqldb.Statement) error {
	for _, statement := range statements {
		if inTime.Err() != nil {
			return sqldb.ErrTimeout
		}
		if _, err := s.exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// send runs the host's own statements, up to the first that fails.
func (s *session) send(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if _, err := s.conn.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// transactionSQL has the statements that begin and end a transaction.
type transactionSQL struct {
	begin            string
	commit, rollback []string
}

func plainTransaction() transactionSQL {
	return transactionSQL{begin: "START TRANSACTION", commit: []string{"COMMIT"}, rollback: []string{"ROLLBACK"}}
}

// transactionFor returns an XA transaction if a procedure is called. A procedure could commit half of a plain
// one, while in XA the server refuses that.
func transactionFor(request sqldb.Request) transactionSQL {
	isCall := func(s sqldb.Statement) bool { return s.Verb == "CALL" }
	if !slices.ContainsFunc(request.Statements, isCall) {
		return plainTransaction()
	}
	// The name must differ from those of the database's other clients.
	name := "'" + rand.Text() + "'"
	return transactionSQL{
		begin:    "XA START " + name,
		commit:   []string{"XA END " + name, "XA COMMIT " + name + " ONE PHASE"},
		rollback: []string{"XA END " + name, "XA ROLLBACK " + name},
	}
}

// atomically commits what body does, or undoes it if body fails or is late.
func (s *session) atomically(ctx, inTime context.Context, wrapper transactionSQL, body func() error) error {
	err := s.send(ctx, wrapper.begin)
	if err == nil {
		err = body()
	}
	if err == nil && inTime.Err() != nil {
		err = sqldb.ErrTimeout
	}
	if err == nil {
		err = s.send(ctx, wrapper.commit...)
	}
	if err == nil {
		return nil
	}

	if s.send(ctx, wrapper.rollback...) != nil {
		s.rollbackFailed = true
	} else if s.warnsOf(ctx, codeIncompleteRollback) {
		const why = "%w: a table without transactions, such as a MyISAM one, kept its changes after: %s"
		return fmt.Errorf(why, sqldb.ErrPartlyKept, s.pool.scrubbed(err))
	}
	return err
}

// warnsOf reports whether the last statement raised the warning that has a code.
func (s *session) warnsOf(ctx context.Context, code int) bool {
	rows, err := s.conn.QueryContext(ctx, "SHOW WARNINGS")
	if err != nil {
		return false
	}
	defer rows.Close()
	for rows.Next() {
		var level, message string
		var found int
		if rows.Scan(&level, &found, &message) == nil && found == code {
			return true
		}
	}
	return false
}
