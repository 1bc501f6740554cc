package sqldb_test

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/internal/sqldb"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	read  = "SELECT v FROM u"
	write = "UPDATE u SET v = 1"
)

func jobOf(t rapid.TB, resource, sql string) *sqldb.Job {
	template, err := sqldb.Parse(sql)
	if err != nil {
		t.Fatal(err)
	}
	statement, err := template.Bind(rt.Nil)
	if err != nil {
		t.Fatal(err)
	}
	return &sqldb.Job{Request: sqldb.Request{Resource: resource, Statements: []sqldb.Statement{statement}}}
}

// of returns a test for the jobs of a resource.
func of(resource string) func(*sqldb.Job) bool {
	return func(job *sqldb.Job) bool { return job.Resource == resource }
}

func TestWhatCountsAsAWrite(t *testing.T) {
	for sql, want := range map[string]bool{
		"SELECT COUNT(*) FROM u WHERE v IN (1, 2)": false,
		"(select 'update') UNION (SELECT 2)":       false,
		"WITH c (v) AS (SELECT 1) SELECT * FROM c": false,
		"SHOW TABLES": false,
		"WITH c AS (SELECT 1) UPDATE u, c SET v = 1":    true,
		"SELECT * FROM u FOR UPDATE":                    true,
		"SELECT pay(1)":                                 true,
		"SELECT game.count (1)":                         true,
		"SELECT NEXT VALUE FOR ids":                     true,
		"SET STATEMENT sql_mode = '' FOR DELETE FROM u": true,
		"/* SELECT */ CALL pay()":                       true,
	} {
		if jobOf(t, "a", sql).Writes() != want {
			t.Errorf("%s: want %v", sql, want)
		}
	}
}

// queueModel follows a Queue through random steps, and checks its rules after each.
type queueModel struct {
	queue            *sqldb.Queue
	connections      int
	waiting, running []*sqldb.Job
}

func (m *queueModel) send(t *rapid.T) {
	resource := rapid.SampledFrom([]string{"a", "a", "b", "c"}).Draw(t, "resource")
	job := jobOf(t, resource, rapid.SampledFrom([]string{read, read, write}).Draw(t, "sql"))
	if err := m.queue.Add(job, 0); err != nil {
		t.Fatal(err)
	}
	m.waiting = append(m.waiting, job)
}

func (m *queueModel) finish(t *rapid.T) {
	if len(m.running) == 0 {
		t.Skip()
	}
	n := rapid.IntRange(0, len(m.running)-1).Draw(t, "job")
	m.queue.Finish(m.running[n], nil, 0)
	m.running = slices.Delete(m.running, n, n+1)
}

// startJobs starts all that the queue allows, and checks that this is neither too much nor too little.
func (m *queueModel) startJobs(t *rapid.T) {
	for job := m.queue.Next(0); job != nil; job = m.queue.Next(0) {
		oldest := slices.IndexFunc(m.waiting, of(job.Resource))
		if m.waiting[oldest] != job || len(m.running) == m.connections {
			t.Fatal("a job started out of turn")
		}
		takesLast := len(m.running) == m.connections-1
		for _, other := range m.running {
			if other.Resource == job.Resource && (other.Writes() || job.Writes() || takesLast) {
				t.Fatal("a job ran beside a write, or its resource took the last connection too")
			}
		}
		m.waiting = slices.Delete(m.waiting, oldest, oldest+1)
		m.running = append(m.running, job)
	}

	for _, job := range m.waiting {
		if len(m.running) < m.connections && !slices.ContainsFunc(m.running, of(job.Resource)) {
			t.Fatal("a resource waits although a connection is free")
		}
	}
}

func TestTheQueueKeepsOrderAndLeavesRoom(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		connections := rapid.IntRange(1, 8).Draw(t, "connections")
		m := &queueModel{
			queue:       sqldb.NewQueue(config.Database{Connections: connections, TimeoutSeconds: 30}),
			connections: connections,
		}
		// rapid runs the action that has no name after each of the others.
		t.Repeat(map[string]func(*rapid.T){"send": m.send, "finish": m.finish, "": m.startJobs})
	})
}

func TestOnlyAStuckWriteUsesUpTheTimeOfTheNext(t *testing.T) {
	for _, c := range []struct {
		first string
		err   error
		want  time.Duration
	}{
		{write, nil, 60 * time.Second},
		{read, sqldb.ErrTimeout, 60 * time.Second},
		{write, sqldb.ErrTimeout, 30 * time.Second},
	} {
		q := sqldb.NewQueue(config.Default().Database)
		_ = q.Add(jobOf(t, "a", c.first), 0)
		_ = q.Add(jobOf(t, "a", write), 0)
		q.Finish(q.Next(0), c.err, 30*time.Second)
		if got := q.Next(30 * time.Second).Deadline; got != c.want {
			t.Errorf("after %s gave %v, the deadline is %s", c.first, c.err, got)
		}
	}
}

func TestAFullLineRefusesOnlyItsResource(t *testing.T) {
	q := sqldb.NewQueue(config.Default().Database)
	taken := 0
	for taken < 10000 && q.Add(jobOf(t, "a", write), 0) == nil {
		taken++
	}
	if err := q.Add(jobOf(t, "b", write), 0); taken != 8192 || err != nil {
		t.Errorf("took %d, and the other resource got %v", taken, err)
	}
}
