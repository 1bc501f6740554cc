package database

import (
	"errors"
	"strings"

	"github.com/go-sql-driver/mysql"

	"github.com/readyroom/readyroom/internal/sqldb"
	rt "github.com/readyroom/readyroom/runtime"
)

// These are the numbers of the server's errors and warnings that get special treatment.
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

// codeOf returns the number of the server's error, or 0 for anything else.
func codeOf(err error) uint16 {
	if answer, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return answer.Number
	}
	return 0
}

// explain returns the error that a script should see. After an outage it also has the connection checked.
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

// isReason reports whether an error is the host's own, and so comes from neither the server nor the driver.
func isReason(err error) bool {
	_, found := errors.AsType[rt.Reason](err)
	return found
}

// isConnectionFailure reports whether an error means that the connection is lost, or cannot be made.
func isConnectionFailure(err error) bool {
	if err == nil || isReason(err) {
		return false
	}
	switch codeOf(err) {
	case 0, codeTooManyConnections, codeAccessDenied, codeNoAccessToDatabase, codeNoDatabase,
		codeShuttingDown, codeConnectionKilled:
		return true
	}
	return false
}

// scrubbed returns the text of an error without the password.
func (p *Pool) scrubbed(err error) string {
	if p.password == "" {
		return err.Error()
	}
	return strings.ReplaceAll(err.Error(), p.password, "***")
}
