package rig

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/database"
	"github.com/readyroom/readyroom/host/fetch"
	"github.com/readyroom/readyroom/host/loop"
	rt "github.com/readyroom/readyroom/runtime"
)

// usualDelay is that of an answer whose script gives none.
const usualDelay = 5 * time.Millisecond

// Answer is the script for the SQL or URLs that have some text in them.
type Answer struct {
	Text    string `lua:"-"`
	DelayMs *float64
	Error   string
	Once    bool

	Rows         []rt.Value
	InsertID     *int64 `lua:"insertId"`
	AffectedRows *int64

	Status  int
	Body    string
	Headers map[string]string
}

// Answers stand in for the database and the web. What has no script gets the
// answer of an empty database, or 200 with {}.
type Answers struct {
	// Delay is added to every answer, and in an Outage they all fail.
	Delay  time.Duration
	Outage bool
	// Guessed says that a made-up answer may have been one that the real thing would never give.
	Guessed bool
	// MakeUpRows, if set, is asked about each query that has no script. It gives nil to leave it an empty answer.
	MakeUpRows func(database.Statement) []rt.Value

	Queries  []database.Statement
	Requests []fetch.Request

	rig      *Rig
	sql, web []Answer
	wrote    bool
	turnedOn bool
}

// TurnOn gives the host a database and HTTP, even if its settings do not.
func (a *Answers) TurnOn() {
	if a.turnedOn = true; a.rig.Host != nil {
		a.provideAnswers()
	}
}

func (a *Answers) provideAnswers() {
	if h := a.rig.Host; a.turnedOn || h.Config.Database.URL != "" {
		host.Provide[database.Backend](h, scriptedDatabase{a})
	}
	if h := a.rig.Host; a.turnedOn || len(h.Config.HTTP.AllowedHosts) > 0 {
		host.Provide[fetch.Backend](h, scriptedWeb{a})
	}
}

// ScriptSQL adds an answer, which beats earlier ones.
func (a *Answers) ScriptSQL(answer Answer) {
	a.sql = append(a.sql, answer)
	a.TurnOn()
}

// ScriptHTTP is the same for requests.
func (a *Answers) ScriptHTTP(answer Answer) {
	a.web = append(a.web, answer)
	a.TurnOn()
}

func pick(script *[]Answer, asked string) (Answer, bool) {
	for n, answer := range slices.Backward(*script) {
		if strings.Contains(strings.ToLower(asked), strings.ToLower(answer.Text)) {
			if answer.Once {
				*script = slices.Delete(*script, n, n+1)
			}
			return answer, true
		}
	}
	return Answer{}, false
}

// after calls done when an answer is due, with its error or that of an outage.
func (a *Answers) after(answer Answer, outage error, done func(error)) {
	delay, err := usualDelay, error(nil)
	if answer.DelayMs != nil {
		delay = time.Duration(*answer.DelayMs * float64(time.Millisecond))
	}
	if a.Outage {
		err = outage
	} else if answer.Error != "" {
		err = errors.New(answer.Error)
	}
	l := a.rig.Loop
	l.Set(&loop.Timer{Fire: func() { done(err) }}, l.Now()+max(delay+a.Delay, time.Microsecond))
}

type scriptedDatabase struct{ *Answers }

func (scriptedDatabase) State() error { return nil }

func (scriptedDatabase) WhenReady(ready func()) func() {
	ready()
	return func() {}
}

// computed finds SQL that gives a row even when the tables are empty.
var computed = regexp.MustCompile(`(?is)^\s*SELECT\s+(?:(?:COUNT|EXISTS|COALESCE|IFNULL)\s*\(.*?\)|\d+\s*$)(?:\s+AS\s+(\w+))?`)

// answerTo gives a statement's script, or else made-up rows, or else what an empty database would give.
func (d scriptedDatabase) answerTo(s database.Statement) Answer {
	if answer, scripted := pick(&d.sql, s.SQL); scripted {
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

func (d scriptedDatabase) Run(request database.Request, done func(database.Result, error)) {
	var answer Answer
	for _, s := range request.Statements {
		d.Queries = keepNewest(d.Queries, s)
		if next := d.answerTo(s); answer.Error == "" {
			answer = next
		}
		d.wrote = d.wrote || !s.Returns
	}
	result := database.Result{Rows: rt.Clone(answer.Rows), InsertID: *cmp.Or(answer.InsertID, new(int64(1))), Affected: *cmp.Or(answer.AffectedRows, new(int64(1)))}
	if len(result.Rows) > 0 {
		if row, isTable := rt.AsTable(result.Rows[0]); isTable {
			for _, v := range row.All() {
				result.First = cmp.Or(result.First, v)
			}
		}
	}
	d.after(answer, database.ErrUnreachable, func(err error) { done(result, err) })
}

type scriptedWeb struct{ *Answers }

func (w scriptedWeb) Check(url string) error {
	allowed := w.rig.Config.HTTP.AllowedHosts
	if len(allowed) == 0 {
		allowed = []string{"*"}
	}
	_, err := fetch.Allow(allowed, url)
	return err
}

func (w scriptedWeb) Do(request fetch.Request, done func(fetch.Response, error)) {
	w.Requests = keepNewest(w.Requests, request)
	answer, scripted := pick(&w.web, request.URL)
	if !scripted {
		answer.Body, w.Guessed = "{}", w.Guessed || !w.Outage
	}
	w.after(answer, fetch.ErrFailed, func(err error) {
		done(fetch.Response{Status: cmp.Or(answer.Status, 200), Body: answer.Body, Headers: answer.Headers}, err)
	})
}
