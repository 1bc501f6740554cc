package load

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

const unlimited = "network.eventsPerSecond=0"

// record is about 100 bytes of JSON.
const record = `{"id":1234,"name":"Ada Lovelace","ready":true,"position":{"x":1.5,"y":-20.25,"z":3},"tags":["a","b"]}`

func records(count int) string {
	if count == 1 {
		return record
	}
	return "[" + strings.Join(slices.Repeat([]string{record}, count), ",") + "]"
}

// compare has both servers do the same work in turn, and reports their CPU time for a message.
func compare(b *testing.B, ours, bare *server, players, messages int, work func(crowd) error) {
	var oursCPU, bareCPU time.Duration
	ourClients := ours.connect(players)
	bareClients := bare.connect(players)
	for b.Loop() {
		oursCPU += ours.cpuDuring(func() { must(b, work(ourClients)) })
		bareCPU += bare.cpuDuring(func() { must(b, work(bareClients)) })
	}
	b.ReportMetric(float64(oursCPU)/float64(b.N*messages), "ns/op")
	b.ReportMetric(float64(bareCPU)/float64(b.N*messages), "bare-ns/op")
	b.ReportMetric(float64(oursCPU)/float64(bareCPU), "x-bare")
}

// BenchmarkRoundTrip has each client send a table, which a Lua handler sends back, and wait for it.
func BenchmarkRoundTrip(b *testing.B) {
	const echo = opener + ` RegisterNetEvent("echo", function(value) TriggerClientEvent("echo", source, value) end)`
	for _, size := range []struct{ players, records int }{{100, 1}, {1, 1}, {1000, 1}, {100, 10}, {100, 100}} {
		b.Run(fmt.Sprintf("%d-players/%d-bytes", size.players, 100*size.records), func(b *testing.B) {
			ours := startReadyroom(b, map[string]string{"echo": echo}, unlimited)
			bare := startBare(b, "echo")
			frame := `["echo",` + records(size.records) + "]"
			rounds := max(5000/size.players/size.records, 5)
			compare(b, ours, bare, size.players, size.players*rounds, func(clients crowd) error {
				return clients.each(rounds, func(c *client) error { return c.ask(frame, "echo") })
			})
		})
	}
}

// BenchmarkBroadcast sends one frame to 1,000 players, and the next once all have it.
func BenchmarkBroadcast(b *testing.B) {
	const players = 1000
	const shout = opener + ` RegisterNetEvent("shout", function(value) TriggerClientEvent("shout", -1, value) end)`
	for _, count := range []int{1, 10, 100} {
		b.Run(fmt.Sprintf("%d-bytes", 100*count), func(b *testing.B) {
			ours := startReadyroom(b, map[string]string{"shout": shout}, unlimited)
			bare := startBare(b, "broadcast")
			compare(b, ours, bare, players, players, func(clients crowd) error {
				must(b, clients[0].send(`["shout",`+records(count)+"]"))
				return clients.each(1, func(c *client) error { return c.await("shout") })
			})
		})
	}
}

const participant = `
	Open77.ready.participate({ reason = "loading" })
	AddEventHandler("onPlayerConnected", function(id)
		local session = Open77.ready.hold(id, "loading")
		Wait(0)
		Open77.ready.release(id, session)
	end)`

// BenchmarkJoinBurst connects everyone at once through ten participants, up to the last open gate.
func BenchmarkJoinBurst(b *testing.B) {
	resources := map[string]string{"opener": opener}
	for n := range 10 {
		resources[fmt.Sprint("participant", n)] = participant
	}
	for _, players := range []int{500, 5000} {
		b.Run(fmt.Sprint(players), func(b *testing.B) {
			var cpu time.Duration
			for b.Loop() {
				b.StopTimer()
				s := startReadyroom(b, resources)
				var clients crowd
				b.StartTimer()
				cpu += s.cpuDuring(func() { clients = s.connect(players) })
				b.StopTimer()
				s.expectNoFaultsBut("hitch")
				clients.leave()
				b.StartTimer()
			}
			b.ReportMetric(float64(cpu)/float64(b.N*players), "cpu-ns/join")
		})
	}
}

// BenchmarkIdle reports the resident memory of a server with nobody on, what a silent
// connection adds, and the CPU time of a second with those connections.
func BenchmarkIdle(b *testing.B) {
	const players = 2000
	for b.Loop() {
		s := startReadyroom(b, map[string]string{"opener": opener})
		empty := s.residentKiB()
		status, err := s.process.NewStatus()
		must(b, err)
		b.ReportMetric(float64(status.RssFile)/(1<<20), "MiB-of-program")
		for range players / 20 {
			s.connect(20)
		}
		b.ReportMetric(empty/1024, "MiB")
		b.ReportMetric((s.residentKiB()-empty)/players, "KiB/connection")
		<-time.After(time.Second) // for the last collection
		b.ReportMetric(float64(s.cpuDuring(func() { <-time.After(time.Second) })), "cpu-ns/s")
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkSave times a save of a resource up to a frame from its new code.
func BenchmarkSave(b *testing.B) {
	const lines = `function f%d(a, b)
	if a > b then return { a = a, name = 'x' .. b } end
	return a * b + 1
end
`
	for _, count := range []int{1000, 10000} {
		b.Run(fmt.Sprintf("%d-lines", count), func(b *testing.B) {
			var script strings.Builder
			for n := range count / strings.Count(lines, "\n") {
				fmt.Fprintf(&script, lines, n)
			}
			s := startReadyroom(b, map[string]string{"opener": opener, "edited": ""})
			clients := s.connect(1)
			for version := 0; b.Loop(); version++ {
				must(b, save(s.dir, "edited", fmt.Sprintf(`%s TriggerClientEvent("saved", -1, %d)`, &script, version)))
				must(b, clients.each(1, func(c *client) error { return c.await("saved") }))
			}
		})
	}
}
