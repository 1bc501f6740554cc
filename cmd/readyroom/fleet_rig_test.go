package main

import (
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"

	"github.com/readyroom/readyroom/cmd/internal/fleet"
)

// testFleet is a fleet's settings, with a folder from which a test acts as its organiser.
type testFleet struct {
	t        *testing.T
	settings string
	dir      string
}

// newTestFleet returns a fleet at a URL. more has further fleet settings, each with a comma before it.
func newTestFleet(t *testing.T, url, more string) testFleet {
	settings := fmt.Sprintf(`{"resources": {"load": ["match"]}, "fleet": {"url": %q%s}}`, url, more)
	f := testFleet{t: t, settings: settings}
	f.dir = f.newFolder()
	return f
}

func (f testFleet) newFolder() string {
	dir := f.t.TempDir()
	installQuickMatch(f.t, dir)
	write(f.t, filepath.Join(dir, "server.jsonc"), f.settings)
	return dir
}

// startHost starts a host in a folder, and waits until it has joined.
func (f testFleet) startHost(dir string) *process {
	f.t.Helper()
	host := start(f.t, dir)
	if !strings.Contains(strings.Join(host.opening, "\n"), "joined the fleet") {
		host.await(host.log, "joined the fleet")
	}
	return host
}

// run runs a subcommand of fleet, which must exit with a status.
func (f testFleet) run(status int, args ...string) string {
	f.t.Helper()
	return runIn(f.t, f.dir, status, append([]string{"fleet"}, args...)...)
}

// matchConfig returns the config of a match whose first team has a name.
func matchConfig(id, team string) string {
	const roster = `{"team1": {"name": %q, "players": ["ada"]}, "team2": {"name": "B", "players": ["bob"]}}`
	return fmt.Sprintf(`{"match_id": %q, "roster": `+roster+`}`, id, team)
}

func (f testFleet) submit(status int, configs ...string) string {
	f.t.Helper()
	path := filepath.Join(f.t.TempDir(), "matches.json")
	write(f.t, path, "["+strings.Join(configs, ",")+"]")
	return f.run(status, "submit", path)
}

// status returns the fleet's status, or an error if NATS is away.
func (f testFleet) status() (status fleet.Status, err error) {
	output, _ := exec.Command("readyroom", "fleet", "status", "--json", "--dir", f.dir).CombinedOutput()
	if json.Unmarshal(output, &status) != nil {
		return status, fmt.Errorf("fleet status: %s", output)
	}
	return status, nil
}

// states returns a text such as "m1:playing m2:queued", or the reason why there is no status.
func (f testFleet) states() string {
	status, err := f.status()
	if err != nil {
		return err.Error()
	}
	var states []string
	for _, match := range status.Matches {
		states = append(states, match.ID+":"+match.State)
	}
	for _, match := range status.Queue {
		states = append(states, match.ID+":queued")
	}
	return strings.Join(states, " ")
}

// awaitStates waits until states returns a text. It fails if a match shows as lost on the way.
func (f testFleet) awaitStates(want string) {
	f.t.Helper()
	got := ""
	eventually(f.t, func() string { return fmt.Sprintf("the fleet has %q, not %q", got, want) }, func() bool {
		got = f.states()
		if strings.Contains(got, ":lost") {
			f.t.Fatalf("the fleet has %q", got)
		}
		return got == want
	})
}

func (f testFleet) endMatch(id string) {
	f.t.Helper()
	f.run(0, "command", id, `{"type": "end_match", "team1_score": 1, "team2_score": 0}`)
}

// admits reports whether a host welcomes the holder of a ticket.
func admits(t *testing.T, host *process, ticket string) bool {
	url := "ws://" + host.address + "/play"
	socket, _, err := websocket.Dial(t.Context(), url, nil) //nolint:bodyclose // The library closes it.
	must(t, err)
	defer socket.CloseNow() //nolint:errcheck // The server may have closed it.
	hello := fmt.Sprintf(`["session:hello", {"ticket": %q}]`, strings.TrimSpace(ticket))
	must(t, socket.Write(t.Context(), websocket.MessageText, []byte(hello)))
	_, answer, err := socket.Read(t.Context())
	return err == nil && strings.Contains(string(answer), "session:welcome")
}

// stallingProxy passes TCP connections on to a server. Once stalled, it keeps them open and passes nothing.
type stallingProxy struct {
	address  string
	accepted atomic.Int32
	stalled  atomic.Bool
}

func newStallingProxy(t *testing.T, server string) *stallingProxy {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	proxy := &stallingProxy{address: listener.Addr().String()}

	pass := func(to, from net.Conn) {
		defer to.Close()
		buffer := make([]byte, 32<<10)
		for {
			n, err := from.Read(buffer)
			if proxy.stalled.Load() {
				<-t.Context().Done()
			}
			if _, writeErr := to.Write(buffer[:n]); err != nil || writeErr != nil {
				return
			}
		}
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			upstream, err := net.Dial("tcp", server)
			if err != nil {
				_ = client.Close()
				continue
			}
			proxy.accepted.Add(1)
			go pass(client, upstream)
			go pass(upstream, client)
		}
	}()
	return proxy
}
