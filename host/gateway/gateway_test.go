package gateway_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/coder/websocket"
	"github.com/golang-jwt/jwt/v5"
	"go.uber.org/goleak"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/host/gateway"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/host/ticket"
	"github.com/readyroom/readyroom/stdlib"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var key = ticket.Key("a key for tests, of at least 32 bytes")

var echo = fstest.MapFS{
	"echo/open77.lua": {Data: []byte(`server_script "main.lua" permission "network.events"`)},
	"echo/main.lua": {Data: []byte(`
		RegisterNetEvent("echo", function(...)
			TriggerClientEvent("echo", source, ...)
		end)
		RegisterNetEvent("flood", function()
			while TriggerClientEvent("junk", source, ("x"):rep(40000)) do
				Wait(1)
			end
		end)
		AddEventHandler("onPlayerReady", function(id)
			TriggerClientEvent("name", id, GetPlayerName(id))
		end)
		AddEventHandler("onPlayerDisconnected", function(id, why)
			TriggerClientEvent("left", -1, why)
		end)`)},
}

type server struct {
	*host.Host
	t   *testing.T
	url string
}

func serve(t *testing.T, resources fs.FS, settings ...string) server {
	cfg := config.Default()
	for _, setting := range settings {
		if err := cfg.Set(setting); err != nil {
			t.Fatal(err)
		}
	}
	h := host.New(host.Options{
		Config:    &cfg,
		Resources: catalog.NewScanner(resources, nil),
		Modules:   []host.Module{stdlib.Install},
	})

	players := gateway.New(h, key)
	web := httptest.NewServer(players)
	var loop sync.WaitGroup
	loop.Go(func() { h.Run(t.Context()) })
	t.Cleanup(func() {
		loop.Wait()
		players.Close()
		web.Close()
	})
	return server{Host: h, t: t, url: web.URL}
}

type client struct {
	*websocket.Conn
	t *testing.T
}

// dial connects a client, which sends some frames at once.
func (s server) dial(frames ...string) client {
	s.t.Helper()
	socket, _, err := websocket.Dial(s.t.Context(), s.url, nil)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = socket.CloseNow() })
	c := client{Conn: socket, t: s.t}
	c.send(frames...)
	return c
}

func hello(ticket string) string {
	return fmt.Sprintf(`["session:hello", {"name": "Ada", "ticket": %q}]`, ticket)
}

func (c client) send(frames ...string) {
	for _, frame := range frames {
		_ = c.Write(c.t.Context(), websocket.MessageText, []byte(frame)) // The next read reports a close.
	}
}

// await returns the next frame of an event, and skips any others.
func (c client) await(event string) string {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), 20*time.Second)
	defer cancel()
	for {
		_, frame, err := c.Read(ctx)
		if err != nil {
			c.t.Fatalf("waiting for %s: %v", event, err)
		}
		if strings.HasPrefix(string(frame), `["`+event+`"`) {
			return string(frame)
		}
	}
}

func (c client) expect(event, pattern string) {
	c.t.Helper()
	hosttest.ExpectLines(c.t, []string{c.await(event)}, pattern)
}

func TestAClientIsHeldReleasedAndPlaced(t *testing.T) {
	s := serve(t, os.DirFS("../../examples/lobby/resources"))
	ada := s.dial(hello(""), `["open77:session:gameplayReady"]`)
	ada.await("creator:open")
	ada.expect("player:life", `...incarnated...`)

	// A held player cannot open their own gate.
	ada.send(
		`["chat:submit", "/ready release 1"]`,
		`["open77:command:execute", "quit"]`,
		`["onPlayerReady", "1", "cleared"]`,
	)
	ada.expect("chat:addMessage", "...Unknown command /ready...")
	ada.expect("open77:command:result", `..."quit",false,"unknown_command"...`)

	ada.send(`["creator:submit", "solo"]`)
	ada.expect("player:life", `...teleported..."position":{"x":100.0,"y":200.0,"z":10.0}...`)
}

func TestIdentityComesOnlyFromATicket(t *testing.T) {
	s := serve(t, echo)
	signed, _ := key.Sign("76561198000000001", "Grace", time.Now().Add(time.Hour))
	first := s.dial(hello(signed))
	first.expect("session:welcome", `..."identifier":"76561198000000001"...`)
	first.expect("name", `["name","Grace"]`)
	s.dial(hello(signed))
	first.expect("session:closed", `["session:closed","replaced: ..."]`)

	var welcome [2]json.RawMessage
	var guest struct{ Identifier, Ticket string }
	frame := s.dial(`["session:hello", {"identifier": "admin"}]`).await("session:welcome")
	if err := json.Unmarshal([]byte(frame), &welcome); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(welcome[1], &guest); err != nil {
		t.Fatal(err)
	}
	if !strings.HasPrefix(guest.Identifier, "guest:") {
		t.Fatal(frame)
	}
	s.dial(hello(guest.Ticket)).expect("session:welcome", `..."identifier":"`+guest.Identifier+`"...`)
}

func TestBadInputClosesOnlyItsOwnConnectionAndSaysWhy(t *testing.T) {
	s := serve(t, echo, "network.eventsPerSecond=1", "network.eventBurst=30")
	bystander := s.dial(hello(""))

	forged, _ := ticket.Key("another key, of at least 32 bytes").Sign("ada", "", time.Now().Add(time.Hour))
	expired, _ := key.Sign("ada", "", time.Now().Add(-time.Minute))
	endless, _ := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{"sub": "ada"}).SignedString([]byte(key))
	unsigned, _ := jwt.NewWithClaims(jwt.SigningMethodNone, jwt.MapClaims{"sub": "ada", "exp": 1 << 40}).
		SignedString(jwt.UnsafeAllowNoneSignatureType)

	cases := []struct {
		reason string
		frames []string
	}{
		{"ticket_invalid", []string{hello(forged)}},
		{"ticket_invalid", []string{hello(endless)}},
		{"ticket_invalid", []string{hello(unsigned)}},
		{"ticket_expired", []string{hello(expired)}},
		{"invalid_hello", []string{`["echo"]`}},
		{"invalid_hello", []string{`["session:hello", {"name": {}}]`}},
		{"malformed_frame", []string{hello(""), `{"echo": 1}`}},
		{"malformed_frame", []string{hello(""), `["echo", `}},
		{"malformed_frame", []string{hello(""), `[]`}},
		{"malformed_frame", []string{hello(""), `["echo",` + strings.Repeat("[", 40000)}},
		{"frame_too_large", []string{hello(""), `["echo", "` + strings.Repeat("x", 1<<20) + `"]`}},
		{"too_many_arguments", []string{hello(""), `["echo"` + strings.Repeat(",1", 33) + `]`}},
		{"rate_limited", append([]string{hello("")}, slices.Repeat([]string{`["echo"]`}, 100)...)},
	}
	for _, c := range cases {
		s.dial(c.frames...).expect("session:closed", `["session:closed","`+c.reason+`: ..."]`)
	}

	bystander.send(`["echo", 76561198000000001, null, [], {"a": null}` + strings.Repeat(",1", 28) + `]`)
	bystander.expect("echo", `["echo",76561198000000001,null,[],{"a":null},1,...`)
}

func TestASilentClientIsClosed(t *testing.T) {
	serve(t, echo, "network.helloTimeoutSeconds=0.05").dial().expect("session:closed", `...hello_timeout...`)
}

func TestAClientThatNeverReadsIsDropped(t *testing.T) {
	s := serve(t, echo, "network.sendQueueBytes=200000")
	bystander := s.dial(hello(""))
	bystander.await("name")
	s.dial(hello(""), `["flood"]`)
	bystander.expect("left", `["left","client_not_reading"]`)
}

func TestOriginsAreChecked(t *testing.T) {
	s := serve(t, echo, "network.allowedOrigins=*.friend.example")
	origins := map[string]bool{s.url: true, "https://play.friend.example": true, "https://other.example": false}
	for origin, allowed := range origins {
		options := &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {origin}}}
		socket, _, err := websocket.Dial(t.Context(), s.url, options)
		if (err == nil) != allowed {
			t.Errorf("%s: %v", origin, err)
		}
		if err == nil {
			_ = socket.CloseNow()
		}
	}
}

func TestHealthNeedsTheLoopToAnswer(t *testing.T) {
	s := serve(t, echo)
	probe := func(ctx context.Context) int {
		answer := httptest.NewRecorder()
		gateway.Health(s.Host).ServeHTTP(answer, httptest.NewRequestWithContext(ctx, http.MethodGet, "/healthz", nil))
		return answer.Code
	}

	blocked, unblock := context.WithCancel(t.Context())
	s.Post(func() { <-blocked.Done() })
	impatient, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if status := probe(impatient); status != http.StatusServiceUnavailable {
		t.Errorf("a blocked loop has the status %d", status)
	}

	unblock()
	if status := probe(t.Context()); status != http.StatusOK {
		t.Errorf("a free loop has the status %d", status)
	}
}
