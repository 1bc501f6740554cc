package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/readyroom/readyroom/internal/clitest"
)

// Questions for the game's server, and the answer for a player who is in the lobby. The lobby is in mid-air, above
// ground whose top is at 2.5.
const (
	luantiPlace      = `return core.pos_to_string(ada:get_pos())`
	luantiIsAnchored = `return ada:get_attach() ~= nil`
	luantiStones     = `return ada:get_inventory():get_stack("main", 1):get_count()`
	luantiLobby      = "(100,2.5,200)"
)

// joinHeld connects Ada, and waits until the creator has asked her for a role.
func (r *luantiRig) joinHeld() {
	r.t.Helper()
	clitest.AwaitLine(r.t, r.server.lines, "Attached to Readyroom")
	r.startClient()
	r.awaitHeld()
}

func (r *luantiRig) awaitHeld() {
	r.t.Helper()
	r.awaitTold("Choose a role")
	r.awaitAnswer(luantiIsAnchored, "true")
	r.expectOnePlayer()
}

func (r *luantiRig) chooseRole() {
	r.t.Helper()
	r.say("/role solo")
	r.awaitInLobby()
}

func (r *luantiRig) awaitInLobby() {
	r.t.Helper()
	r.awaitTold("Welcome to the lobby, Ada.")
	r.awaitAnswer(luantiPlace, luantiLobby)
	r.awaitAnswer(luantiIsAnchored, "false")
	r.expectOnePlayer()
}

func (r *luantiRig) expectOnePlayer() {
	r.t.Helper()
	ids := r.call("players.all", "[]")
	if !regexp.MustCompile(`^\[\d+\]`).MatchString(ids) {
		r.t.Fatalf("the players are %s", ids)
	}
}

// expectAnswer asks the game's server once.
func (r *luantiRig) expectAnswer(source, want string) {
	r.t.Helper()
	if got := r.ask(source); got != want {
		r.t.Fatalf("%s is %q, not %q", source, got, want)
	}
}

func TestTheLobbyHoldsAndPlacesALuantiPlayer(t *testing.T) {
	r := newLuantiRig(t)
	r.startServer()
	r.joinHeld()

	// The same keys that do nothing here move, dig and place further down.
	const lookAtTheGround = `ada:set_look_vertical(0.7)`
	keepPressing := func() { time.Sleep(700 * time.Millisecond) }
	spawn := r.ask(luantiPlace)
	r.ask(lookAtTheGround)
	r.press("w", "up", keepPressing)
	r.expectAnswer(luantiPlace, spawn)

	// The server refuses even a client that believes that it may interact.
	r.ask(`core.notify_authentication_modified("Ada")`)
	r.press("g", "dig", keepPressing)
	r.expectAnswer(luantiStones, "50")
	r.press("u", "place", keepPressing)
	r.expectAnswer(luantiStones, "50")
	r.expectAnswer(`ada:set_hp(1) ada:punch(ada, 1, { damage_groups = { fleshy = 5 } }) return ada:get_hp()`, "20")

	// A change of privileges during the hold must not store the hidden one as revoked.
	r.ask(`local privs = core.get_player_privs("Ada") privs.fly = true core.set_player_privs("Ada", privs)`)
	accounts, err := os.ReadFile(r.path("world/auth.txt"))
	must(t, err)
	expectText(t, string(accounts), "fly", "interact")

	r.say("/privs")
	r.awaitTold("Privileges of")
	for _, line := range []string{`Bob: !ready`, `a"; quit`, `"}],"type":"leave"`, `<Bob> /role solo`} {
		r.say(line)
		r.awaitTold("<Ada> " + line)
	}
	r.say("<ESC>(c@#f00)red <ESC>(T@__builtin)text<ESC>E")
	if told := r.awaitTold("red"); told != "<Ada> red text" {
		t.Errorf("Ada was told %q", told)
	}
	r.expectAnswer(luantiIsAnchored, "true")

	r.chooseRole()
	r.awaitResult("players.position", "[1]", `"y":200`)
	r.ask(lookAtTheGround)
	r.press("u", "place", func() { r.host.await(r.host.log, `readyroom:game:place ["probe:stone"`) })
	r.press("g", "dig", func() { r.host.await(r.host.log, `readyroom:game:dig ["probe:stone"`) })
	r.press("w", "up", func() { r.awaitAnswer(`return ada:get_pos().z ~= 200`, "true") })

	creator := filepath.Join(r.host.dir, "resources", "creator", "main.lua")
	edit(t, creator, "choose(id, args[1])", `Open77.chat.send(id, "You have a role, player " .. id .. ".")`)
	r.host.await(r.host.log, "reloaded")
	r.say("/role techie")
	r.awaitTold("You have a role, player 1.")

	r.host.typeLine("ban 1 digging")
	clitest.AwaitLine(t, r.client.lines, "digging")
	r.awaitAnswer(`return ada`, "nil")
	r.rejoin("banned")
	r.awaitAnswer(`return ada`, "nil")
}

func TestLuantiCarriesOutOrders(t *testing.T) {
	r := newLuantiRig(t)
	r.startServer()
	r.joinHeld()
	expectText(t, r.call("players.identifier", "[1]"), `"luanti:Ada"`)
	r.chooseRole()

	// A frozen player can be moved, and stays frozen. This target is inside the rock.
	r.call("players.setFrozen", "[1, true]")
	r.awaitAnswer(luantiIsAnchored, "true")
	const deep = `[1, {"x": -300, "y": 40, "z": -20}, {"heading": 180}]`
	expectText(t, r.call("players.teleport", deep), `"x":-300`, `"y":40`, `"z":2.5`)
	r.awaitAnswer(luantiPlace, "(-300,2.5,40)")
	r.awaitAnswer(`return math.floor(ada:get_look_dir().x + 0.5)`, "-1")
	r.awaitAnswer(luantiIsAnchored, "true")
	expectText(t, r.call("players.teleport", `[1, {"x": 0, "y": 0, "z": 500}]`), "no_ground")
	expectText(t, r.call("players.teleport", `[1, {"x": 40000, "y": 0, "z": 0}]`), "invalid_position")
	r.call("players.setFrozen", "[1, false]")
	r.awaitAnswer(luantiIsAnchored, "false")

	r.call("players.setTag", `[1, "VIP"]`)
	r.awaitAnswer(`return ada:get_nametag_attributes().text`, "[VIP] Ada")

	r.call("players.setHealth", "[1, 7]")
	r.awaitAnswer(`return ada:get_hp()`, "7")
	r.call("players.damage", "[1, 2]")
	r.awaitResult("players.getHealth", "[1]", `"health":5`)
	r.call("players.heal", "[1, 100]")
	r.awaitAnswer(`return ada:get_hp()`, "20")
	r.call("players.kill", "[1]")
	r.awaitResult("players.getLifeState", "[1]", `"dead"`)
	r.call("players.respawn", `[1, {"position": {"x": 20, "y": 30, "z": 3}, "health": 0.5}]`)
	r.awaitResult("players.getLifeState", "[1]", `"alive"`)
	r.awaitAnswer(luantiPlace, "(20,2.5,30)")
	r.expectAnswer(`return ada:get_hp()`, "10")

	// The game's own deaths and respawns are reported too.
	r.ask(`ada:set_hp(0, { type = "fall" })`)
	r.awaitResult("players.getLifeState", "[1]", `"fall"`)
	r.ask(`ada:respawn()`)
	r.awaitResult("players.getLifeState", "[1]", `"alive"`)

	r.ask(`readyroom.register_command("echo", function(...) return { ... } end)`)
	r.ask(`readyroom.register_command("broken", error)`)
	for arguments, want := range map[string]string{
		`["give", 1, "probe:stone", 3]`: "3.0 nil",
		`["give", 1, "probe:stone 99"]`: "unknown_item",
		`["give", 9, "probe:stone"]`:    "player_not_found",
		`["setTime", 12]`:               "true nil",
		`["setTime", "noon"]`:           "invalid_argument",
		`["os.exit()"]`:                 "unknown_command",
		`["broken"]`:                    "command_failed",
		`["echo", "a\"; quit"]`:         `["a\"; quit"]`,
	} {
		expectText(t, r.call("game.command", arguments), want)
	}
	r.expectAnswer(luantiStones, "53")
}

func TestLuantiOutlivesReadyroom(t *testing.T) {
	r := newLuantiRig(t)
	r.startServer("secure.readyroom_release_after = 4")
	r.joinHeld()

	// Killed while Ada is held. The new host asks her again.
	r.host.kill()
	r.restartHost()
	r.awaitHeld()
	r.chooseRole()

	// Killed while she is released. She plays on, until a host that has forgotten her role holds her.
	r.host.kill()
	clitest.AwaitLine(t, r.server.lines, "does not answer")
	r.expectAnswer(luantiIsAnchored, "false")
	r.say("anyone there?")
	r.awaitTold("<Ada> anyone there?")
	r.restartHost()
	r.awaitHeld()

	// Killed for good while she is held.
	r.host.kill()
	clitest.AwaitLine(t, r.server.lines, "Nobody is held")
	r.awaitAnswer(luantiIsAnchored, "false")
	r.ask(`ada:set_look_vertical(0.7)`)
	r.press("g", "dig", func() { clitest.AwaitLine(t, r.server.lines, "Ada digs") })
	r.restartHost()
	r.awaitHeld()
}

func TestReadyroomOutlivesLuanti(t *testing.T) {
	r := newLuantiRig(t)
	r.startServer()
	r.joinHeld()

	// Killed while Ada is held.
	r.kill(r.server)
	r.startServer()
	r.joinHeld()
	r.chooseRole()

	// Killed while she is released. The host remembers her role.
	r.kill(r.server)
	r.startServer()
	clitest.AwaitLine(t, r.server.lines, "Attached to Readyroom")
	r.startClient()
	r.awaitInLobby()
}

func TestALuantiAccountIsAGuestUntilItIsAMember(t *testing.T) {
	r := newLuantiRig(t)
	r.startServer("secure.readyroom_member_privilege = member")
	r.joinHeld()
	expectText(t, r.call("players.identifier", "[1]"), `"guest:luanti:Ada"`)
	expectText(t, r.call("players.endpoint", "[1]"), "127.0.0.1")

	r.ask(`core.set_player_privs("Ada", { member = true }) core.kick_player("Ada")`)
	r.awaitResult("players.identifier", "[1]", "null")
	r.rejoin("Choose a role")
	ids, _, _ := strings.Cut(r.call("players.all", "[]"), " ")
	expectText(t, r.call("players.identifier", ids), `"luanti:Ada"`)
}

func TestLuantiRepeatsAndLosesNothingOnABrokenConnection(t *testing.T) {
	r := newLuantiRig(t)

	// The host gets every request, but every third answer is lost.
	var answers atomic.Int64
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: r.host.address})
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }
	proxy.ModifyResponse = func(*http.Response) error {
		if answers.Add(1)%3 == 0 {
			return io.ErrUnexpectedEOF
		}
		return nil
	}
	lossy := httptest.NewUnstartedServer(proxy)
	lossy.Config.SetKeepAlivesEnabled(false) // The game's HTTP client would hide a failure on a reused connection.
	lossy.Start()
	t.Cleanup(lossy.Close)
	r.startServer("secure.readyroom_url = " + lossy.URL + "/game")
	r.joinHeld()

	r.ask(`local count = 0 readyroom.register_command("count", function() count = count + 1 return count end)`)
	for count := 1; count <= 6; count++ {
		expectText(t, r.call("game.command", `["count"]`), fmt.Sprintf("%d.0 nil", count))
	}
	expectText(t, r.call("players.all", "[]"), "[1]")
}

func TestTheLuantiModNamesAWrongSetting(t *testing.T) {
	r := newLuantiRig(t)
	for setting, want := range map[string]string{
		"secure.readyroom_token = not-the-token": "Readyroom refused the token",
		"secure.readyroom_token =":               "Set secure.readyroom_token",
		"secure.http_mods =":                     "Add readyroom to secure.http_mods",
	} {
		r.startServer(setting, "secure.readyroom_release_after = 2")
		_, lines := clitest.AwaitLine(t, r.server.lines, "Nobody is held")
		r.kill(r.server)

		log := strings.Join(lines, "\n")
		hasAToken := strings.Contains(log, "not-the-token") || strings.Contains(log, r.host.secret("game-token"))
		if strings.Count(log, "[readyroom]") != 1 || !strings.Contains(log, want) || hasAToken {
			t.Errorf("with %q, the log is:\n%s", setting, log)
		}
	}
}
