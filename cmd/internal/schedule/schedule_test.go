package schedule_test

import (
	"errors"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/readyroom/readyroom/cmd/internal/schedule"
	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/enginetest"
	"github.com/readyroom/readyroom/internal/storage"
)

const nightly = `{"at": "04:00", "zone": "UTC", "commands": ["backup"]}`

// server is a host with a schedule, and a time of day that the test can set apart from the elapsed time.
type server struct {
	*enginetest.Host
	t        *testing.T
	schedule *schedule.Schedule
	offset   time.Duration
	// jobs have been started by the schedule, and wait for finishJobs.
	jobs []func()
	ran  []string
}

func start(t *testing.T, store *storage.Store, now string, entries ...string) *server {
	setup := enginetest.Setup{Store: (*host.Store)(store)}
	s := &server{t: t, Host: setup.Start(t, nil, "schedule=["+strings.Join(entries, ",")+"]")}
	s.setClock(now)

	var err error
	s.schedule, err = schedule.New(s.Host.Host, schedule.Options{
		Now:     s.now,
		Go:      func(job func()) { s.jobs = append(s.jobs, job) },
		Execute: s.execute,
	})
	if err != nil {
		t.Fatal(err)
	}
	s.Act(s.schedule.Start)
	s.finishJobs()
	return s
}

func (s *server) now() time.Time { return s.Now().Add(s.offset) }

func (s *server) setClock(to string) {
	moment, err := time.Parse(time.DateTime, to)
	if err != nil {
		s.t.Fatal(err)
	}
	s.offset = moment.Sub(s.Now())
}

func (s *server) execute(line string) ([]string, error) {
	s.ran = append(s.ran, s.now().Format("01-02 15:04 ")+line)
	if line == "fail" {
		return nil, errors.New("no luck")
	}
	return []string{"done"}, nil
}

func (s *server) finishJobs() {
	for _, job := range s.jobs {
		job()
	}
	s.jobs = nil
	s.Advance(0)
}

// expectRuns lets time pass, and compares the lines that have run since its last call. Their times are in UTC.
func (s *server) expectRuns(d time.Duration, want ...string) {
	s.t.Helper()
	for range d / time.Minute {
		s.Advance(time.Minute)
		s.finishJobs()
	}
	hosttest.ExpectLines(s.t, s.ran, want...)
	s.ran = nil
}

func TestLinesRunInOrderOnTheirDays(t *testing.T) {
	s := start(t, nil, "2030-01-01 00:00:00",
		`{"at": "1:00", "days": ["thu"], "zone": "Asia/Tokyo", "commands": ["fail", "next"]}`)
	s.expectRuns(7*24*time.Hour, "01-02 16:00 fail", "01-02 16:00 next")
	s.Expect("ERR schedule[0]: no luck")
	hosttest.ExpectLines(t, s.schedule.Rows()[1:],
		"0\tThu 2030-01-10 01:00 JST\tThu 2030-01-03 01:00 JST, failed\tfail; next")
}

func TestALineRunsOnceOnTheNightsThatDaylightSavingChanges(t *testing.T) {
	const entry = `{"at": "02:30", "zone": "Europe/Berlin", "commands": ["a"]}`
	start(t, nil, "2030-03-30 12:00:00", entry).expectRuns(48*time.Hour, "03-31 01:30 a", "04-01 00:30 a")
	start(t, nil, "2030-10-26 12:00:00", entry).expectRuns(48*time.Hour, "10-27 00:30 a", "10-28 01:30 a")
}

func TestARestartWithinTheMinuteNeitherRepeatsNorLosesARun(t *testing.T) {
	store := storage.Memory()
	first := start(t, store, "2030-01-01 04:00:20", nightly)
	first.expectRuns(0, "01-01 04:00 backup")
	first.Close()

	const added = `{"at": "04:00", "zone": "UTC", "commands": ["added"]}`
	second := start(t, store, "2030-01-01 04:00:40", added, nightly)
	second.expectRuns(time.Hour, "01-01 04:00 added")
	second.Close()

	start(t, store, "2030-01-02 04:01:00", nightly).expectRuns(24*time.Hour, "01-03 04:00 backup")
}

func TestAClockThatIsSet(t *testing.T) {
	s := start(t, nil, "2030-01-01 03:00:00", nightly)
	s.setClock("2030-01-01 04:20:00")
	s.expectRuns(time.Hour, "01-01 04:21 backup")

	s.setClock("2030-01-01 03:30:00")
	s.expectRuns(2 * time.Hour)

	s.Said()
	s.setClock("2099-01-01 03:00:00")
	s.expectRuns(time.Minute)
	s.Expect("WRN schedule[0]: skipped the run of Wed 2098-12-31 04:00 UTC, since the clock has jumped to ...")
	s.expectRuns(time.Hour, "01-01 04:00 backup")

	s.setClock("2030-01-02 03:00:00")
	s.expectRuns(2*time.Hour, "01-02 04:00 backup")
}

func TestASlowEntryHoldsUpNoOtherAndDoesNotOverlapItself(t *testing.T) {
	s := start(t, nil, "2030-01-01 03:59:00", nightly, `{"at": "04:01", "zone": "UTC", "commands": ["other"]}`)
	s.Advance(time.Minute)
	slow := s.jobs
	s.jobs = nil

	s.expectRuns(25*time.Hour, "01-01 04:01 other", "01-02 04:01 other")
	if said := strings.Join(s.Said(), "\n"); !strings.Contains(said, "since the last run has not ended") {
		t.Error(said)
	}
	hosttest.ExpectLines(t, s.schedule.Rows()[1:2], "0\t...04:00 UTC, running\tbackup")

	s.jobs = slow
	s.expectRuns(24*time.Hour, "01-02 05:01 backup", "01-03 04:00 backup", "01-03 04:01 other")
}

// BenchmarkADay measures a day with one entry, and with an entry for every minute.
func BenchmarkADay(b *testing.B) {
	for name, count := range map[string]int{"one": 1, "most": 1440} {
		b.Run(name, func(b *testing.B) {
			const entry = `{"at": "04:00", "days": ["mon"], "zone": "Europe/Berlin", "commands": ["a"]},`
			h := enginetest.Setup{}.Start(b, nil, "schedule=["+strings.Repeat(entry, count-1)+nightly+"]")
			s, err := schedule.New(h.Host, schedule.Options{Now: h.Now, Go: func(func()) {}})
			if err != nil {
				b.Fatal(err)
			}
			h.Act(s.Start)
			for b.Loop() {
				h.Advance(24 * time.Hour)
			}
		})
	}
}
