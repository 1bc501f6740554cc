package linkserver

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/gamelink"
	"github.com/readyroom/readyroom/stdlib"
)

const (
	testToken = "the game's token"
	// linkURL is never looked up, since the rig's client dials a pipe.
	linkURL = "http://127.0.0.1/game"
	hello   = `{"type":"hello","name":"test","abilities":["bodies","commands"]}`
	joinAda = `{"type":"join","player":"a","name":"Ada","identifier":"ada"}`
)

// script prints each event "echo" of the game and sends it back, and answers "burst" with many commands.
const script = `
AddEventHandler("readyroom:game:echo", function(text)
	print("echo " .. text)
	Open77.game.command("echo", text)
end)
AddEventHandler("readyroom:game:burst", function(count, size)
	for _ = 1, count do
		Open77.game.command("filler", ("x"):rep(size))
	end
end)`

func echo(text string) string { return `{"type":"event","name":"echo","args":["` + text + `"]}` }

// batchOf returns the JSON of a batch from the game.
func batchOf(session string, ack, first int, messages ...string) string {
	const format = `{"version":1,"session":%q,"ack":%d,"first":%d,"messages":[%s]}`
	return fmt.Sprintf(format, session, ack, first, strings.Join(messages, ","))
}

// waiting makes a poll of a batch.
func waiting(batch string) string { return `{"wait":25,` + batch[1:] }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// schemas returns the published schemas of the two directions, by the names fromGame and fromHost.
var schemas = sync.OnceValue(func() map[string]*jsonschema.Schema {
	const path = "../../../docs/schemas/game-link.json#/$defs/"
	compiler := jsonschema.NewCompiler()
	return map[string]*jsonschema.Schema{
		"fromGame": compiler.MustCompile(path + "fromGame"),
		"fromHost": compiler.MustCompile(path + "fromHost"),
	}
})

func validate(direction string, data []byte) error {
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return err
	}
	return schemas()[direction].Validate(value)
}

// reply is an answer or a refusal, as the game reads it.
type reply struct {
	Session  string `json:"session"`
	Ack      int    `json:"ack"`
	First    int    `json:"first"`
	Messages []struct {
		gamelink.Order
		Number  int    `json:"number"`
		Message string `json:"message"`
	} `json:"messages"`
	Error   string `json:"error"`
	Message string `json:"message"`
	status  int
}

// types returns the types of the messages, with spaces between them.
func (r reply) types() string {
	var types []string
	for _, message := range r.Messages {
		types = append(types, message.Type)
	}
	return strings.Join(types, " ")
}

// pipes is a net.Listener whose connections are in memory, so that a test can run on the time of package synctest.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if connection, isOpen := <-p; isOpen {
		return connection, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) Close() error {
	close(p)
	return nil
}

func (pipes) Addr() net.Addr { return &net.TCPAddr{} }

func (p pipes) dial(context.Context, string, string) (net.Conn, error) {
	near, far := net.Pipe()
	p <- far
	return near, nil
}

// rig is a real host with its loop, and a link that is served by a real HTTP server.
type rig struct {
	t      *testing.T
	host   *engine.Host
	log    *observer.ObservedLogs
	client *http.Client
	// ignoresPings keeps the game's WebSockets from answering pings.
	ignoresPings bool
	// quit shuts the host down, and stop also ends its connections.
	quit, stop func()
}

// withRig runs a test on virtual time.
func withRig(t *testing.T, test func(r *rig)) {
	synctest.Test(t, func(t *testing.T) { test(startRig(t)) })
}

func startRig(t *testing.T) *rig {
	resources := fstest.MapFS{
		"r/open77.lua": {Data: []byte(`server_script "main.lua" permission "game.command"`)},
		"r/main.lua":   {Data: []byte(script)},
	}
	core, log := observer.New(zap.InfoLevel)
	public := host.New(host.Options{
		Logger:    zap.New(core),
		Resources: catalog.NewScanner(resources, nil),
		Modules:   []host.Module{stdlib.Install},
		Game:      gamelink.New("link", 0),
	})
	listener := make(pipes)
	transport := &http.Transport{DialContext: listener.dial, DisableKeepAlives: true}
	r := &rig{t: t, host: engine.Behind(public), log: log, client: &http.Client{Transport: transport}}
	web := &http.Server{Handler: New(r.host, testToken)}

	ctx, quit := context.WithCancel(context.Background())
	go public.Run(ctx)
	go func() { _ = web.Serve(listener) }() // It ends with its listener.
	r.quit = quit
	r.stop = sync.OnceFunc(func() {
		quit()
		pass(time.Minute)
		_ = web.Close()
	})
	t.Cleanup(r.stop)
	synctest.Wait()
	return r
}

// pass lets virtual time pass, and waits until nothing more can happen.
func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// read decodes what the host has sent, which must follow the schema.
func (r *rig) read(data []byte) (got reply) {
	if err := validate("fromHost", data); err != nil {
		r.t.Errorf("%.500s: %v", data, err)
	}
	if err := json.Unmarshal(data, &got); err != nil {
		r.t.Error(err)
	}
	return got
}

func (r *rig) request(ctx context.Context, token, body string) (got reply) {
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, linkURL, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := r.client.Do(request)
	if err != nil {
		return reply{Error: "no answer"}
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return reply{Error: "no answer"}
	}
	if response.Header.Get("Content-Type") == "application/json" {
		got = r.read(data)
	}
	got.status = response.StatusCode
	return got
}

func (r *rig) post(body string) reply { return r.request(r.t.Context(), testToken, body) }

// poll sends a batch that waits. cut breaks its connection.
func (r *rig) poll(batch string) (answered chan reply, cut func()) {
	ctx, cut := context.WithCancel(r.t.Context())
	answered = make(chan reply, 1)
	go func() { answered <- r.request(ctx, testToken, waiting(batch)) }()
	synctest.Wait()
	return answered, cut
}

// gameSocket is the game's end of a WebSocket.
type gameSocket struct {
	*websocket.Conn
	// replies has the frames that have come. It is closed with the connection.
	replies chan reply
}

// dialDeaf opens a WebSocket that nothing reads.
func (r *rig) dialDeaf() *gameSocket {
	header := http.Header{"Authorization": {"Bearer " + testToken}}
	options := &websocket.DialOptions{HTTPClient: r.client, HTTPHeader: header}
	options.OnPingReceived = func(context.Context, []byte) bool { return !r.ignoresPings }
	connection, _, err := websocket.Dial(r.t.Context(), linkURL, options)
	must(r.t, err)
	connection.SetReadLimit(64 << 10)
	r.t.Cleanup(func() { _ = connection.CloseNow() })
	return &gameSocket{Conn: connection, replies: make(chan reply, 1000)}
}

func (r *rig) dial() *gameSocket {
	k := r.dialDeaf()
	go func() {
		defer close(k.replies)
		for {
			_, data, err := k.Read(context.Background())
			if err != nil {
				return
			}
			k.replies <- r.read(data)
		}
	}()
	return k
}

// send sends a frame, unless the connection has closed, and waits for all that follows from it.
func (k *gameSocket) send(batch string) {
	_ = k.Write(context.Background(), websocket.MessageText, []byte(batch))
	synctest.Wait()
}

// logged returns the messages of the log that contain a text.
func (r *rig) logged(text string) (lines []string) {
	for _, entry := range r.log.FilterMessageSnippet(text).All() {
		lines = append(lines, entry.Message)
	}
	return lines
}

func (r *rig) expectLogged(text string, want ...string) {
	r.t.Helper()
	synctest.Wait()
	hosttest.ExpectLines(r.t, r.logged(text), want...)
}

func (r *rig) status() (status engine.GameStatus) {
	must(r.t, r.host.Do(r.t.Context(), func() { status = r.host.GameStatus }))
	return status
}

func expect[T comparable](r *rig, got, want T) {
	r.t.Helper()
	if got != want {
		r.t.Fatalf("got %v, want %v", got, want)
	}
}
