package stdlib_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/store"
	"github.com/readyroom/readyroom/internal/datafiles"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/enginetest"
	"github.com/readyroom/readyroom/internal/eventloop"
	"github.com/readyroom/readyroom/internal/sqldb"
	"github.com/readyroom/readyroom/internal/storage"
	rt "github.com/readyroom/readyroom/runtime"
)

// bank keeps a count in each way that a resource can. It prints "ack WAY" once it has taken a write on.
const bank = `
	local io, kvp = Open77.io, Open77.kvp
	local kept = { kvp = kvp.get("kept", 0), file = tonumber(io.read("kept") or 0),
		state = Open77.state.load() or 0, sql = 0 }
	local writes = {
		kvp = function() return kvp.increment("direct") end,
		file = function() return io.append("direct", "x") end,
		sql = function() return MySQL.update.await("UPDATE direct SET v = v + 1") end,
	}
	local function keep(way)
		kept[way] = kept[way] + 1
		print("ack kept " .. way)
	end
	exports("keep", keep)
	RegisterNetEvent("kept", keep)
	RegisterNetEvent("direct", function(way)
		assert(writes[way]())
		print("ack direct " .. way)
	end)
	AddEventHandler("playerDropped", function()
		MySQL.scalar.await("SELECT v FROM leavers")
		MySQL.update.await("UPDATE leavers SET v = v + 1")
	end)
	AddEventHandler("onResourceStop", function(name)
		if name ~= "bank" then return end
		kvp.set("kept", kept.kvp)
		Open77.state.save(kept.state)
		local before = MySQL.scalar.await("SELECT v FROM kept")
		io.write("kept", tostring(kept.file))
		MySQL.update.await("UPDATE kept SET v = ?", { before + kept.sql })
	end)
	RegisterCommand("audit", function()
		print("audit", kept.kvp, kept.file, kept.state, kvp.get("direct", 0), #(io.read("direct") or ""))
	end) `

// vandal is what a save that fails does first.
const vandal = `Open77.kvp.clear() Open77.io.write("kept", "0") Open77.io.remove("direct") Open77.state.clear()
	MySQL.update("UPDATE direct SET v = ?", { 0 }) error("broken")`

// counters is a database of one number for each table, whose answers take a random time.
type counters struct {
	values map[string]int64
	random *rand.Rand
	host   *engine.Host
	queue  *sqldb.Queue
}

func (*counters) State() error { return nil }

func (*counters) WhenReady(ready func()) func() {
	ready()
	return func() {}
}

func (c *counters) Run(request sqldb.Request, done func(sqldb.Result, error)) {
	if err := c.queue.Add(&sqldb.Job{Request: request, Done: done}, c.host.Loop.Now()); err != nil {
		done(sqldb.Result{}, err)
	}
	c.dispatch()
}

func (c *counters) dispatch() {
	h := c.host
	for job := c.queue.Next(h.Loop.Now()); job != nil; job = c.queue.Next(h.Loop.Now()) {
		h.Loop.Set(&eventloop.Timer{Fire: func() {
			job.Done(c.answer(job.Statements[0]), nil)
			c.queue.Finish(job, nil, h.Loop.Now())
			c.dispatch()
		}}, h.Loop.Now()+time.Duration(1+c.random.IntN(40))*time.Millisecond)
	}
}

func (c *counters) answer(s sqldb.Statement) sqldb.Result {
	words := strings.Fields(s.SQL)
	switch {
	case s.Verb == "SELECT":
		return sqldb.Result{First: rt.Int(c.values[words[3]])}
	case len(s.Args) > 0:
		c.values[words[1]] = s.Args[0].(int64)
	default:
		c.values[words[1]]++
	}
	return sqldb.Result{Affected: 1}
}

// ledger drives a server through its lives, and counts what was acknowledged.
type ledger struct {
	*enginetest.Host
	t        *testing.T
	random   *rand.Rand
	dir      string
	database counters
	client   *enginetest.Client
	story    []string

	acknowledged map[string]int
	// owed counts the writes that were sent and must be acknowledged, and leavers the players who left.
	owed, leavers int
	version       int
}

func (l *ledger) open() {
	data, err := store.Open(filepath.Join(l.dir, storage.FileName), func(error) {})
	if err != nil {
		l.t.Fatal(err)
	}
	s := setup
	s.Store = data
	// A joiner would wait for a resource that may check them, and could leave without having been in.
	s.Permissions = slices.DeleteFunc(
		slices.Clone(s.Permissions),
		func(name string) bool { return name == engine.GatePermission },
	)
	s.Prepare = func(public *host.Host) {
		h := engine.Behind(public)
		l.database.host, l.database.queue = h, sqldb.NewQueue(h.Config.Database)
		sqldb.SetBackend(h, &l.database)
		datafiles.SetLocator(h, func(*catalog.Bundle) (string, error) { return filepath.Join(l.dir, "bank"), nil })
	}
	l.Host = s.Start(l.t,
		files{"bank": bank, "shop": `RegisterNetEvent("via", function(way) exports.bank:keep(way) end)`},
	)
	l.client = l.Join("ada")
}

func (l *ledger) quit() {
	l.Close()
	l.leavers++
	l.settleState()
	if err := l.Store.Close(); err != nil {
		l.t.Fatal(err)
	}
}

// read takes in the log, and gives the last audit in it.
func (l *ledger) read() (audit string) {
	for _, line := range l.Said() {
		if way, isAck := strings.CutPrefix(line, "bank: ack "); isAck {
			l.acknowledged[way]++
			l.owed--
		} else if rest, isAudit := strings.CutPrefix(line, "bank: audit "); isAudit {
			audit = rest
		} else if !strings.HasSuffix(line, ": broken") {
			l.t.Fatalf("%s\nafter %s", line, strings.Join(l.story, ", "))
		}
	}
	return audit
}

// settleState notes that Open77.state has been cleared, as it is by anything but a reload.
func (l *ledger) settleState() {
	l.read()
	l.acknowledged["kept state"] = 0
}

// stopAnd ends the bank at once, with whatever is in flight, and sends nothing more until it is back.
func (l *ledger) stopAnd(change func()) {
	l.Advance(time.Duration(l.random.IntN(2)) * time.Minute)
	for l.Resource("bank").State == engine.Stopping {
		l.Advance(time.Millisecond)
	}
	l.Advance(100 * time.Millisecond) // A caller that a reload held up gets its turn on the next tick.
	l.write()
	l.Write(files{"bank": bank})
	l.Act(func() { l.Refresh(l.Scanner.Scan()) })
	change()
	l.Advance(time.Minute)
	l.settleState()
}

func (l *ledger) write() {
	frames := []string{`"kept", "kvp"`, `"kept", "file"`, `"kept", "state"`, `"kept", "sql"`,
		`"direct", "kvp"`, `"direct", "file"`, `"direct", "sql"`, `"via", "kvp"`, `"via", "sql"`}
	l.client.Emit("[" + frames[l.random.IntN(len(frames))] + "]")
	l.owed++
}

func (l *ledger) step() {
	l.version++
	steps := []struct {
		name   string
		weight int
		take   func()
	}{
		{"write", 12, l.write},
		{"wait", 4, func() { l.Advance(time.Duration(l.random.IntN(60)) * time.Millisecond) }},
		{"save", 3, func() { l.Save(files{"bank": fmt.Sprint(bank, "-- ", l.version)}) }},
		{"failed save", 2, func() { l.Save(files{"bank": fmt.Sprint(bank, "-- ", l.version, "\n", vandal)}) }},
		{"rejoin", 1, func() { l.client.Leave(); l.leavers++; l.client = l.Join("ada") }},
		{"restart", 1, func() { l.stopAnd(func() { _ = l.Restart("bank") }) }},
		{"stop", 1, func() { l.stopAnd(func() { l.Stop("bank"); _ = l.Reload("bank") }) }},
		{"quit", 1, func() { l.quit(); l.open() }},
	}
	drawn := l.random.IntN(25)
	for _, step := range steps {
		drawn -= step.weight
		if drawn < 0 {
			l.story = append(l.story, step.name)
			step.take()
			return
		}
	}
}

func (l *ledger) audit() {
	l.Advance(time.Minute)
	l.client.Say("/audit")
	got, acks := l.read(), l.acknowledged
	want := fmt.Sprint(acks["kept kvp"], acks["kept file"], acks["kept state"], acks["direct kvp"], acks["direct file"])
	if got != want || l.owed != 0 {
		story := strings.Join(l.story, ", ")
		l.t.Fatalf("it has %s of %s, and %d writes got no answer, after %s", got, want, l.owed, story)
	}
}

func TestNoAcknowledgedWriteIsEverMissing(t *testing.T) {
	for seed := range uint64(enginetest.Rounds(60)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			l := &ledger{t: t, random: rand.New(rand.NewPCG(seed, 0)), dir: t.TempDir(), acknowledged: map[string]int{}}
			l.database = counters{values: map[string]int64{}, random: l.random}
			if err := os.Mkdir(filepath.Join(l.dir, "bank"), 0o700); err != nil {
				t.Fatal(err)
			}
			l.open()
			for range 80 {
				l.step()
			}
			l.audit()
			l.quit()
			got := fmt.Sprint(l.database.values["kept"], l.database.values["direct"], l.database.values["leavers"])
			if want := fmt.Sprint(l.acknowledged["kept sql"], l.acknowledged["direct sql"], l.leavers); got != want {
				t.Errorf("the database has %s of %s, after %s", got, want, strings.Join(l.story, ", "))
			}
			l.open()
			l.audit()
			l.quit()
		})
	}
}
