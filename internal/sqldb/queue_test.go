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

func TestTheQueueKeepsOrderAndLeavesRoom(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		connections := rapid.IntRange(1, 8).Draw(t, "connections")
		q := sqldb.NewQueue(config.Database{Connections: connections, TimeoutSeconds: 30})
		var waiting, running []*sqldb.Job
		of := func(resource string) func(*sqldb.Job) bool {
			return func(job *sqldb.Job) bool { return job.Resource == resource }
		}
		t.Repeat(map[string]func(*rapid.T){
			"send": func(t *rapid.T) {
				resource := rapid.SampledFrom([]string{"a", "a", "b", "c"}).Draw(t, "resource")
				job := jobOf(t, resource, rapid.SampledFrom([]string{read, read, write}).Draw(t, "sql"))
				if err := q.Add(job, 0); err != nil {
					t.Fatal(err)
				}
				waiting = append(waiting, job)
			},
			"finish": func(t *rapid.T) {
				if len(running) == 0 {
					t.Skip()
				}
				n := rapid.IntRange(0, len(running)-1).Draw(t, "job")
				q.Finish(running[n], nil, 0)
				running = slices.Delete(running, n, n+1)
			},
			"": func(t *rapid.T) {
				for job := q.Next(0); job != nil; job = q.Next(0) {
					oldest := slices.IndexFunc(waiting, of(job.Resource))
					if waiting[oldest] != job || len(running) == connections {
						t.Fatal("a job started out of turn")
					}
					for _, other := range running {
						if other.Resource == job.Resource && (other.Writes() || job.Writes() || len(running) == connections-1) {
							t.Fatal("a job ran beside a write, or its resource took the last connection too")
						}
					}
					waiting = slices.Delete(waiting, oldest, oldest+1)
					running = append(running, job)
				}
				for _, job := range waiting {
					if len(running) < connections && !slices.ContainsFunc(running, of(job.Resource)) {
						t.Fatal("a resource waits although a connection is free")
					}
				}
			},
		})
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
