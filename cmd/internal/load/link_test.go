package load

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"

	"github.com/readyroom/readyroom/cmd/internal/secrets"
)

const (
	linkPlayers = 128
	// linkStep is the time between two reports of everyone's position.
	linkStep = time.Second / 20
)

// ponger answers the chat line "/ping".
const ponger = `RegisterCommand("ping", function(id) Open77.chat.send(id, "pong") end)`

// linkedGame is a game on a WebSocket of the game link, with linkPlayers players.
type linkedGame struct {
	b      *testing.B
	server *server
	socket *websocket.Conn
	// sent and ack are the numbers of the last report and of the last order.
	sent, ack int
}

func attachGame(b *testing.B) *linkedGame {
	s := startReadyroom(b, map[string]string{"ponger": ponger}, "game.kind=link")
	header := http.Header{"Authorization": {"Bearer " + secrets.GameToken.Find(s.dir)}}
	socket, _, err := websocket.Dial(b.Context(), "ws://"+s.address+"/game", &websocket.DialOptions{HTTPHeader: header})
	must(b, err)
	socket.SetReadLimit(-1)
	b.Cleanup(func() { _ = socket.CloseNow() })

	g := &linkedGame{b: b, server: s, socket: socket}
	g.send(`{"type":"hello","abilities":["bodies","positions"]}`)
	for n := range linkPlayers {
		g.send(
			fmt.Sprintf(`{"type":"join","player":"p%d","name":"Player %[1]d"}`, n),
			fmt.Sprintf(`{"type":"body","player":"p%d"}`, n),
		)
		g.await("release")
	}
	return g
}

func (g *linkedGame) send(messages ...string) {
	const format = `{"version":1,"session":"s","ack":%d,"first":%d,"messages":[%s]}`
	frame := fmt.Appendf(nil, format, g.ack, g.sent+1, strings.Join(messages, ","))
	g.sent += len(messages)
	must(g.b, g.socket.Write(g.b.Context(), websocket.MessageText, frame))
}

// await reads until all reports are acknowledged, and an order of a type has come, unless that is "".
func (g *linkedGame) await(wanted string) {
	for {
		_, frame, err := g.socket.Read(g.b.Context())
		must(g.b, err)
		var answer struct {
			Ack      int
			Messages []struct{ Type, Text string }
		}
		must(g.b, json.Unmarshal(frame, &answer, json.MatchCaseInsensitiveNames(true)))
		g.ack += len(answer.Messages)
		for _, order := range answer.Messages {
			if order.Type == "invalid" || order.Type == "say" && order.Text != "pong" {
				g.b.Fatalf("unexpected: %s", frame)
			}
			if order.Type == wanted {
				wanted = ""
			}
		}
		if wanted == "" && answer.Ack == g.sent {
			return
		}
	}
}

// positions returns reports that have everyone's position between them, in full precision.
func positions(playersPerReport int) (reports []string) {
	var bodies []string
	for n := range linkPlayers {
		at := 1000 / (float64(n) + 0.7)
		const format = `{"player":"p%d","x":%v,"y":%v,"z":%v,"heading":%v}`
		bodies = append(bodies, fmt.Sprintf(format, n, at, -at/3, at/7, at/11))
		if len(bodies) == playersPerReport {
			reports = append(reports, `{"type":"positions","bodies":[`+strings.Join(bodies, ",")+`]}`)
			bodies = nil
		}
	}
	return reports
}

// BenchmarkLinkPositions reports the share of a core that the server takes while everyone moves.
func BenchmarkLinkPositions(b *testing.B) {
	for _, playersPerReport := range []int{linkPlayers, 1} {
		b.Run(fmt.Sprint(playersPerReport, " in a report"), func(b *testing.B) {
			g := attachGame(b)
			reports := positions(playersPerReport)
			steps := time.Tick(linkStep)
			cpu := g.server.cpuDuring(func() {
				for b.Loop() {
					<-steps
					g.send(reports...)
					g.await("")
				}
			})
			b.ReportMetric(100*cpu.Seconds()/(float64(b.N)*linkStep.Seconds()), "%core")
			b.ReportMetric(0, "ns/op")
			g.server.expectNoFaultsBut("hitch")
		})
	}
}

// BenchmarkLinkChat times a chat command up to its answer, 100 times a second while everyone moves. Every fifth
// line is sent right behind the positions, and so waits for them.
func BenchmarkLinkChat(b *testing.B) {
	const linesPerStep = 5
	g := attachGame(b)
	reports := positions(linkPlayers)
	lines := time.Tick(linkStep / linesPerStep)

	var latencies []time.Duration
	cpu := g.server.cpuDuring(func() {
		for n := 0; b.Loop(); n++ {
			<-lines
			if n%linesPerStep == 0 {
				g.send(reports...)
			}
			began := time.Now()
			g.send(fmt.Sprintf(`{"type":"chat","player":"p%d","text":"/ping"}`, n%linkPlayers))
			g.await("say")
			latencies = append(latencies, time.Since(began))
		}
	})
	b.ReportMetric(percentile(latencies, 50).Seconds()*1000, "p50-ms")
	b.ReportMetric(percentile(latencies, 99).Seconds()*1000, "p99-ms")
	b.ReportMetric(float64(cpu)/float64(b.N), "cpu-ns/line")
	b.ReportMetric(0, "ns/op")
}
