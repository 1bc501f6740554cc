package gateway_test

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/host/gateway"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/stdlib"
)

// network is a server that clients reach through pipes, from any address. It runs under synctest, so the real
// timeouts pass in no time.
type network struct {
	*host.Host
	t        *testing.T
	log      *observer.ObservedLogs
	incoming chan net.Conn
	closed   chan struct{}
	// bytesPerSecond is the speed towards the clients that dial from now on. 0 means no limit.
	bytesPerSecond int64
}

func (n *network) Addr() net.Addr { return &net.TCPAddr{} }
func (n *network) Close() error   { close(n.closed); return nil }

func (n *network) Accept() (net.Conn, error) {
	select {
	case socket := <-n.incoming:
		return socket, nil
	case <-n.closed:
		return nil, net.ErrClosed
	}
}

func onNetwork(t *testing.T, settings []string, test func(n *network)) {
	onNetworkWith(t, echo, settings, test)
}

func onNetworkWith(t *testing.T, resources fs.FS, settings []string, test func(n *network)) {
	cfg := config.Default()
	for _, setting := range settings {
		if err := cfg.Set(setting); err != nil {
			t.Fatal(err)
		}
	}
	synctest.Test(t, func(t *testing.T) {
		core, log := observer.New(zap.InfoLevel)
		n := &network{t: t, log: log, incoming: make(chan net.Conn), closed: make(chan struct{})}
		n.Host = host.New(host.Options{
			Config:    &cfg,
			Logger:    zap.New(core),
			Resources: catalog.NewScanner(resources, nil),
			Modules:   []host.Module{stdlib.Install},
		})
		players := gateway.New(n.Host, key)
		web := &http.Server{Handler: players}

		var running sync.WaitGroup
		running.Go(func() { n.Run(t.Context()) })
		running.Go(func() { _ = web.Serve(n) })
		t.Cleanup(func() {
			_ = web.Close()
			running.Wait()
			players.Close()
			n.pass(time.Minute) // A slow link may still be writing.
		})
		test(n)
	})
}

// pass lets virtual time pass, and waits until all that was due has happened.
func (n *network) pass(d time.Duration) {
	<-time.After(d)
	synctest.Wait()
}

// expectLogged compares the entries that mention a text, and forgets all entries.
func (n *network) expectLogged(text string, want ...string) {
	n.t.Helper()
	synctest.Wait()
	var got []string
	for _, entry := range n.log.TakeAll() {
		if strings.Contains(entry.Message, text) {
			got = append(got, entry.Message)
		}
	}
	hosttest.ExpectLines(n.t, got, want...)
}

// link is the server's end of a pipe. While it is cut, it loses all that the server writes, as a dead route does.
type link struct {
	net.Conn
	from           net.Addr
	bytesPerSecond int64
	isCut          atomic.Bool
	pings          atomic.Int64
}

func (l *link) RemoteAddr() net.Addr { return l.from }

func (l *link) Write(data []byte) (int, error) {
	const pingFrame = 0x89
	if l.isCut.Load() {
		return len(data), nil
	}
	if bytes.HasPrefix(data, []byte{pingFrame}) {
		l.pings.Add(1)
	}
	if l.bytesPerSecond > 0 {
		<-time.After(time.Second * time.Duration(len(data)) / time.Duration(l.bytesPerSecond))
	}
	return l.Conn.Write(data)
}

// peer is a client that reads all the time, and so answers pings.
type peer struct {
	client
	*link
	frames chan string
}

// dial returns the status of the answer, and the peer if that is 101.
func (n *network) dial(address string, headers http.Header) (*peer, int) {
	far, near := net.Pipe()
	from := net.TCPAddrFromAddrPort(netip.MustParseAddrPort(address))
	p := &peer{link: &link{Conn: near, from: from, bytesPerSecond: n.bytesPerSecond}, frames: make(chan string, 10_000)}
	n.incoming <- p.link
	n.t.Cleanup(func() { _ = far.Close() })

	transport := &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		return far, nil
	}}
	options := &websocket.DialOptions{HTTPClient: &http.Client{Transport: transport}, HTTPHeader: headers}
	socket, response, err := websocket.Dial(n.t.Context(), "ws://127.0.0.1:7777/play", options)
	if err != nil {
		return nil, response.StatusCode
	}
	socket.SetReadLimit(-1)
	p.client = client{Conn: socket, t: n.t}
	go func() {
		for {
			_, frame, err := socket.Read(context.Background())
			if err != nil {
				return
			}
			p.frames <- string(frame)
		}
	}()
	return p, response.StatusCode
}

func (n *network) join(address string) *peer {
	n.t.Helper()
	p, status := n.dial(address, nil)
	if p == nil {
		n.t.Fatalf("%s was refused with %d", address, status)
	}
	p.send(hello(""))
	n.pass(10 * time.Millisecond)
	p.received("session:welcome", "...")
	return p
}

// received compares the frames of an event that have come, and forgets all frames.
func (p *peer) received(event string, want ...string) {
	p.t.Helper()
	synctest.Wait()
	var got []string
	for len(p.frames) > 0 {
		if frame := <-p.frames; strings.HasPrefix(frame, `["`+event) {
			got = append(got, frame)
		}
	}
	hosttest.ExpectLines(p.t, got, want...)
}

const home, elsewhere = "203.0.113.7:1", "198.51.100.9:1"

func TestAQuietClientIsPingedAndStays(t *testing.T) {
	onNetwork(t, nil, func(n *network) {
		ada := n.join(home)
		for range 60 {
			before := ada.pings.Load()
			n.pass(10 * time.Second)
			if pings := ada.pings.Load() - before; pings < 1 || pings > 2 {
				t.Fatalf("%d pings in 10 s", pings)
			}
		}
		n.expectLogged("disconnected")
	})
}

func TestASilentClientIsDroppedAfter20Seconds(t *testing.T) {
	for _, quietBefore := range []time.Duration{0, 3 * time.Second, 8 * time.Second, 10 * time.Second} {
		onNetwork(t, nil, func(n *network) {
			ada := n.join(home)
			n.pass(quietBefore)
			ada.send(`["session:ping"]`)
			ada.received("session:pong", `["session:pong"]`)
			ada.isCut.Store(true)

			n.pass(20*time.Second - time.Millisecond)
			n.expectLogged("disconnected")
			n.pass(2 * time.Millisecond)
			n.expectLogged("disconnected", "player 1 disconnected: connection_timeout: nothing was heard for 20s")
		})
	}
}

func TestAStalledServerBlamesNoClient(t *testing.T) {
	onNetwork(t, []string{"network.eventsPerSecond=0"}, func(n *network) {
		ada := n.join(home)
		n.Post(func() { <-time.After(time.Minute) })
		// These fill the loop's inbox, so the server stops reading the socket. A pipe has no buffer in which the
		// answers to pings could wait, so the pings are lost meanwhile.
		ada.isCut.Store(true)
		for range 2000 {
			ada.send(`["unheard"]`)
		}
		ada.isCut.Store(false)
		n.pass(time.Minute)
		n.expectLogged("disconnected")
	})
}

func TestAFastClientIsWarnedSecondsBeforeItIsDropped(t *testing.T) {
	onNetwork(t, nil, func(n *network) {
		ada := n.join(home)
		sendFor := func(seconds, hertz int) {
			for range seconds * hertz {
				ada.send(`["arena:input"]`)
				n.pass(time.Second / time.Duration(hertz))
			}
		}
		const warning = `["session:warning",{"code":"rate_limited","message":"...","eventsPerSecond":120}]`

		sendFor(10, 120)
		ada.received("session:")
		sendFor(6, 144)
		ada.received("session:", warning)
		n.expectLogged("warned", "warned player 1, who sends more than network.eventsPerSecond (120)")

		// A client that heeds the warning stays, and is warned afresh the next time.
		sendFor(5, 60)
		sendFor(11, 144)
		ada.received("session:", warning, `["session:closed","rate_limited: ..."]`)
	})
}

func TestOneAddressCannotTakeEveryHandshake(t *testing.T) {
	onNetwork(t, nil, func(n *network) {
		statuses := map[int]int{}
		for number := range 1200 {
			_, status := n.dial(fmt.Sprintf("[2001:db8::%x]:1", number), nil)
			statuses[status]++
		}
		if got := fmt.Sprint(statuses); got != "map[101:128 429:1072]" {
			t.Errorf("got %s", got)
		}
		if entries := n.log.FilterMessageSnippet("maximumHandshakesPerAddress").Len(); entries != 50 {
			t.Errorf("%d refusals were logged", entries)
		}
		n.join(elsewhere)

		n.pass(time.Minute)
		n.join("[2001:db8::1]:1")
	})
}

func TestPlayersAndLoopbackCountAsNoHandshake(t *testing.T) {
	onNetwork(t, []string{"network.maximumHandshakesPerAddress=1"}, func(n *network) {
		for range 3 {
			n.join(home)
			if _, status := n.dial("127.0.0.1:1", nil); status != http.StatusSwitchingProtocols {
				t.Fatalf("loopback got %d", status)
			}
		}

		// A connection that leaves its closing handshake unanswered counts again.
		lingering := n.join(home)
		lingering.isCut.Store(true)
		lingering.send("not a frame")
		synctest.Wait()
		if _, status := n.dial(home, nil); status != http.StatusTooManyRequests {
			t.Errorf("got %d", status)
		}
	})
}

func TestBehindAProxy(t *testing.T) {
	fromThePage := http.Header{"Origin": {"https://example.com"}, "X-Forwarded-For": {"192.0.2.1, 203.0.113.7"}}
	onNetwork(t, nil, func(n *network) {
		n.dial("127.0.0.1:1", fromThePage)
		n.expectLogged("refused", `refused a connection from 127.0.0.1:1: its page is from "https://example.com"`+
			`, and it asked for the host "127.0.0.1:7777"...set network.publicUrl...`)
	})

	settings := []string{"network.publicUrl=https://EXAMPLE.com:443/game/", "network.trustedProxies=127.0.0.1"}
	onNetwork(t, settings, func(n *network) {
		for _, address := range []string{"127.0.0.1:1", elsewhere} {
			p, _ := n.dial(address, fromThePage)
			p.send("{}")
			synctest.Wait()
		}
		n.dial("127.0.0.1:1", http.Header{"Origin": {"http://example.com"}})
		n.expectLogged("refused",
			"refused a connection from 203.0.113.7:0: malformed_frame...",
			"refused a connection from "+elsewhere+": malformed_frame...",
			`...its page is from "http://example.com"...`)
	})
}
