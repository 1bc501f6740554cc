package quake3

import (
	"fmt"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/host/ticket"
	"github.com/readyroom/readyroom/internal/enginetest"
	"github.com/readyroom/readyroom/internal/gamelink"
	"github.com/readyroom/readyroom/stdlib"
)

const testMarker = "0123456789ABCDEF"

var testKey = ticket.Key("a key for tests, of 32 bytes or more")

// standIn is a host with a driver, whose game the test scripts. It prints what OpenArena 0.8.8 prints.
type standIn struct {
	*enginetest.Host
	t      *testing.T
	driver *driver
	// unread is what the driver has written and the game has not read. commands has what the game has run.
	unread   string
	commands []string
	// replies has the records that the game prints for a command.
	replies map[string][]string
	failure error
}

func testHost(t *testing.T, script string) (*enginetest.Host, *Server) {
	game := gamelink.New("quake3", Abilities)
	game.Tickets = testKey
	setup := enginetest.Setup{
		Modules: []host.Module{stdlib.Install},
		Game:    game,
		Permissions: []string{
			"network.events", "players.labels", "players.disconnect", "players.life.read",
			"players.identity.sensitive", "game.control", "game.command",
		},
	}
	h := setup.Start(t, hosttest.Files{"r": `
		RegisterCommand("me", function(id, args) print(id .. " says " .. table.concat(args, " ")) end)
		function show(promise) CreateThread(function() print(promise:await()) end) end
		` + script})
	return h, &Server{Host: h.Host, Game: game}
}

func startStandIn(t *testing.T, mod, script string) *standIn {
	h, server := testHost(t, script)
	g := &standIn{Host: h, t: t, replies: map[string][]string{}}
	write := func(text string) { g.unread += text }
	g.driver = newDriver(server, testMarker, write, func(why error) { g.failure = why })
	g.Act(g.driver.start)
	g.prints("Server: dm1\n", "gamename: "+mod+"\n")
	g.ran(setupCommand)
	return g
}

func (g *standIn) prints(records ...string) {
	for _, record := range records {
		g.Act(func() { g.driver.read(record) })
	}
}

// frame reads the game's stdin as the engine does, and runs what it finds.
func (g *standIn) frame() {
	input := g.unread
	g.unread = ""
	for ; input != ""; input = input[blockBytes:] {
		for line := range strings.SplitSeq(input[:blockBytes-1], "\n") {
			line = strings.TrimSpace(line)
			if marker, isEcho := strings.CutPrefix(line, "echo "); isEcho {
				g.prints(marker + "\n")
			} else if line != "" {
				g.commands = append(g.commands, line)
				g.prints(g.replies[line]...)
			}
		}
	}
}

// settle runs frames until the driver has nothing to send, and returns the commands that have not been checked.
func (g *standIn) settle() []string {
	for g.unread != "" {
		g.frame()
	}
	commands := g.commands
	g.commands = nil
	return commands
}

func (g *standIn) ran(want ...string) {
	g.t.Helper()
	if got := g.settle(); strings.Join(got, "\n") != strings.Join(want, "\n") {
		g.t.Fatalf("the game ran %q, not %q", got, want)
	}
}

func userinfo(slot int, name string, on team) string {
	const rest = `\model\sarge\hmodel\sarge\g_redteam\\g_blueteam\\c1\4\c2\5\hc\100\w\0\l\0\tt\0\tl\0\id\AB`
	return fmt.Sprintf(`ClientUserinfoChanged: %d n\%s\t\%d%s`+"\n", slot, name, on, rest)
}

func began(slot int) string { return fmt.Sprintf("ClientBegin: %d\n", slot) }

// connects has a spectator connect, with more keys and values in their userinfo.
func (g *standIn) connects(slot int, name string, pairs ...string) {
	dump := []string{"userinfo\n", "--------\n", fmt.Sprintf("%-20s ", "ip"), fmt.Sprintf("192.0.2.%d:5\n", slot+1)}
	for ; len(pairs) > 0; pairs = pairs[2:] {
		dump = append(dump, fmt.Sprintf("%-20s ", pairs[0]), pairs[1]+"\n")
	}
	g.replies[fmt.Sprintf("dumpuser %d", slot)] = dump
	g.prints(userinfo(slot, name, teamSpectator), fmt.Sprintf("ClientConnect: %d\n", slot))
}

func (g *standIn) joins(slot int, name string, pairs ...string) {
	g.connects(slot, name, pairs...)
	g.settle()
	g.prints(began(slot))
}

func chat(name, text string) []string {
	return []string{"say: " + name + ": " + text + "\n", name + "^7\x19: " + text + "\n"}
}

func teamChat(name, text string) []string {
	return []string{"sayteam: " + name + ": " + text + "\n", "\x19(" + name + "^7\x19) (Hall)\x19: " + text + "\n"}
}
