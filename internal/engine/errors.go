package engine

import (
	"fmt"
	"strings"
	"time"

	"github.com/readyroom/readyroom/internal/logs"
	rt "github.com/readyroom/readyroom/runtime"
)

// An error is logged errorsBeforeFolding times within foldingPeriod, and beyond that only counted.
const (
	errorsBeforeFolding = 20
	foldingPeriod       = time.Second
)

// errorFilter folds a flood of one error into a count.
type errorFilter struct {
	// message is the latest error, and count is how often it has come in a row.
	message string
	count   int
	// flush logs the count and starts afresh.
	flush Timer
}

// report records a task's uncaught error, and logs it with a file and line.
func (i *Instance) report(task *Task, err *rt.Error) {
	message := err.Error()
	namesFile := strings.Contains(message, i.Name()+"/") || strings.Contains(message, err.Site.File)
	if !namesFile {
		message = fmt.Sprintf("%s: %s", err.Site, message)
	}

	i.Resource.Errors++
	i.Resource.LastError = message
	i.Host.Hooks.Failed.Notify(Failure{Task: task, Err: err, Message: message})
	if i.phase == loading {
		return // The failure of the load is logged instead.
	}

	if message != i.errors.message {
		i.flushErrors()
		i.errors.message = message
		i.SetTimer(&i.errors.flush, foldingPeriod, i.flushErrors)
	}
	i.errors.count++
	if i.errors.count <= errorsBeforeFolding {
		logs.Failure(i.Log, fmt.Sprintf("error in %s: %s", task, message), err.Traceback)
	}
}

// flushErrors logs how many repeats of the latest error were left out, and forgets that error.
func (i *Instance) flushErrors() {
	if more := i.errors.count - errorsBeforeFolding; more > 0 {
		i.Log.Error(fmt.Sprintf("%d more times: %s", more, i.errors.message))
	}
	i.errors.message = ""
	i.errors.count = 0
}
