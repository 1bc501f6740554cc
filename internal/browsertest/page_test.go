package browsertest

import (
	"fmt"
	"math"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/readyroom/readyroom/internal/clitest"
)

func startExample(t *testing.T, name string) *clitest.Command {
	return clitest.Start(t, clitest.CopyExample(t, name))
}

func loginLink(t *testing.T, server *clitest.Command) string {
	return strings.TrimSpace(clitest.Run(t, server.Dir, 0, "exec", "login"))
}

func TestAnOperatorFindsAndFreesAHeldPlayer(t *testing.T) {
	server := startExample(t, "lobby")
	visitor := openBrowser(t, "http://"+server.Address)
	visitor.awaitText("main", "Sign in")

	link := loginLink(t, server)
	operator := visitor.open(link)
	operator.awaitText("#player-list", "Nobody is here")
	_, code, _ := strings.Cut(link, "code=")
	if status, _ := server.Request("", "/page/login", `{"code": "`+code+`"}`); status != http.StatusUnauthorized {
		t.Errorf("a used link gives %d", status)
	}

	server.TypeLine("sim join Ada\nsim spawn 1\nsim join Bob\nsim join Cy\nsim spawn 3")
	operator.awaitText("#player-list", "Cy")
	server.TypeLine("sim say 2 /role solo\nsim say 3 /role techie")
	operator.awaitText("#player-list", "has not reported a body")
	operator.awaitText(".held", "held by creator")
	operator.screenshotForDocs("page")

	operator.do(phoneScreen)
	operator.screenshot("phone")
	if operator.eval("document.documentElement.scrollWidth > innerWidth") != "false" {
		t.Error("the page is wider than a phone")
	}
	operator.do(desktopScreen)

	operator.enter(".held button.release", "")
	server.Await(server.Log, "placed player 1")

	operator.click(`nav a[href="#resources"]`)
	operator.click("#resource-lobby button.reload")
	server.Await(server.Log, "[lobby] reloaded")
	clitest.WriteFile(t, filepath.Join(server.Dir, "resources/lobby/main.lua"), "if")
	operator.awaitText("#resource-lobby", "main.lua:1")
	operator.screenshot("resources")

	operator.click("#sign-out")
	operator.awaitText("main", "Sign in")
}

func TestPlayersTextStaysText(t *testing.T) {
	const markup = `<img src=x onerror=document.title=1>`
	server := startExample(t, "lobby")
	operator := openBrowser(t, loginLink(t, server))

	player := operator.open("http://" + server.Address + "/#play")
	player.eval(`document.getElementById("join-name").value = "<b>\x1b[2J</b>\nINF forged"`)
	player.click("#join")
	player.awaitText("#chat-lines", "Choose a role")
	player.enter("#chat-line", markup)
	player.awaitText("#chat-lines", markup)

	operator.toFront()
	operator.awaitText("#player-list", "<b>")
	operator.click(`nav a[href="#log"]`)
	operator.awaitText("#log-lines", "<b>")
	operator.screenshot("log")
	operator.click(`nav a[href="#console"]`)
	operator.enter("#console-line", "status")
	operator.awaitText("#console-lines", "<b>")
	for _, each := range []tab{operator, player} {
		if count := each.eval(`document.querySelectorAll("main img, main b").length`); count != "0" {
			t.Errorf("%s elements were made of players' text", count)
		}
	}

	printed := clitest.Run(t, server.Dir, 0, "exec", "status")
	server.Quit()
	for line := range server.Log {
		printed += line + "\n"
	}
	if strings.Contains(printed, "\x1b") || strings.Contains(printed, "\nINF forged") {
		t.Errorf("a player's control characters reached the terminal: %q", printed)
	}
}

func TestTwoTabsReadyUpToACountdown(t *testing.T) {
	server := startExample(t, "match")
	operator := openBrowser(t, loginLink(t, server))
	operator.click(`nav a[href="#match"]`)
	operator.awaitText("#match-body", "Red against Blue")

	links := operator.eval(`[...document.querySelectorAll("a.join")].map((a) => a.href).join(" ")`)
	var player tab
	for link := range strings.SplitSeq(links, " ") {
		player = operator.open(link)
		player.awaitText("#board", "NOT READY")
		player.screenshot("warmup")
		player.enter("#chat-line", "!ready")
	}
	player.awaitText("#banner", "The match starts")

	operator.toFront()
	operator.awaitText("#match-body", "countdown")
	operator.screenshot("match")
}

// locateBot returns the angle in radians from player 1 to player 2, who is a bot, and the bot's health.
func locateBot(t *testing.T, server *clitest.Command) (angle, health float64) {
	const script = `
		local me, bot = Open77.players.position(1), Open77.players.position(2)
		local angle = math.atan(bot.y - me.y, bot.x - me.x)
		return ("%f %f"):format(angle, Open77.arena.body(2).health)`
	server.TypeLine("lua practice " + strings.Join(strings.Fields(script), " "))
	reply, _ := server.Await(server.Replies, "")
	_, err := fmt.Sscan(strings.Trim(reply, `"`), &angle, &health)
	clitest.Must(t, err)
	return angle, health
}

// middleOfArena returns the point of the window at which the page draws the local player.
func (b tab) middleOfArena() (x, y float64) {
	const script = `[document.getElementById("arena").getBoundingClientRect()]
		.map(({ x, y, width, height }) => (x + width / 2) + " " + (y + height / 2))`
	_, err := fmt.Sscan(b.eval(script), &x, &y)
	clitest.Must(b.t, err)
	return x, y
}

func TestAPlayerAddsABotAndHitsIt(t *testing.T) {
	server := startExample(t, "practice")

	// A slow bot is easy to hit.
	operator := openBrowser(t, loginLink(t, server))
	operator.click(`nav a[href="#tunables"]`)
	operator.do(chromedp.Focus(chromedp.CSS(`input[aria-label="botSpeed"]`)))
	operator.eval(`document.activeElement.select()`)
	operator.do(chromedp.KeyEvent("20\r"))
	operator.awaitText("#tunable-list", "Reset")
	operator.screenshot("tunables")

	player := operator.open("http://" + server.Address + "/#play")
	player.enter("#join-name", "Ada")
	player.awaitText("#banner", "Practice")
	player.enter("#chat-line", "!bot 1")
	player.awaitText("#board tr:nth-child(3)", "%")

	// The player holds the button down and follows the bot with the pointer, until it has lost much of its health.
	const pointerDistance = 150
	const hurtHealth = 110
	middleX, middleY := player.middleOfArena()
	point := func(kind input.DispatchMouseEventType, angle float64) {
		x := middleX + pointerDistance*math.Cos(angle)
		y := middleY - pointerDistance*math.Sin(angle)
		player.do(chromedp.MouseEvent(kind, x, y, chromedp.ButtonLeft))
	}
	point(input.DispatchMouseEventTypeMousePressed, 0)
	clitest.Eventually(t, func() string { return "the bot is not hurt" }, func() bool {
		angle, health := locateBot(t, server)
		point(input.DispatchMouseEventTypeMouseMoved, angle)
		return health < hurtHealth
	})
	player.screenshotForDocs("practice")

	const showsDamageDealt = `[...document.querySelectorAll("#board tr")]
		.find((row) => row.cells[0].innerText === "Ada")
		.cells[3].innerText >= 60`
	clitest.Eventually(t, func() string { return player.textOf("#board") }, func() bool {
		return player.eval(showsDamageDealt) == "true"
	})
}

func TestThePageShowsARealGameAndDoesNotOfferToPlay(t *testing.T) {
	dir := t.TempDir()
	clitest.WriteFile(t, filepath.Join(dir, "server.jsonc"), `{ "game": { "kind": "link" } }`)
	server := clitest.Start(t, dir)
	visitor := openBrowser(t, "http://"+server.Address+"/#play")
	visitor.awaitText("main", "with its game's own client")

	operator := visitor.open(loginLink(t, server))
	operator.awaitText("#game-status", "not attached")
	const hello = `{"version": 1, "session": "s", "first": 1, "messages": [
		{"type": "hello", "name": "<b>Cave</b>", "map": "deep"}]}`
	server.Request(server.Secret("game-token"), "/game", hello)
	operator.awaitText("#game-status", "<b>Cave</b> is attached, on the map deep.")
	operator.screenshot("game")

	if shown := operator.textOf("body"); strings.Contains(shown, "Join in a new tab") {
		t.Errorf("the page offers to play:\n%s", shown)
	}
}
