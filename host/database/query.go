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

// run carries out a request. The end of ctx hangs up, while that of allowed only keeps further statements
// from being sent.
func (s *session) run(ctx, allowed context.Context, request sqldb.Request) (result sqldb.Result, err error) {
	first := request.Statements[0]
	switch {
	case request.Transaction:
		err = s.atomically(ctx, allowed, bracketsFor(request), func() error {
			return s.execAll(ctx, allowed, request.Statements)
		})
	case first.Returning:
		// If the rows are too many to hand over, the script hears of a failure, so the write must not stay.
		err = s.atomically(ctx, allowed, plainBrackets(), func() (err error) {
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

func (s *session) runOne(ctx context.Context, statement sqldb.Statement, want sqldb.Want) (sqldb.Result, error) {
	if statement.Returning || statement.Returns && want != sqldb.Changes {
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

// runReturning runs a write that has RETURNING. The server's answer to one lacks the new id.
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

func (s *session) execAll(ctx, allowed context.Context, statements []sqldb.Statement) error {
	for _, statement := range statements {
		if allowed.Err() != nil {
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

// brackets are the statements around a transaction.
type brackets struct {
	begin            string
	commit, rollback []string
}

func plainBrackets() brackets {
	return brackets{begin: "START TRANSACTION", commit: []string{"COMMIT"}, rollback: []string{"ROLLBACK"}}
}

// bracketsFor gives an XA transaction if a procedure is called. A procedure could commit half of a plain
// one, while in XA the server refuses that.
func bracketsFor(request sqldb.Request) brackets {
	if !slices.ContainsFunc(request.Statements, func(s sqldb.Statement) bool { return s.Verb == "CALL" }) {
		return plainBrackets()
	}
	// The name must differ from those of the database's other clients.
	name := "'" + rand.Text() + "'"
	return brackets{
		begin:    "XA START " + name,
		commit:   []string{"XA END " + name, "XA COMMIT " + name + " ONE PHASE"},
		rollback: []string{"XA END " + name, "XA ROLLBACK " + name},
	}
}

// atomically commits what body does, or undoes it if body fails or is late.
func (s *session) atomically(ctx, allowed context.Context, around brackets, body func() error) error {
	err := s.send(ctx, around.begin)
	if err == nil {
		err = body()
	}
	if err == nil && allowed.Err() != nil {
		err = sqldb.ErrTimeout
	}
	if err == nil {
		err = s.send(ctx, around.commit...)
	}
	if err == nil {
		return nil
	}
	if s.send(ctx, around.rollback...) != nil {
		s.spoiled = true
	} else if s.warnsOf(ctx, codeIncompleteRollback) {
		const why = "%w: a table without transactions, such as a MyISAM one, kept its changes after: %s"
		return fmt.Errorf(why, sqldb.ErrPartlyKept, s.pool.scrubbed(err))
	}
	return err
}

// warnsOf reports whether the last statement gave a certain warning.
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
