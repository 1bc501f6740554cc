// Package schedule runs the console lines of the setting schedule, by the time of day on a host's clock.
//
// The loop's timers count elapsed time, which knows nothing of a clock that is set or a machine that sleeps. So
// a Schedule sets no timer for an entry. It looks at the clock each minute, and starts the entries whose time has
// come since it last looked.
package schedule

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/internal/daily"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/eventloop"
	"github.com/readyroom/readyroom/internal/storage"
)

// maxLateness is how late an entry may still start. A restart that was meant for the night must not come at noon
// because the machine has slept.
const maxLateness = time.Hour

// timeLayout is how the log and the console show a moment.
const timeLayout = "Mon 2006-01-02 15:04 MST"

// Options connect a Schedule to its server.
type Options struct {
	// Now returns the time of day.
	Now func() time.Time
	// Go starts a job off the loop. It must not block.
	Go func(job func())
	// Execute runs a console line. It is called only by the jobs of Go.
	Execute func(line string) (reply []string, err error)
}

// Schedule is the entries of a host's setting schedule. It belongs to the loop.
type Schedule struct {
	options Options
	host    *engine.Host
	entries []*entry
	// lastRuns has the latest run of each entry, by the entry's key. It is stored, so that a server that restarts
	// within the minute does not run the entry again.
	lastRuns *storage.Table[run]
	timer    eventloop.Timer
	// checked is the time of day of the last look at the clock.
	checked time.Time
}

type entry struct {
	// name is the entry's place in the settings, such as schedule[0].
	name     string
	key      string
	at       daily.Time
	commands []string
	running  bool
}

// run is a stored run of an entry.
type run struct {
	// Due is the Unix time for which the run was scheduled.
	Due int64 `json:"due"`
	// Outcome is empty until the run has ended.
	Outcome string `json:"outcome"`
}

// New reads the schedule of a host. Nothing runs before Start.
func New(h *engine.Host, options Options) (*Schedule, error) {
	s := &Schedule{options: options, host: h}
	s.lastRuns = storage.OpenTable(h.Store, "schedule", storage.JSON[run]())
	s.timer.Fire = s.check

	for n, setting := range h.Config.Schedule {
		name := fmt.Sprintf("schedule[%d]", n)
		at, err := daily.Parse(setting.At, setting.Days, setting.Zone)
		if err != nil {
			return nil, fmt.Errorf("%s.%w", name, err)
		}
		s.entries = append(s.entries, &entry{name: name, key: keyOf(setting), at: at, commands: setting.Commands})
	}

	// An entry whose minute comes while the server is starting still runs.
	s.checked = s.now().Truncate(time.Minute).Add(-time.Nanosecond)
	return s, nil
}

// keyOf identifies an entry by its content, which stays the same when other entries are added or moved.
func keyOf(setting config.ScheduleEntry) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q",
		setting.At, setting.Days, setting.Zone, setting.Commands)))
}

// now returns the time of day without its monotonic reading, which would hide a change of the clock.
func (s *Schedule) now() time.Time { return s.options.Now().Round(0) }

// Start begins to run the entries, and forgets the runs of entries that have left the settings.
func (s *Schedule) Start() {
	for _, key := range s.lastRuns.Keys() {
		if !slices.ContainsFunc(s.entries, func(e *entry) bool { return e.key == key }) {
			s.lastRuns.Delete(key)
		}
	}

	if len(s.entries) > 0 {
		s.check()
	}
}

// check starts each entry whose time has come since the last check, and sets the timer for the next minute.
func (s *Schedule) check() {
	if s.host.Closing() {
		return
	}
	now := s.now()
	for _, e := range s.entries {
		due := e.at.Latest(now)
		if due.After(s.checked) && !s.hasRun(e, due) {
			s.start(e, due, now)
		}
	}

	s.checked = now
	nextMinute := now.Truncate(time.Minute).Add(time.Minute)
	s.host.Loop.Set(&s.timer, s.host.Loop.Now()+nextMinute.Sub(now))
}

// hasRun reports whether an entry's latest run was for a moment. It does not ask whether that run was later,
// since a clock that once stood years ahead would then block the entry for years.
func (s *Schedule) hasRun(e *entry, due time.Time) bool {
	last, found := s.lastRuns.Get(e.key)
	return found && last.Due == due.Unix()
}

func (s *Schedule) start(e *entry, due, now time.Time) {
	log := s.host.Log.Named(e.name)
	switch {
	case now.Sub(due) > maxLateness:
		const warning = "skipped the run of %s, since the clock has jumped to %s"
		log.Warn(fmt.Sprintf(warning, due.Format(timeLayout), now.In(due.Location()).Format(timeLayout)))
		return
	case e.running:
		log.Warn(fmt.Sprintf("skipped the run of %s, since the last run has not ended", due.Format(timeLayout)))
		return
	}

	e.running = true
	s.lastRuns.Set(e.key, run{Due: due.Unix()})
	s.options.Go(func() {
		outcome := s.execute(e.commands, log)
		s.host.Post(func() {
			e.running = false
			s.lastRuns.Set(e.key, run{Due: due.Unix(), Outcome: outcome})
		})
	})
}

// execute runs some lines in order, even after one has failed, and returns a word for how it went.
func (s *Schedule) execute(lines []string, log *zap.Logger) (outcome string) {
	outcome = "ok"
	for _, line := range lines {
		log.Info("> " + line)
		reply, err := s.options.Execute(line)
		for _, said := range reply {
			log.Info(said)
		}
		if err != nil {
			log.Error(err.Error())
			outcome = "failed"
		}
	}
	return outcome
}

// Rows describes the entries as a table with a heading. Tabs separate the cells.
func (s *Schedule) Rows() []string {
	rows := []string{"entry\tnext\tlast\tcommands"}
	for n, e := range s.entries {
		next := e.at.Next(s.now())
		if s.hasRun(e, next) { // The clock has been set back.
			next = e.at.Next(next)
		}
		last := s.describeLastRun(e, next.Location())
		commands := strings.Join(e.commands, "; ")
		rows = append(rows, fmt.Sprintf("%d\t%s\t%s\t%s", n, next.Format(timeLayout), last, commands))
	}
	return rows
}

func (s *Schedule) describeLastRun(e *entry, zone *time.Location) string {
	last, found := s.lastRuns.Get(e.key)
	if !found {
		return "never"
	}

	due := time.Unix(last.Due, 0).In(zone).Format(timeLayout)
	switch {
	case e.running:
		return due + ", running"
	case last.Outcome == "":
		return due + ", until the server stopped"
	}
	return due + ", " + last.Outcome
}
