// Package sqldb runs resources' SQL on MySQL or MariaDB, off the loop.
package sqldb

import (
	"fmt"
	"slices"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// Why a request fails, apart from what the server says.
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

// The parts of a result.
const (
	AllRows Want = iota
	FirstRow
	Changes // InsertID and Affected
)

// Request is one statement, or several as a transaction.
type Request struct {
	Statements  []Statement
	Transaction bool
	Want        Want
	// Resource is the sender's name. The order of requests belongs to it, and so outlasts a reload.
	Resource string
	// Site is the call that sent it, for the log.
	Site rt.Site
}

// Writes reports that the request may change something.
func (r Request) Writes() bool {
	return r.Transaction || !r.Statements[0].ReadOnly
}

// Isolated reports that the request needs a connection that nothing else uses, before or after it.
func (r Request) Isolated() bool {
	return slices.ContainsFunc(r.Statements, func(s Statement) bool { return s.UsesSession })
}

// size gives about how many bytes the request holds.
func (r Request) size() (bytes int) {
	for _, s := range r.Statements {
		bytes += len(s.SQL) + 16*len(s.Args)
		for _, value := range s.Args {
			if text, isText := value.(string); isText {
				bytes += len(text)
			}
		}
	}
	return bytes
}

// Failure gives the log's line for a write that failed. It leaves out the values, which may be secret.
func (r Request) Failure(err error) string {
	what := r.Statements[0].Verb
	if r.Transaction {
		what = "transaction"
	}
	return fmt.Sprintf("%s: the %s failed: %s", r.Site, what, err)
}

// Result is what a statement gave.
type Result struct {
	Rows []rt.Value
	// First is the first column of the first row.
	First rt.Value
	// InsertID is an integer, a string for an id that Lua's integers cannot hold, or nil for none.
	InsertID rt.Value
	Affected int64
}

// TooManyRows gives the failure of a result that has more rows than database.maxRows.
func TooManyRows(limit int) error {
	return fmt.Errorf("%w: it has more than %d rows (database.maxRows), so read it in parts", ErrResultSize, limit)
}

// Backend is the host's service that answers SQL. Its methods and callbacks are the loop's.
type Backend interface {
	// Run calls done once, unless the loop ends first. Requests run in the order that a Queue gives, and to
	// their end even if their resource stops, so that a last save is kept. The Backend logs each write that
	// fails, since nobody may be left to hear of it.
	Run(request Request, done func(Result, error))
	// State gives a Reason until the database has answered once, and nil from then on. Scripts choose
	// by it where to keep their data, so a later outage must show only as requests that fail.
	State() error
	// WhenReady calls ready once the database is reachable, unless forget is called first.
	WhenReady(ready func()) (forget func())
}

// BackendOf returns a host's Backend, or nil if it has no database.
func BackendOf(h *engine.Host) Backend { return *engine.Shared[Backend](h) }

// SetBackend gives a host its Backend.
func SetBackend(h *engine.Host, backend Backend) { *engine.Shared[Backend](h) = backend }
