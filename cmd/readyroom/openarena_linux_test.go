package main

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/readyroom/readyroom/internal/clitest"
)

func TestOpenArenaPlayersAreHeldReleasedAndBanned(t *testing.T) {
	a := startOpenArena(t)
	ticket := strings.TrimSpace(clitest.Run(t, a.dir, 0, "ticket", "user:ada"))
	ada := a.join("Ada", "+setu", "ticket", ticket)
	a.expect("GetPlayerIdentifier(1)", "user:ada")
	a.expect("GetPlayerEndpoint(1)", "127.0.0.1")
	a.TypeLine("ready")
	a.Await(a.Replies, "choosing_a_team")

	ada.types("team red")
	ada.sees("entered the game")
	ada.isOn("Spectator")

	script := filepath.Join(a.dir, "resources", "door", "main.lua")
	clitest.EditFile(t, script, "Welcome, %s!", "Grüß dich, %s!")
	ada.sees("Gruss dich, Ada!")
	ada.says("/play blue")
	ada.isOn("Blue")
	a.expect("Open77.players.side(1)", "ct")

	// Neither a bot, nor a restart, nor another map is a new visit.
	a.TypeLine(`lua witness show(Open77.game.command("addbot", "sarge", 1, "red"))`)
	ada.sees("Sarge")
	a.TypeLine("lua witness show(Open77.game.restartMap())")
	a.logs("answer\ttrue")
	a.TypeLine(`lua witness show(Open77.game.changeMap("nowhere; quit"))`)
	a.logs("unknown_map")
	a.TypeLine(`lua witness show(Open77.game.changeMap("oa_dm3"))`)
	a.logs("started oa_dm3")
	a.TypeLine(`lua witness for n = 1, 20 do Open77.chat.send(1, ("word "):rep(30) .. "line " .. n) end`)
	ada.sees("line 20")
	a.expect(`table.concat(GetPlayers(), ",") .. " " .. Open77.players.side(1)`, "1 ct")

	a.TypeLine("ban 1 camping")
	ada.sees("camping")
	ada.seesMenu()
	ada.connects()
	ada.sees("CL_InitCGame")
	ada.sees("banned: camping")
	ada.seesMenu()
	a.expect("#GetPlayers()", "0")

	a.Quit()
	a.awaitNoGame()
}

func TestOpenArenaNamesNeverActAsSomeoneElse(t *testing.T) {
	a := startOpenArena(t)
	a.TypeLine(`lua witness show(Open77.game.command("set", "g_minNameChangePeriod", 0))`)
	bob := a.join("Bob")
	eve := a.join("Eve")

	for _, name := range []string{"Bob: /me", "Bob: !ready", "^1Bob^7: x", "say: Bob: /me x", "ClientDisconnect: 0"} {
		eve.types(`name "` + name + `"`)
		bob.sees("renamed to " + name)
		eve.says("/me one")
		a.logs("name:Eve says one")
		eve.types(`say_team "/me two"`)
		a.logs("name:Eve says two")
	}

	// The game refuses a name that is in use, other than this one. The later of the two loses it.
	eve.types("name Bob")
	eve.sees("already in use")
	bob.types("name UnnamedPlayer")
	eve.sees("renamed to UnnamedPlayer")
	eve.types("name UnnamedPlayer")
	eve.sees("Another player has your name")
	bob.says("/me three")
	a.logs("name:Bob says three")
	eve.says("/me four")
	a.logs("name:Eve says four")

	eve.says("/me a; quit")
	eve.sees("you said a")
	a.TypeLine(`lua witness Open77.chat.send(2, 'a"; quit\nquit')`)
	eve.sees("a'; quit")
	a.TypeLine(`lua witness show(Open77.game.command("say", 'a"; quit'))`)
	a.logs("invalid_argument")

	// A newcomer in Bob's name does not take his seat.
	eve.types("disconnect")
	a.logs("gone 2")
	eve.types("name Bob")
	eve.connects()
	eve.sees("Another player has your name")
	bob.says("/me five")
	a.logs("name:Bob says five")
	a.expect("GetPlayerIdentifier(1)", "name:Bob")
}

// killGame kills the dedicated server, and waits until it is back with nobody on.
func (a *openArena) killGame() {
	a.t.Helper()
	clitest.Must(a.t, syscall.Kill(a.gameProcess, syscall.SIGKILL))
	a.awaitNoGame()
	a.awaitGame()
	a.expect("#GetPlayers()", "0")
}

// killReadyroom kills Readyroom, checks that the game goes too and tells its players, and starts both again.
func (a *openArena) killReadyroom(players ...*gamer) {
	a.t.Helper()
	a.Kill()
	for _, player := range players {
		player.sees("Received signal")
		player.seesMenu()
	}
	a.awaitNoGame()
	a.run()
}

// rejoin has players connect again, and checks that each is held and is counted once.
func (a *openArena) rejoin(ada, bob *gamer) {
	a.t.Helper()
	ada.connects()
	bob.connects()
	ada.sees("Press T")
	bob.sees("Press T")
	a.expect("#GetPlayers()", "2")
}

func TestOpenArenaSurvivesKillsWithPlayersHeldAndReleased(t *testing.T) {
	a := startOpenArena(t)
	ada := a.join("Ada")
	bob := a.join("Bob")
	for _, kill := range []func(){a.killGame, func() { a.killReadyroom(ada, bob) }} {
		ada.says("/play red")
		ada.isOn("Red")
		kill()
		a.rejoin(ada, bob)
	}
	bob.says("/play blue")
	bob.isOn("Blue")
}

// startMatch loads the example's roster, and has its two players join.
func startMatch(t *testing.T) (a *openArena, ada, bob *gamer) {
	a = startOpenArena(t)
	a.loadRoster()
	return a, a.join("Ada"), a.join("Bob")
}

func (a *openArena) loadRoster() {
	a.TypeLine("match load @roster.jsonc")
	a.Await(a.Replies, "Foxes: name:Bob")
}

// enter has both players pass the door. Each asks for the other's team, and the roster overrules them.
func enter(ada, bob *gamer) {
	ada.says("/play red")
	bob.says("/play blue")
	ada.isOn("Blue")
	bob.isOn("Red")
}

func readyUp(ada, bob *gamer) {
	ada.says("!ready")
	ada.sees("Ada is ready (1/2)")
	bob.says("!ready")
	ada.sees("The match starts in 15 seconds")
}

func TestOpenArenaPlaysAMatchToTheGamesOwnScore(t *testing.T) {
	a, ada, bob := startMatch(t)
	enter(ada, bob)
	bob.types("kill") // The restart wipes this out.
	a.logs("name:Bob has died")
	readyUp(ada, bob)
	bob.sees("The match is live")

	// These clients cannot aim, so Bob loses a point, and the limit is lowered to meet the score.
	bob.types("kill")
	a.logs("name:Bob has died")
	a.TypeLine(`lua witness Open77.game.command("set", "fraglimit", -1)`)
	a.logs("ended by fraglimit, ct 0, t -1")
	ada.sees("The match is over: Owls 0, Foxes -1.")

	_, events := a.Request(a.Secret("token"), "/control/events?from=0", "")
	expectText(t, events, `"map_end"`, `"played"`, `"team1_score":0`, `"team2_score":-1`)
}

func TestOpenArenaSurvivesKillsInEachPhaseOfAMatch(t *testing.T) {
	for _, victim := range []string{"the game", "Readyroom"} {
		t.Run(victim, func(t *testing.T) {
			a, ada, bob := startMatch(t)
			killAndReturn := func() {
				if victim == "the game" {
					a.killGame()
				} else {
					a.killReadyroom(ada, bob)
					a.loadRoster()
				}
				a.rejoin(ada, bob)
				enter(ada, bob)
			}

			enter(ada, bob)
			ada.says("!ready")
			ada.sees("Ada is ready (1/2)")
			killAndReturn()

			readyUp(ada, bob)
			killAndReturn()

			readyUp(ada, bob)
			ada.sees("The match is live")
			killAndReturn()

			readyUp(ada, bob)
		})
	}
}
