// Package sqldb describes the SQL that resources send, and the order in which it runs. It links no driver.
//
// [Parse] reads SQL into a [Template], which is bound to a script's values to make a [Statement]. A [Request] of
// one or more statements goes to the host's [Backend]. The package host/database has the real Backend, and the
// commands test and explore have a scripted one. Both let a [Queue] decide when each request starts.
package sqldb

import (
	"fmt"
	"slices"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// These are the reasons for which a request fails, apart from the errors of the server.
const (
	ErrUnavailable = rt.Reason("database_unavailable")
	ErrTimeout     = rt.Reason("database_timeout")
	ErrUnreachable = rt.Reason("database_unreachable")
	ErrConnecting  = rt.Reason("database_connecting")
	errBusy        = rt.Reason("database_busy")
	ErrResultSize  = rt.Reason("result_too_large")
	ErrPartlyKept  = rt.Reason("rollback_incomplete")
)

// Want is the part of a result that a caller will use.
type Want int

// These are the parts of a result.
const (
	AllRows Want = iota
	FirstRow
	Changes // Changes stands for InsertID and Affected.
)

// Request is one statement, or several as a transaction.
type Request struct {
	Statements  []Statement
	Transaction bool
	Want        Want
	// Resource is the sender's name. The order of requests belongs to it, and so outlasts a reload.
	Resource string
	// Site is the line of Lua that sent the request, for the log.
	Site rt.Site
}

// Writes reports whether the request may change something.
func (r Request) Writes() bool {
	return r.Transaction || !r.Statements[0].ReadOnly
}

// Isolated reports whether the request needs a connection that nothing else uses, before or after it.
func (r Request) Isolated() bool {
	return slices.ContainsFunc(r.Statements, func(s Statement) bool { return s.UsesSession })
}

// argumentBytes is the memory that an argument takes, apart from its text.
const argumentBytes = 16

// size returns about how many bytes the request holds.
func (r Request) size() (bytes int) {
	for _, s := range r.Statements {
		bytes += len(s.SQL) + argumentBytes*len(s.Args)
		for _, value := range s.Args {
			if text, isText := value.(string); isText {
				bytes += len(text)
			}
		}
	}
	return bytes
}

// Failure returns the log's line for a write that failed. It leaves out the values, which may be secret.
func (r Request) Failure(err error) string {
	what := r.Statements[0].Verb
	if r.Transaction {
		what = "transaction"
	}
	return fmt.Sprintf("%s: the %s failed: %s", r.Site, what, err)
}

// Result is what a statement has returned.
type Result struct {
	// Rows has a table for each row that was wanted.
	Rows []rt.Value
	// First is the first column of the first row.
	First rt.Value
	// InsertID is an integer, a string for an id that Lua's integers cannot hold, or nil for none.
	InsertID rt.Value
	// Affected counts the rows that the statement has matched or returned.
	Affected int64
}

// TooManyRows returns the failure of a result that has more rows than database.maxRows.
func TooManyRows(limit int) error {
	return fmt.Errorf("%w: it has more than %d rows (database.maxRows), so read it in parts", ErrResultSize, limit)
}

// Backend answers the SQL of a host's scripts. The loop calls its methods, and they call back on the loop.
type Backend interface {
	// Run calls done once, unless the loop ends first. Requests run in the order that a Queue sets, and to
	// their end even if their resource stops, so that a last save is kept. The Backend logs each write that
	// fails, since nobody may be left to hear of it.
	Run(request Request, done func(Result, error))
	// State returns a Reason until the database has answered once, and nil from then on. Scripts choose
	// by it where to keep their data, so a later outage must show only as requests that fail.
	State() error
	// WhenReady calls ready once the database is reachable, unless forget is called first.
	WhenReady(ready func()) (forget func())
}

// BackendOf returns a host's Backend, or nil if it has no database.
func BackendOf(h *engine.Host) Backend { return *engine.Shared[Backend](h) }

// SetBackend gives a host its Backend.
func SetBackend(h *engine.Host, backend Backend) { *engine.Shared[Backend](h) = backend }
