package rig

import (
	"cmp"
	"regexp"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/logs"
	"github.com/readyroom/readyroom/internal/sim"
	"github.com/readyroom/readyroom/internal/sqldb"
	rt "github.com/readyroom/readyroom/runtime"
)

func newScriptedDatabase(a *Answers, h *engine.Host) *scriptedDatabase {
	return &scriptedDatabase{
		Answers: a,
		host:    h,
		queue:   sqldb.NewQueue(h.Config.Database),
		chosen:  map[*sqldb.Job]Answer{},
	}
}

// scriptedDatabase is a sqldb.Backend that answers from the script. It is always ready, and it keeps the order
// and the limits of a real database.
type scriptedDatabase struct {
	*Answers
	host  *engine.Host
	queue *sqldb.Queue
	// chosen has the answer of each job that waits. It is chosen when the job is sent.
	chosen map[*sqldb.Job]Answer
}

func (*scriptedDatabase) State() error { return nil }

func (*scriptedDatabase) WhenReady(ready func()) func() {
	ready()
	return func() {}
}

// computed matches SQL that returns a row even when the tables are empty. Its group is the column's alias.
var computed = regexp.MustCompile(`(?is)^\s*SELECT\s+` +
	`(?:(?:COUNT|EXISTS|COALESCE|IFNULL)\s*\(.*?\)|\d+\s*$)` +
	`(?:\s+AS\s+(\w+))?`)

// answerTo returns a statement's script, or else made-up rows, or else what an empty database would give.
func (d *scriptedDatabase) answerTo(s sqldb.Statement) Answer {
	if answer, scripted := pick(&d.sql, partOf(s.SQL)); scripted {
		return answer
	}
	if d.MakeUpRows != nil {
		if rows := d.MakeUpRows(s); rows != nil {
			return Answer{Rows: rows}
		}
	}
	// A real database might have given back what was written.
	d.Guessed = d.Guessed || s.Verb == "SELECT" && d.wrote
	if found := computed.FindStringSubmatch(s.SQL); found != nil {
		return Answer{Rows: []rt.Value{rt.ToValue(map[string]int{cmp.Or(found[1], "count"): 0})}}
	}
	return Answer{}
}

func (d *scriptedDatabase) Run(request sqldb.Request, done func(sqldb.Result, error)) {
	job := &sqldb.Job{Request: request, Done: done}
	if err := d.queue.Add(job, d.host.Loop.Now()); err != nil {
		d.report(job, sqldb.Result{}, err)
		return
	}

	// A transaction gets the first answer that is an error, or else the answer to its last statement.
	var answer Answer
	for _, s := range request.Statements {
		d.Queries = sim.KeepNewest(d.Queries, s)
		next := d.answerTo(s)
		if answer.Error == "" {
			answer = next
		}
		d.wrote = d.wrote || !s.Returns
	}
	d.chosen[job] = answer
	d.dispatch()
}

// dispatch starts every job whose turn has come.
func (d *scriptedDatabase) dispatch() {
	now := d.host.Loop.Now()
	for job := d.queue.Next(now); job != nil; job = d.queue.Next(now) {
		answer := d.chosen[job]
		delete(d.chosen, job)
		delay, err := d.outcome(answer, sqldb.ErrUnreachable)
		maxRows := d.host.Config.Database.MaxRows
		if now+delay > job.Deadline {
			delay = job.Deadline - now
			err = sqldb.ErrTimeout
		} else if err == nil && job.Want == sqldb.AllRows && len(answer.Rows) > maxRows {
			err = sqldb.TooManyRows(maxRows)
		}
		d.after(delay, func() {
			d.report(job, resultOf(answer), err)
			d.queue.Finish(job, err, d.host.Loop.Now())
			d.dispatch()
		})
	}
}

// report hands over an answer. A failed write is only a warning, since an error in the log would fail the
// very test that asked for it.
func (d *scriptedDatabase) report(job *sqldb.Job, result sqldb.Result, err error) {
	if err != nil && job.Writes() {
		logs.ForResource(d.host.Log, job.Resource).Warn(job.Failure(err))
	}
	job.Done(result, err)
}

// resultOf returns a scripted answer as the result of a query, with its own copy of the rows.
func resultOf(answer Answer) sqldb.Result {
	result := sqldb.Result{
		Rows:     rt.Clone(answer.Rows),
		InsertID: rt.Int(*cmp.Or(answer.InsertID, new(int64(1)))),
		Affected: *cmp.Or(answer.AffectedRows, new(int64(1))),
	}
	if len(result.Rows) > 0 {
		if row, isTable := rt.AsTable(result.Rows[0]); isTable {
			for _, v := range row.All() {
				result.First = rt.FirstOf(result.First, v)
			}
		}
	}
	return result
}
