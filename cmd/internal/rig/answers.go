package rig

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/readyroom/readyroom/internal/eventloop"
	"github.com/readyroom/readyroom/internal/sim"
	"github.com/readyroom/readyroom/internal/sqldb"
	"github.com/readyroom/readyroom/internal/web"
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
	MakeUpRows func(sqldb.Statement) []rt.Value

	Queries  []sqldb.Statement
	Requests []web.Request

	rig      *Rig
	sql, web []Answer
	wrote    bool
	turnedOn bool
	database *scriptedDatabase
}

// TurnOn gives the host a database and HTTP, even if its settings do not.
func (a *Answers) TurnOn() {
	a.turnedOn = true
	if a.rig.Host != nil {
		a.provideAnswers()
	}
}

func (a *Answers) provideAnswers() {
	if h := a.rig.Host; a.turnedOn || h.Config.Database.URL != "" {
		if a.database == nil || a.database.host != h {
			a.database = newScriptedDatabase(a, h)
		}
		sqldb.SetBackend(h, a.database)
	}
	if h := a.rig.Host; a.turnedOn || len(h.Config.HTTP.AllowedHosts) > 0 {
		web.SetBackend(h, scriptedWeb{a})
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

// outcome gives how long an answer takes, and its error or that of an outage.
func (a *Answers) outcome(answer Answer, outage error) (delay time.Duration, err error) {
	delay = usualDelay
	if answer.DelayMs != nil {
		delay = time.Duration(*answer.DelayMs * float64(time.Millisecond))
	}
	if a.Outage {
		err = outage
	} else if answer.Error != "" {
		err = errors.New(answer.Error)
	}
	return delay + a.Delay, err
}

// after calls done in a later turn of the loop, once a delay has passed.
func (a *Answers) after(delay time.Duration, done func()) {
	l := a.rig.Loop
	l.Set(&eventloop.Timer{Fire: done}, l.Now()+max(delay, time.Microsecond))
}

type scriptedWeb struct{ *Answers }

func (w scriptedWeb) Check(url string) error {
	allowed := w.rig.Config.HTTP.AllowedHosts
	if len(allowed) == 0 {
		allowed = []string{"*"}
	}
	_, err := web.Allow(allowed, url)
	return err
}

func (w scriptedWeb) Do(request web.Request, done func(web.Response, error)) {
	w.Requests = sim.KeepNewest(w.Requests, request)
	answer, scripted := pick(&w.web, request.URL)
	if !scripted {
		answer.Body, w.Guessed = "{}", w.Guessed || !w.Outage
	}
	delay, err := w.outcome(answer, web.ErrFailed)
	w.after(delay, func() {
		done(web.Response{Status: cmp.Or(answer.Status, 200), Body: answer.Body, Headers: answer.Headers}, err)
	})
}
