package controller_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/host/store"
	"github.com/readyroom/readyroom/internal/controller"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/enginetest"
	"github.com/readyroom/readyroom/internal/storage"
	"github.com/readyroom/readyroom/stdlib"
)

const script = `local c = Open77.controller
	c.register("do", function(command) return _ENV[command.what](command) end)
	function emit(command) for n = 1, command.count do assert(c.emit("tick", {n = n, pad = ("x"):rep(command.pad or 0)})) end end
	function refuse() return nil, "no", ("é"):rep(600) end
	function wait() Wait(1e6) end
	function raise() error("boom") end
	function odd() return {f = print} end
	function misuse() return
		{a = select(2, c.emit("server_exited")), b = select(2, c.emit("")), c = select(2, c.emit("x", {s = ("x"):rep(1 << 18)}))} end
	function insure() c.setContext({game = "g1"}) c.setWill({{type = "lost", winner = json.null}}) end`

type linked struct {
	*enginetest.Host
	*controller.Link
}

func open(t testing.TB, s *storage.Store) (l linked) {
	l.Host = enginetest.Setup{
		Modules: []engine.Module{stdlib.Install}, Permissions: []string{"controller"}, Store: (*host.Store)(s), Prepare: func(public *host.Host) {
			h := engine.Behind(public)
			l.Link = controller.Open(h)
		},
	}.Start(t, enginetest.Files{"a": script})
	return l
}

func (l linked) begin(fields string) chan string {
	replies := make(chan string, 1)
	l.Act(func() {
		l.Run(controller.Parse([]byte(`{"type": "do", "id": "1", `+fields+`}`)), func(reply []byte) { replies <- string(reply) })
	})
	return replies
}

func (l linked) do(fields string) string { return <-l.begin(fields) }

func (l linked) exit() {
	l.Host.Close()
	l.Close()
}

func (l linked) events() (lines []string) {
	batch, _ := l.Log.Read(0, math.MaxInt, math.MaxInt)
	for _, frame := range batch.Frames {
		lines = append(lines, fmt.Sprint(frame.Seq, " ", frame.Event))
	}
	return lines
}

func TestEveryCommandGetsOneReply(t *testing.T) {
	l := open(t, storage.Memory())
	late := l.begin(`"what": "wait"`)
	l.Advance(10 * time.Second)
	replies := []string{l.do(`"what": "refuse"`), l.do(`"what": "raise"`), l.do(`"what": "odd"`), l.do(`"what": "misuse"`), <-late}
	cutOff := l.begin(`"what": "wait"`)
	l.Stop("a")
	hosttest.ExpectLines(t, append(replies, <-cutOff, l.do(`"what": "emit"`)),
		`{"type":"reply","reply_to":"1","request":"do","ok":false,"error":{"code":"no","detail":"`+strings.Repeat("é", 512)+`"}}`,
		`..."plugin_error","detail":"a/main.lua:6: boom"}}`, `..."plugin_error"...`,
		`..."ok":true,"data":{"allocation_id":"...","a":"reserved_event","b":"invalid_event_name","c":"event_payload_too_large"}}`,
		`..."plugin_status_timeout"...`, `..."plugin_offline"...`, `..."plugin_offline"...`)
}

func TestAWillIsCarriedOutOnceHoweverTheResourceEnds(t *testing.T) {
	const lost = `0 {"type":"lost","timestamp":...,"tick":0,"game":"g1","winner":null}`
	for name, c := range map[string]struct {
		end  func(linked)
		want []string
	}{
		"crash": {func(l linked) { l.Store = storage.Memory() }, []string{lost, `1 {"type":"server_exited",..."game":"g1",..."reason":"crashed","exit_code":null,...`}},
		"quit":  {linked.exit, []string{lost, `1 ..."game":"g1",..."reason":"requested","exit_code":0,...`}},
		"stop":  {func(l linked) { l.Stop("a"); l.exit() }, []string{lost, `1 {"type":"server_exited","timestamp":1893456000000,"tick":0,"allocation_id"...`}},
		"idle":  {func(l linked) { l.ExitReason = controller.ExitIdle; l.exit() }, []string{`0 ..."game":"g1",..."reason":"idle_empty"...`}},
	} {
		t.Run(name, func(t *testing.T) {
			s := storage.Memory()
			first := open(t, s)
			first.do(`"what": "insure"`)
			_ = first.Reload("a")
			c.end(first)
			second := open(t, s)
			hosttest.ExpectLines(t, second.events(), c.want...)
			if first.Log.Allocation != second.Log.Allocation {
				t.Error("the log has another name")
			}
		})
	}
}

func TestAFeedRetriesWithBackoffAndKeepsItsPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := storage.Memory()
		l := open(t, s)
		var tries []time.Time
		var got []string
		send := func(ctx context.Context, batch controller.Batch) error {
			tries = append(tries, time.Now())
			if len(tries) == 8 {
				<-ctx.Done()
			}
			if len(tries) <= 8 {
				return errors.New("down")
			}
			got = append(got, fmt.Sprint(batch.Frames[0].Seq, "+", len(batch.Frames)))
			return nil
		}
		l.do(`"what": "emit", "count": 200`)
		l.do(`"what": "emit", "count": 20, "pad": 200000`)
		feed, _ := l.Log.Feed("test", send, zap.NewNop())
		<-time.After(time.Hour)
		feed.Close()
		for n, seconds := range []float64{1, 2, 4, 8, 16, 30, 30, 30} {
			if pause := tries[n+1].Sub(tries[n]).Seconds() - float64(15*(n/7)); math.Abs(pause/seconds-1) > 0.2501 {
				t.Errorf("pause %d was %.2f s", n, pause)
			}
		}
		l.exit()
		feed, _ = open(t, s).Log.Feed("test", send, zap.NewNop())
		feed.Close()
		hosttest.ExpectLines(t, got, "0+128", "128+82", "210+10", "220+1")
	})
}

func TestEventsAreKeptForSevenDaysAndSeqNeverGoesBack(t *testing.T) {
	s := storage.Memory()
	l := open(t, s)
	l.do(`"what": "emit", "count": 2`)
	l.Advance(time.Hour)
	l.do(`"what": "emit", "count": 1`)
	_ = l.Log.Prune(l.Now().Add(controller.Retention))
	hosttest.ExpectLines(t, l.events(), "2 ...")
	_ = l.Log.Prune(l.Now().Add(controller.Retention + time.Second))
	l.exit()
	hosttest.ExpectLines(t, open(t, s).events(), `3 {"type":"server_exited"...`)
}

func TestOnlyTheRightAnswerAcknowledges(t *testing.T) {
	for answer, acknowledges := range map[string]bool{
		`200 {"rejected": []}`: true, `202 {"rejected": [{"seq": 0, "reason": "odd"}], "more": 1}`: true,
		`200 {}`: false, `200 ok`: false, `204 `: false, `200 {"rejected": null}`: false, `500 {"rejected": []}`: false, `307 {"rejected": []}`: false,
	} {
		var request string
		receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			request += fmt.Sprint(r.URL.Path, " ", r.Header.Get("Authorization"), " ", string(body))
			status, _ := strconv.Atoi(answer[:3])
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
			_, _ = io.WriteString(w, answer[4:])
		}))
		send, _ := controller.Webhook(receiver.URL, "token", zap.NewNop())
		err := send(t.Context(), controller.Batch{Allocation: "a", Frames: []controller.Frame{{Seq: 0, Event: []byte("{}")}}})
		receiver.Close()
		hosttest.ExpectLines(t, []string{request}, `/api/node/events Bearer token {"allocation_id":"a","frames":[{"seq":0,"event":{}}]}`)
		if (err == nil) != acknowledges {
			t.Errorf("%s: %v", answer, err)
		}
	}
}

// BenchmarkDurableEvents waits after each command until its events are on disk.
func BenchmarkDurableEvents(b *testing.B) {
	for _, count := range []int{1, 10, 100} {
		b.Run(fmt.Sprint(count, "-a-command"), func(b *testing.B) {
			s, err := store.Open(filepath.Join(b.TempDir(), storage.FileName), func(err error) { b.Error(err) })
			if err != nil {
				b.Fatal(err)
			}
			defer s.Close()
			l := open(b, (*storage.Store)(s))
			for b.Loop() {
				l.do(fmt.Sprintf(`"what": "emit", "count": %d, "pad": 100`, count))
			}
			b.ReportMetric(float64(b.N*count)/b.Elapsed().Seconds(), "events/s")
		})
	}
}
