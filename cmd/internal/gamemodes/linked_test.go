package gamemodes

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/internal/gamelink"
)

const countdown = 15 * time.Second

// quake has the abilities of a Quake 3 engine game.
var quake = []string{"bodies", "sides", "maps", "commands"}

// linked is a host that runs match, with a game on the link that the test plays. The game moves players between
// sides by itself, and leaves every order that has an id for the test to answer.
type linked struct {
	game
	session *gamelink.Session
	orders  []gamelink.Order
	// handled is how many of the orders the game has looked at.
	handled int
	// ignoresSides makes the game pass over orders to change a side.
	ignoresSides bool
}

// startLinked returns a host whose game has not attached. The test fails if the host logs an error, or warns that
// the game cannot do something, or if an event breaks the schema.
func startLinked(t *testing.T) *linked {
	l := &linked{game: start(t, planOf(t, "match", `game.kind="link"`), 1)}
	l.Recorder.Level = zap.WarnLevel
	t.Cleanup(func() {
		schema := schemaOf(t, "events.json")
		for _, event := range l.events() {
			must(t, schema.Validate(event))
		}
		l.Close()
		for _, entry := range l.Recorder.Entries() {
			if entry.Level >= zap.ErrorLevel || strings.Contains(entry.String(), "unsupported_by_game") {
				t.Error(entry, entry.Stack)
			}
		}
	})
	return l
}

func (l *linked) attach(abilities ...string) {
	deliver := func(orders []gamelink.Order) { l.orders = append(l.orders, orders...) }
	l.Loop.Run(func() {
		var err error
		hello := gamelink.Hello{Name: "test", Map: "dm1", Abilities: abilities, ShowsChat: true}
		l.session, err = gamelink.Of(l.Host).Open(hello, deliver)
		must(l.t, err)
	})
}

func (l *linked) detach() { l.Loop.Run(func() { l.session.Close("game_lost") }) }

func (l *linked) report(report gamelink.Report) {
	l.t.Helper()
	l.Loop.Run(func() { must(l.t, l.session.Report(&report)) })
	l.obey()
}

// obey carries out the new orders to change a side.
func (l *linked) obey() {
	for l.handled < len(l.orders) {
		order := l.orders[l.handled]
		l.handled++
		if order.Type == "setSide" && !l.ignoresSides {
			l.report(gamelink.Report{Type: gamelink.ReportSide, Player: order.Player, Side: order.Side})
		}
	}
}

// wait lets time pass, and then one tick more for the threads that it has started.
func (l *linked) wait(duration time.Duration) {
	l.Loop.Advance(duration + 50*time.Millisecond)
	l.obey()
}

// join connects players, whose keys, names and identifiers are the same.
func (l *linked) join(names ...string) {
	for _, name := range names {
		l.report(gamelink.Report{Type: gamelink.ReportJoin, Player: name, Name: name, Identifier: name})
		l.report(gamelink.Report{Type: gamelink.ReportBody, Player: name})
	}
	l.wait(0)
}

func (l *linked) say(name, line string) {
	l.report(gamelink.Report{Type: gamelink.ReportChat, Player: name, Text: line})
}

func (l *linked) startMap(name string) {
	l.report(gamelink.Report{Type: gamelink.ReportMapStart, Name: name})
}

func (l *linked) endMap(scores map[string]int) {
	l.report(gamelink.Report{Type: gamelink.ReportMapEnd, Scores: scores})
}

// given returns the orders of one type.
func (l *linked) given(kind string) []gamelink.Order {
	return slices.DeleteFunc(slices.Clone(l.orders), func(order gamelink.Order) bool { return order.Type != kind })
}

// answer reports the last order of a type as done or, with a failure, as refused.
func (l *linked) answer(kind, failure string) {
	l.t.Helper()
	orders := l.given(kind)
	if len(orders) == 0 {
		l.t.Fatalf("the game was given no %s", kind)
	}
	l.report(gamelink.Report{Type: gamelink.ReportDone, ID: orders[len(orders)-1].ID, Error: failure})
	l.wait(0)
}

// forget drops the orders so far, and with them what the players have been told.
func (l *linked) forget() {
	l.orders = nil
	l.handled = 0
}

func (l *linked) expectCount(kind string, want int) {
	l.t.Helper()
	if got := len(l.given(kind)); got != want {
		l.t.Fatalf("the game was given %s %d times, want %d", kind, got, want)
	}
}

// expectChat fails the test unless a player has been told some lines, in that order.
func (l *linked) expectChat(name string, want ...string) {
	l.t.Helper()
	var told []string
	for _, order := range l.given(gamelink.OrderSay) {
		if !slices.Contains(order.Players, name) {
			continue
		}
		told = append(told, order.Text)
		if len(want) > 0 && strings.HasPrefix(order.Text, want[0]) {
			want = want[1:]
		}
	}
	if len(want) > 0 {
		l.t.Fatalf("%s was not told %q, but %q", name, want[0], told)
	}
}

// tryLoad loads a match of Red (ada) against Blue (bob), and returns the refusal, or "" if there is none.
func (g game) tryLoad(fields object) string {
	config := object{
		"ready_mode": "manual",
		"roster": object{
			"team1":      object{"name": "Red", "players": []string{"ada"}},
			"team2":      object{"name": "Blue", "players": []string{"bob"}},
			"spectators": []string{"sam"},
		},
	}
	maps.Copy(config, fields)
	return g.refusal(object{"type": "load_match", "match": config})
}

func (g game) load(fields object) {
	g.t.Helper()
	if refusal := g.tryLoad(fields); refusal != "" {
		g.t.Fatal(refusal)
	}
}

// refusal sends a command, and returns the code and the detail of its error, or "" if it worked.
func (g game) refusal(command object) string {
	command["id"] = "c"
	failure, failed := g.command(command)["error"].(object)
	if !failed {
		return ""
	}
	return fmt.Sprint(failure["code"], ": ", failure["detail"])
}

// expectPhase takes "countdown" for the end of a warmup, and "free" for a server with no match.
func (g game) expectPhase(want string) {
	g.t.Helper()
	data := g.command(object{"type": "get_server_status", "id": "s"})["data"].(object)
	got := "free"
	if match, isLoaded := data["match"].(object); isLoaded {
		got = match["phase"].(string)
		if match["countdown"] == true {
			got = "countdown"
		}
	}
	if got != want {
		g.t.Fatalf("the match is in %s, want %s", got, want)
	}
}

func (g game) eventsOf(kind string) []object {
	return slices.DeleteFunc(g.events(), func(event object) bool { return event["type"] != kind })
}

// expectResult checks the only map_end, which is written as "REASON SCORE1:SCORE2 WINNER".
func (g game) expectResult(want string) {
	g.t.Helper()
	var got []string
	for _, end := range g.eventsOf("map_end") {
		got = append(got, fmt.Sprint(end["reason"], " ", end["team1_score"], ":", end["team2_score"], " ",
			end["winner_team"]))
	}
	if !slices.Equal(got, []string{want}) {
		g.t.Fatalf("the results are %q, want %q", got, want)
	}
}

func (l *linked) readyUp() {
	l.say("ada", "!ready")
	l.say("bob", "!ready")
}

// goLive plays from a countdown that has just begun to live play.
func (l *linked) goLive() {
	l.t.Helper()
	l.expectPhase("countdown")
	restarts := len(l.given("restartMap"))
	l.wait(countdown)
	if len(l.given("restartMap")) > restarts {
		l.expectPhase("countdown")
		l.answer("restartMap", "")
	}
	l.expectPhase("live")
}

// inWarmup returns a host whose match has both its players.
func inWarmup(t *testing.T, fields object, abilities ...string) *linked {
	l := startLinked(t)
	l.attach(abilities...)
	l.load(fields)
	l.join("ada", "bob")
	return l
}

func inLivePlay(t *testing.T, abilities ...string) *linked {
	l := inWarmup(t, nil, abilities...)
	l.readyUp()
	l.goLive()
	return l
}
