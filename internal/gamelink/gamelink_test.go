package gamelink_test

import (
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/host/ticket"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/enginetest"
	"github.com/readyroom/readyroom/internal/gamelink"
	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/stdlib"
)

var key = ticket.Key("a key for tests, of 32 bytes or more")

// linked is a host with a game that the test plays.
type linked struct {
	*enginetest.Host
	t       *testing.T
	game    *gamelink.Game
	session *gamelink.Session
	orders  []string
}

func start(t *testing.T, script string) *linked {
	l := &linked{t: t, game: gamelink.New("link", 0)}
	l.game.Tickets = key
	setup := enginetest.Setup{
		Modules: []host.Module{stdlib.Install},
		Game:    l.game,
		Permissions: []string{
			"network.events", "players.gate", "players.teleport", "players.labels", "players.life.read",
			"players.life.kill", "players.life.respawn", "players.life.freeze", "players.stats.apply",
			"players.life.revive", "players.life.resync", "players.identity.sensitive", "game.control", "game.command",
		},
	}
	l.Host = setup.Start(t, hosttest.Files{"r": `players = Open77.players
		` + script})
	return l
}

func (l *linked) attach(abilities ...string) {
	deliver := func(orders []gamelink.Order) {
		for _, order := range orders {
			encoded, _ := json.Marshal(order)
			l.orders = append(l.orders, string(encoded))
		}
	}
	l.Act(func() {
		var err error
		l.session, err = l.game.Open(gamelink.Hello{Name: "test", Abilities: abilities, ShowsChat: true}, deliver)
		if err != nil {
			l.t.Fatal(err)
		}
	})
}

func (l *linked) try(message string) (err error) {
	var report gamelink.Report
	if err := json.Unmarshal([]byte(message), &report); err != nil {
		l.t.Fatal(err)
	}
	l.Act(func() { err = l.session.Report(&report) })
	return err
}

func (l *linked) report(messages ...string) {
	l.t.Helper()
	for _, message := range messages {
		if err := l.try(message); err != nil {
			l.t.Fatal(err)
		}
	}
}

func (l *linked) expectOrders(want ...string) {
	l.t.Helper()
	got := l.orders
	l.orders = nil
	hosttest.ExpectLines(l.t, got, want...)
}

// run has the resource print the values of some Lua expressions.
func (l *linked) run(code string) {
	chunk, err := rt.Compile("test", "print("+code+")")
	if err != nil {
		l.t.Fatal(err)
	}
	l.Act(func() {
		i := l.Resource("r").Instance
		i.NewTask(engine.Origin{Kind: "test"}, chunk.Function(i.VM.Globals)).Start()
	})
}

// withAda returns a host whose game has every ability, and a player who has a body.
func withAda(t *testing.T, script string) *linked {
	l := start(t, script)
	l.attach(engine.OutsideAbilities.Names()...)
	l.report(joinAda, `{"type":"body","player":"a","position":{"x":1,"y":2,"z":3},"health":20,"maxHealth":20}`)
	l.orders = nil
	return l
}

const (
	joinAda = `{"type":"join","player":"a","name":"Ada","identifier":"game:Ada"}`
	joinBob = `{"type":"join","player":"b","name":"Bob","address":"203.0.113.7"}`
)

func TestAPlayerIsHeldUntilTheGateOpens(t *testing.T) {
	l := start(t, `Open77.ready.participate()
		RegisterCommand("go", function(id) Open77.ready.release(id) end)`)
	l.attach()
	l.report(joinAda)
	l.expectOrders(`{"type":"admit","player":"a","playerId":1,"identifier":"game:Ada"}`)
	l.report(`{"type":"chat","player":"a","text":"/go"}`)
	l.expectOrders(`{"type":"release","player":"a"}`)
}

func TestARefusalIsAKick(t *testing.T) {
	l := start(t, `AddEventHandler("onPlayerConnecting", function(who, deferrals)
		deferrals.done(who.name == "Bob" and "Not you." or nil)
	end)`)
	l.attach()
	signed, _ := key.Sign("7656", "Grace", l.Now().Add(time.Hour))
	l.report(joinBob, `{"type":"chat","player":"b","text":"crossed the kick"}`,
		`{"type":"join","player":"c","name":"C","ticket":"forged"}`,
		`{"type":"join","player":"d","name":"D","identifier":"game:D","ticket":"`+signed+`"}`)
	l.expectOrders(
		`{"type":"kick","player":"b","reason":"Not you."}`,
		`{"type":"kick","player":"c","reason":"ticket_invalid..."}`,
		`{"type":"admit","player":"d","playerId":1,"identifier":"7656"}`,
		`{"type":"release","player":"d"}`)
}

func TestWhatIsReportedDuringTheChecksCounts(t *testing.T) {
	l := start(t, `AddEventHandler("onPlayerConnecting", function(_, deferrals)
		deferrals.defer() Wait(100) deferrals.done()
	end)`)
	l.attach("bodies", "positions", "health", "sides")
	l.report(joinBob, `{"type":"side","player":"b","side":"t"}`,
		`{"type":"body","player":"b","position":{"x":1,"y":2,"z":3}}`, `{"type":"health","player":"b","health":7}`)
	l.Advance(time.Second)
	l.run(`players.side(1), players.position(1).y, players.getHealth(1).health, GetPlayerEndpoint(1)`)
	l.Expect("r: t 2.0 7.0 203.0.113.7:0")
}

func TestAnOrderChangesNothingUntilTheGameReports(t *testing.T) {
	l := withAda(t, `AddEventHandler("open77:playerDied", function(id, how) print(json.decode(how).weapon) end)`)
	const state = `players.isDead(1), players.side(1), players.getHealth(1).health`
	l.run(`players.setSide(1, "ct"), players.setSide(1, "ct"), players.setHealth(1, 50), players.kill(1)`)
	l.run(state)
	l.Expect("r: true true true true", "r: false nil 20.0")
	l.expectOrders(
		`{"type":"setSide","player":"a","side":"ct"}`,
		`{"type":"setHealth","player":"a","health":20}`,
		`{"type":"kill","player":"a"}`)

	l.report(`{"type":"side","player":"a","side":"ct"}`, `{"type":"died","player":"a"}`)
	l.run(state + `, players.respawn(1, { position = vec3(4, 5, 6), health = 0.5 })`)
	l.Expect("r: resource:r", "r: true ct 0.0 true")
	l.expectOrders(`{"type":"respawn","player":"a","position":{"x":4,"y":5,"z":6},"heading":0,"health":10}`)
	l.report(`{"type":"body","player":"a","health":10}`)
	l.run(state)
	l.Expect("r: false ct 10.0")
}

func TestATeleportSettlesWhenTheGameSaysSoOrFailsInTime(t *testing.T) {
	for want, happen := range map[string]func(l *linked){
		"r: {...\"x\":9.0...": func(l *linked) { l.report(`{"type":"done","id":1,"position":{"x":9,"y":0,"z":0}}`) },
		"r: blocked":          func(l *linked) { l.report(`{"type":"done","id":1,"error":"blocked"}`) },
		"r: timeout":          func(l *linked) { l.Advance(10 * time.Second) },
		"r: player_not_found": func(l *linked) { l.report(`{"type":"leave","player":"a"}`) },
		"r: game_detached":    func(l *linked) { l.attach() },
	} {
		l := withAda(t, `function go()
			local at, why = players.teleport(1, vec3(5000, 5000, 300)):await()
			return why or json.encode(at)
		end`)
		l.run(`go()`)
		l.expectOrders(`{"type":"teleport","id":1,"player":"a","position":{"x":5000,"y":5000,"z":300}}`)
		l.Expect()
		happen(l)
		l.Expect(want)
	}
}

func TestWhatTheGameCannotDoIsRefused(t *testing.T) {
	l := start(t, "")
	l.run(`select(2, players.teleport(1, vec3(0, 0, 0))), Open77.game.can("sides")`)
	l.attach("bodies", "sides")
	l.report(joinAda, `{"type":"body","player":"a"}`)
	l.run(`select(2, players.teleport(1, vec3(0, 0, 0))), Open77.game.can("sides")`)
	l.run(`players.position(1)`)
	l.run(`players.getLifeState(1).position, players.get(1).position, players.get(1).health`)
	l.run(`players.setArmor(1, 5)`)
	l.Expect(
		"r: game_not_attached false",
		"r: unsupported_by_game true",
		"r: nil unsupported_by_game",
		"r: nil nil nil",
		"r: false unsupported_by_game")
}

func TestAfterARestartEveryoneIsAdmittedAfreshAndOnce(t *testing.T) {
	l := withAda(t, `for _, event in ipairs({ "onPlayerConnected", "onPlayerDisconnected" }) do
		AddEventHandler(event, function(id, detail) print(event, detail) end)
	end`)
	l.attach()
	l.report(joinAda)
	l.Expect("r: onPlayerConnected Ada", "r: onPlayerDisconnected game_restarted", "r: onPlayerConnected Ada")
	l.expectOrders(`{"type":"admit"...`, `{"type":"release"...`)

	// The players of a host that stops stay on in the game.
	l.Close()
	l.expectOrders()
}

func TestABroadcastIsOneOrder(t *testing.T) {
	l := withAda(t, "")
	l.report(joinBob)
	l.orders = nil
	l.run(`Open77.chat.broadcast("hi"), Open77.chat.broadcast("hi"), Open77.chat.send(2, "psst"),
		TriggerClientEvent("hud", -1, { a = 1 }), players.setTag(1, "X"), players.setFrozen(1, true)`)
	l.report(`{"type":"chat","player":"a","text":"the game shows this by itself"}`)
	l.expectOrders(
		`{"type":"say","players":["a","b"],"everyone":true,"text":"hi"}`,
		`{"type":"say","players":["a","b"],"everyone":true,"text":"hi"}`,
		`{"type":"say","players":["b"],"text":"psst"}`,
		`{"type":"clientEvent","players":["a","b"],"everyone":true,"name":"hud","args":[{"a":1}]}`,
		`{"type":"label","player":"a","tag":"X"}`,
		`{"type":"freeze","player":"a"}`)
}

func TestOnlyTheGameSendsItsEvents(t *testing.T) {
	l := withAda(t, `AddEventHandler("readyroom:game:dug", function(node) print(source, node) end)
		AddEventHandler("readyroom:game:mapEnd", function(result) print(result.map, result.scores.ct) end)`)
	l.report(`{"type":"event","name":"dug","player":"a","args":["stone"]}`,
		`{"type":"clientEvent","player":"a","name":"readyroom:game:dug","args":["forged"]}`,
		`{"type":"mapStart","name":"dm1"}`, `{"type":"mapEnd","scores":{"ct":3,"t":1}}`)
	l.run(`TriggerEvent("readyroom:game:dug", "forged")`)
	l.Expect("r: 1 stone", "r: dm1 3", "WRN r: ...a script cannot send...", "r: false reserved_event")

	l.run(`Open77.game.command("give", "a\"; quit", 2):await()`)
	l.expectOrders(`{"type":"command","id":1,"name":"give","args":["a\"; quit",2]}`)
	l.report(`{"type":"done","id":1,"result":"given"}`)
	l.Expect("r: given")
}

func TestAWrongReportNamesItsField(t *testing.T) {
	l := withAda(t, "")
	for message, want := range map[string]string{
		`{"type":"dance","player":"a"}`:              "dance: type: ...",
		`{"type":"chat","text":"hi"}`:                "chat: player: ...",
		joinAda:                                      `join: player: "a" is on already`,
		`{"type":"health","player":"a","health":-1}`: "health: health: ...",
		`{"type":"event","name":"mapEnd"}`:           "event: name: ...",
		`{"type":"event","name":"x","args":5}`:       "event: args: ...",
	} {
		err := l.try(message)
		if err == nil {
			t.Fatalf("%s was taken", message)
		}
		hosttest.ExpectLines(t, []string{err.Error()}, want)
	}
}
