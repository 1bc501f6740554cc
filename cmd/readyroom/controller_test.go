package main

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/controller"
	"github.com/readyroom/readyroom/internal/enginetest"
)

func (p *process) control(command string) string {
	_, reply := p.ask(p.secret("token"), "/control", command)
	return reply
}

func (p *process) events() string {
	_, events := p.ask(p.secret("token"), "/control/events?from=0", "")
	return events
}

func TestTheWalkThroughAMatch(t *testing.T) {
	enginetest.NeedProgram(t, "curl")
	t.Parallel()
	const page = "examples/match/README.md"
	p := typeSession(t, blocksOf(t, page, "console")[0])
	script := strings.NewReplacer("examples/match", ".", "127.0.0.1:7777", p.address).Replace(blocksOf(t, page, "sh")[0])
	shell := exec.Command("sh", "-ec", script)
	shell.Dir, shell.Env = p.dir, append(os.Environ(), "no_proxy=*")
	output, err := shell.CombinedOutput()
	must(t, err)
	expectText(t, string(output), `"ok":true`, `"type":"side_choice"`, `"reason":"played"`, `"winner_team":1`)
}

func TestOnlyTheTokenOpensARoute(t *testing.T) {
	p := start(t, copyOf(t, "match"))
	for route, body := range map[string]string{"/control": `{"type": "cancel_match"}`, "/control/events": "", "/exec": `{"line": "quit"}`, "/metrics": ""} {
		for _, token := range []string{"", p.secret("token")[1:]} {
			if status, answer := p.ask(token, route, body); status != http.StatusUnauthorized {
				t.Errorf("%s with %q: %d %s", route, token, status, answer)
			}
		}
	}
	eventually(t, func() string { return "failed logins are not limited" }, func() bool {
		status, _ := p.ask("guess", "/metrics", "")
		return status == http.StatusTooManyRequests
	})
	expectText(t, p.control(`{"type": "get_server_status"}`), `"phase":"warmup"`)
}

func TestAMatchIsReportedHoweverItsServerEnds(t *testing.T) {
	dir := copyOf(t, "match")
	start(t, dir).quit()
	p := start(t, dir)
	p.control(`{"type": "get_server_status"}`) // the reply follows the load's events onto the disk
	p.kill()
	idle := start(t, dir, "--set", "idleShutdownSeconds=1")
	must(t, idle.Wait())
	var batch struct {
		Frames []struct{ Event struct{ Type, Reason string } }
	}
	must(t, json.Unmarshal([]byte(start(t, dir).events()), &batch, json.MatchCaseInsensitiveNames(true)))
	var endings []string
	for _, frame := range batch.Frames {
		if frame.Event.Reason != "" {
			endings = append(endings, frame.Event.Type+" "+frame.Event.Reason)
		}
	}
	hosttest.ExpectLines(t, endings, "map_end interrupted", "server_exited requested", "map_end interrupted", "server_exited crashed", "server_exited idle_empty")
}

// witness has every event that anybody was shown, by seq.
type witness struct {
	sync.Mutex
	t         *testing.T
	shown     map[uint64]string
	delivered uint64 // the webhook has acknowledged those below
}

func (w *witness) see(data []byte) (batch controller.Batch) {
	if json.Unmarshal(data, &batch) != nil {
		return controller.Batch{} // cut off
	}
	for _, frame := range batch.Frames {
		w.shown[frame.Seq] = cmp.Or(w.shown[frame.Seq], string(frame.Event))
		if w.shown[frame.Seq] != string(frame.Event) {
			w.t.Errorf("event %d was %s, and is now %s", frame.Seq, w.shown[frame.Seq], frame.Event)
		}
	}
	return batch
}

// counter emits events and counts them in the key-value store, on command and by itself.
const counter = `
local function count()
	local n = Open77.kvp.get("n", 0) + 1
	if not Open77.kvp.set("n", n) then return end
	Open77.controller.emit("counted", {n = n, noise = math.random(1 << 40)})
	return {n = n}
end
Open77.controller.register("count", count)
print("stored", Open77.kvp.get("n", 0))
CreateThread(function() while true do Wait(3) count() end end)`

func withCounter(t *testing.T) (dir string) {
	dir = t.TempDir()
	write(t, filepath.Join(dir, "resources/counter/open77.lua"), `server_script "main.lua" permission "controller"`)
	write(t, filepath.Join(dir, "resources/counter/main.lua"), counter)
	return dir
}

func TestNoEventIsLostOrAlteredByKills(t *testing.T) {
	t.Parallel()
	w, failures := &witness{t: t, shown: map[uint64]string{}}, rand.New(rand.NewPCG(1, 1))
	failing := true
	receiver := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, in *http.Request) {
		data, _ := io.ReadAll(in.Body)
		w.Lock()
		defer w.Unlock()
		frames := w.see(data).Frames
		if len(frames) == 0 || failing && failures.IntN(6) == 0 {
			http.Error(out, "down", http.StatusBadGateway)
			return
		}
		for _, frame := range frames {
			if frame.Seq > w.delivered {
				t.Errorf("event %d comes before %d", frame.Seq, w.delivered)
			}
			w.delivered = max(w.delivered, frame.Seq+1)
		}
		fmt.Fprint(out, `{"rejected": []}`)
	}))
	defer receiver.Close()
	dir, moments, promised := withCounter(t), rand.New(rand.NewPCG(2, 2)), 0
	restart := func() *process {
		p := start(t, dir, "--set", "controller.webhookUrl="+receiver.URL)
		line := p.opening[slices.IndexFunc(p.opening, func(line string) bool { return strings.Contains(line, "stored") })]
		if stored, _ := strconv.Atoi(line[strings.LastIndexAny(line, " \t")+1:]); stored < promised {
			t.Fatalf("the count %d was given in a reply, and now: %s", promised, line)
		}
		return p
	}
	for range 100 {
		p := restart()
		time.AfterFunc(time.Duration(moments.IntN(60000))*time.Microsecond, func() { _ = p.Process.Kill() })
		for {
			var reply struct{ Data struct{ N int } }
			if json.Unmarshal([]byte(p.control(`{"type": "count"}`)), &reply, json.MatchCaseInsensitiveNames(true)) != nil {
				break
			}
			promised = reply.Data.N
			_, events := p.ask(p.secret("token"), fmt.Sprint("/control/events?from=", max(promised-20, 0)), "")
			w.Lock()
			w.see([]byte(events))
			w.Unlock()
		}
		_ = p.Wait()
	}
	w.Lock()
	failing = false
	w.Unlock()
	restart().quit()
	w.Lock()
	defer w.Unlock()
	all := ""
	for seq := range uint64(len(w.shown)) {
		all += w.shown[seq]
	}
	if int(w.delivered) != len(w.shown) || promised < 100 || !strings.Contains(w.shown[w.delivered-1], "requested") {
		t.Fatalf("%d of %d events were delivered, with the count at %d", w.delivered, len(w.shown), promised)
	}
	t.Logf("%d events, %d crashes reported", len(w.shown), strings.Count(all, `"crashed"`))
}

func TestAFullDiskLosesNothing(t *testing.T) {
	enginetest.NeedProgram(t, "prlimit")
	t.Parallel()
	dir := withCounter(t)
	p := start(t, dir)
	limitFiles := func(bytes string) {
		must(t, exec.Command("prlimit", "--pid", fmt.Sprint(p.Process.Pid), "--fsize="+bytes+":").Run())
	}
	expectText(t, p.control(`{"type": "count"}`), `"ok":true`)
	limitFiles("8192")
	line, _ := p.await(p.log, "what is stored is safe")
	expectText(t, line, "data.db", "file too large")
	expectText(t, p.control(`{"type": "count"}`), `"storage_failed"`)
	limitFiles("unlimited")
	p.await(p.log, "the disk takes writes again")
	expectText(t, p.control(`{"type": "count"}`), `"ok":true`)
	limitFiles("8192")
	p.await(p.log, "what is stored is safe")
	before := p.events()
	p.kill()
	after := start(t, dir).events()
	expectText(t, after, strings.TrimSuffix(strings.TrimSpace(before), "]}"))
	for n := range strings.Count(after, `"counted"`) {
		expectText(t, after, fmt.Sprintf(`"n":%d,`, n+1))
	}
}
