package load

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"github.com/readyroom/readyroom/internal/enginetest"
)

const (
	// soakHolder is saved again every second. A reload ends its waits, so it takes those players up again.
	soakHolder = `
	Open77.ready.participate({ timeoutMs = 600000 })
	local function load(id)
		local status = Open77.ready.status(id)
		Wait(math.random(200))
		if status then Open77.ready.release(id, status.session) end
	end
	AddEventHandler("onPlayerConnected", function(id) CreateThread(function() load(id) end) end)
	CreateThread(function()
		for _, id in ipairs(GetPlayers()) do
			if not Open77.ready.isReady(id) then CreateThread(function() load(id) end) end
		end
	end)`
	soakGame = opener + `
	AddEventHandler("onPlayerReady", function(_, detail)
		assert(Open77.controller.emit("opened", { detail = detail }))
	end)
	RegisterNetEvent("echo", function(value) TriggerClientEvent("echo", source, value) end)`
	soakRunaway = `CreateThread(function()
		while true do
			Wait(1000)
			CreateThread(function() while true do end end)
		end
	end)`
)

// soak is a server under every kind of trouble at once.
type soak struct {
	*server
	mutex     sync.Mutex
	latencies []time.Duration
	delivered uint64 // the webhook has all events below this seq
	opened    int    // the gates that it has heard of

	joins, deafJoins atomic.Int64
}

// receive is the webhook. It fails one batch in eight, and checks that no event is skipped and no hold times out.
func (s *soak) receive(w http.ResponseWriter, r *http.Request) {
	var batch struct {
		Frames []struct {
			Seq   uint64
			Event struct{ Type, Detail string }
		}
	}
	data, _ := io.ReadAll(r.Body)
	if json.Unmarshal(data, &batch, json.MatchCaseInsensitiveNames(true)) != nil || rand.IntN(8) == 0 {
		http.Error(w, "down", http.StatusBadGateway)
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, frame := range batch.Frames {
		if frame.Seq > s.delivered || strings.HasPrefix(frame.Event.Detail, "timeout") {
			s.t.Errorf("after %d events comes %+v", s.delivered, frame)
		} else if frame.Seq == s.delivered {
			s.delivered++
			s.opened += strings.Count(frame.Event.Type, "opened")
		}
	}
	fmt.Fprint(w, `{"rejected": []}`)
}

// pause waits for a time, and reports false if ctx ends first.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// visit joins, and then repeats a step at an interval, up to so many times.
func (s *soak) visit(ctx context.Context, times int, interval time.Duration, step func(*client) error) error {
	c, err := s.dial(s.t.Context())
	if err != nil {
		return err
	}
	defer c.leave()
	defer time.AfterFunc(patience, c.leave).Stop()
	err = c.join()
	if err == nil {
		s.joins.Add(1)
	}
	for ; times > 0 && err == nil && pause(ctx, interval); times-- {
		err = step(c)
	}
	return err
}

// behave sends an event a second and, about once a minute, a line of chat that everyone gets.
func (s *soak) behave(c *client) error {
	if rand.IntN(60) == 0 {
		_ = c.send(`["chat:submit", "hello, everyone"]`) // the echo fails too
	}
	sent := time.Now()
	err := c.ask(`["echo",`+record+"]", "echo")
	took := time.Since(sent)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.latencies = append(s.latencies, took)
	return err
}

// playNormally makes one short visit after another until ctx ends.
func (s *soak) playNormally(ctx context.Context) error {
	for pause(ctx, rand.N(2*time.Second)) {
		if err := s.visit(ctx, 1+rand.IntN(40), time.Second, s.behave); err != nil {
			return err
		}
	}
	return nil
}

// playDeaf makes visits that ask for large echoes and never read them, until ctx ends.
func (s *soak) playDeaf(ctx context.Context) error {
	heavy := `["echo","` + strings.Repeat("x", 30000) + `"]`
	sendHeavy := func(c *client) error { return c.send(heavy) }
	for pause(ctx, time.Second) {
		_ = s.visit(ctx, 1000, 50*time.Millisecond, sendHeavy) // The server drops it for never reading.
		s.deafJoins.Add(1)
	}
	return nil
}

// keepSaving changes the holder's script every second until ctx ends.
func (s *soak) keepSaving(ctx context.Context) error {
	for version := 0; pause(ctx, time.Second); version++ {
		if err := save(s.dir, "holder", fmt.Sprint(soakHolder, " -- ", version)); err != nil {
			return err
		}
	}
	return nil
}

// runSoak calls wait while the load is on, and then checks that nothing was stuck or lost.
func runSoak(t testing.TB, clients int, wait func(*soak)) *soak {
	const deafClients = 5
	s := &soak{}
	receiver := httptest.NewServer(http.HandlerFunc(s.receive))
	t.Cleanup(receiver.Close)
	resources := map[string]string{"holder": soakHolder, "other": participant, "game": soakGame, "runaway": soakRunaway}
	s.server = startReadyroom(t, resources, "controller.webhookUrl="+receiver.URL)
	idle := s.metric("go_goroutines")

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var group errgroup.Group
	for range clients {
		group.Go(func() error { return s.playNormally(ctx) })
	}
	for range deafClients {
		group.Go(func() error { return s.playDeaf(ctx) })
	}
	group.Go(func() error { return s.keepSaving(ctx) })

	wait(s)
	stop()
	must(t, group.Wait())
	s.expectRest(idle)
	return s
}

// expectRest waits until the players and their goroutines have gone, and the webhook has heard of every join.
func (s *soak) expectRest(idleGoroutines float64) {
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	defer cancel()
	const spare = 48 // for each resource's pool of threads, and the HTTP connections of the webhook and of this test
	for {
		s.mutex.Lock()
		opened := s.opened
		s.mutex.Unlock()
		players := s.metric("readyroom_players")
		goroutines := s.metric("go_goroutines")
		if players == 0 && int64(opened) == s.joins.Load() && goroutines <= idleGoroutines+spare {
			break
		}
		if !pause(ctx, 50*time.Millisecond) {
			s.t.Fatalf("%g players are left, and %g goroutines of %g; %d of %d joins were reported",
				players, goroutines, idleGoroutines, opened, s.joins.Load())
		}
	}
	s.expectNoFaultsBut("[runaway]", "runaway/main.lua", "stack traceback", "[webhook]", "hitch")
}

func TestSoak(t *testing.T) {
	runSoak(t, 200, func(s *soak) {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		for s.joins.Load() < 230 || s.metric(`readyroom_resource_errors_total{resource="runaway"}`) < 5 {
			if !pause(ctx, 100*time.Millisecond) {
				t.Fatalf("only %d joins", s.joins.Load())
			}
		}
	})
}

func percentile[T cmp.Ordered](samples []T, percent int) T {
	slices.Sort(samples)
	return samples[len(samples)*percent/100]
}

// BenchmarkSoak runs for ten minutes, or for one under -short. To show a leak, it reports the medians of its second
// quarter and of its last.
func BenchmarkSoak(b *testing.B) {
	var memory, goroutines []float64
	s := runSoak(b, 1000, func(s *soak) {
		for range enginetest.Rounds(600) {
			pause(b.Context(), time.Second)
			memory = append(memory, s.residentKiB()/1024)
			goroutines = append(goroutines, s.metric("go_goroutines"))
		}
	})
	for unit, samples := range map[string][]float64{"MiB": memory, "goroutines": goroutines} {
		count := len(samples)
		b.ReportMetric(percentile(samples[count/4:count/2], 50), unit+"-early")
		b.ReportMetric(percentile(samples[count*3/4:], 50), unit+"-late")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentile(s.latencies, 50).Seconds()*1000, "p50-ms")
	b.ReportMetric(percentile(s.latencies, 99).Seconds()*1000, "p99-ms")
	b.ReportMetric(float64(s.joins.Load()), "joins")
	b.ReportMetric(float64(s.deafJoins.Load()), "deaf-clients")
}
