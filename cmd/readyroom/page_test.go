package main

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

func (p *process) loginLink() string { return strings.TrimSpace(runIn(p.t, p.dir, 0, "exec", "login")) }

func (b tab) toFront() {
	b.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, page.BringToFront, cdp.Empty{})
		return err
	}))
}

func TestAnOperatorFindsAndFreesAHeldPlayer(t *testing.T) {
	p := start(t, copyOf(t, "lobby"))
	stranger := openBrowser(t, "http://"+p.address)
	stranger.awaitText("main", "Sign in")
	link := p.loginLink()
	b := stranger.open(link)
	b.awaitText("#player-list", "Nobody is here")
	_, code, _ := strings.Cut(link, "code=")
	if status, _ := p.ask("", "/page/login", `{"code": "`+code+`"}`); status != http.StatusUnauthorized {
		t.Errorf("a used link gives %d", status)
	}

	p.typeLine("sim join Ada\nsim spawn 1\nsim join Bob\nsim join Cy\nsim spawn 3")
	b.awaitText("#player-list", "Cy")
	p.typeLine("sim say 2 /role solo\nsim say 3 /role techie")
	b.awaitText("#player-list", "has not reported a body")
	b.awaitText(".held", "held by creator")
	b.screenshot("page", true)
	b.do(chromedp.EmulateViewport(390, 760))
	if b.screenshot("phone", false); b.read("document.documentElement.scrollWidth > innerWidth") != "false" {
		t.Error("the page is wider than a phone")
	}
	b.do(chromedp.EmulateViewport(1200, 640))
	b.enter(".held button.release", "")
	p.await(p.log, "placed player 1")

	b.click(`nav a[href="#resources"]`)
	b.click("#resource-lobby button.reload")
	p.await(p.log, "[lobby] reloaded")
	write(t, filepath.Join(p.dir, "resources/lobby/main.lua"), "if")
	b.awaitText("#resource-lobby", "main.lua:1")
	b.screenshot("resources", false)

	b.click("#sign-out")
	b.awaitText("main", "Sign in")
}

func TestPlayersTextStaysText(t *testing.T) {
	const markup = `<img src=x onerror=document.title=1>`
	p := start(t, copyOf(t, "lobby"))
	b := openBrowser(t, p.loginLink())
	player := b.open("http://" + p.address + "/#play")
	player.read(`document.getElementById("join-name").value = "<b>\x1b[2J</b>\nINF forged"`)
	player.click("#join")
	player.awaitText("#chat-lines", "Choose a role")
	player.enter("#chat-line", markup)
	player.awaitText("#chat-lines", markup)
	b.toFront()
	b.awaitText("#player-list", "<b>")
	b.click(`nav a[href="#log"]`)
	b.awaitText("#log-lines", "<b>")
	b.screenshot("log", false)
	b.click(`nav a[href="#console"]`)
	b.enter("#console-line", "status")
	b.awaitText("#console-lines", "<b>")
	for _, each := range []tab{b, player} {
		if count := each.read(`document.querySelectorAll("main img, main b").length`); count != "0" {
			t.Errorf("%s elements were made of players' text", count)
		}
	}
	shown := runIn(t, p.dir, 0, "exec", "status")
	p.quit()
	for line := range p.log {
		shown += line + "\n"
	}
	if strings.Contains(shown, "\x1b") || strings.Contains(shown, "\nINF forged") {
		t.Errorf("%q", shown)
	}
}

func TestTwoTabsReadyUpToACountdown(t *testing.T) {
	p := start(t, copyOf(t, "match"))
	b := openBrowser(t, p.loginLink())
	b.click(`nav a[href="#match"]`)
	b.awaitText("#match-body", "Red against Blue")
	var last tab
	for _, link := range strings.Split(b.read(`[...document.querySelectorAll("a.join")].map((a) => a.href).join(" ")`), " ") {
		last = b.open(link)
		last.awaitText("#board", "NOT READY")
		last.screenshot("warmup", false)
		last.enter("#chat-line", "!ready")
	}
	last.awaitText("#banner", "The match starts")
	b.toFront()
	b.awaitText("#match-body", "countdown")
	b.screenshot("match", false)
}

func TestAPlayerAddsABotAndHitsIt(t *testing.T) {
	p := start(t, copyOf(t, "practice"))
	operator := openBrowser(t, p.loginLink())
	operator.click(`nav a[href="#tunables"]`)
	operator.do(chromedp.Focus(chromedp.CSS(`input[aria-label="botSpeed"]`)))
	operator.read(`document.activeElement.select()`)
	operator.do(chromedp.KeyEvent("20\r"))
	operator.awaitText("#tunable-list", "Reset")
	operator.screenshot("tunables", false)

	b := operator.open("http://" + p.address + "/#play")
	b.enter("#join-name", "Ada")
	b.awaitText("#banner", "Practice")
	b.enter("#chat-line", "!bot 1")
	b.awaitText("#board tr:nth-child(3)", "%")
	var middleX, middleY float64
	_, err := fmt.Sscan(b.read(`(({x, y, width, height}) => (x + width / 2) + " " + (y + height / 2))(arena.getBoundingClientRect())`), &middleX, &middleY)
	must(t, err)
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, middleX+50, middleY, chromedp.ButtonLeft))
	eventually(t, func() string { return "the bot is not hurt" }, func() bool {
		p.typeLine(`lua practice local P = Open77.players local me, bot = P.position(1), P.position(2)` +
			` return ("%f %d"):format(math.atan(bot.y - me.y, bot.x - me.x), Open77.arena.body(2).health // 1)`)
		reply, _ := p.await(p.replies, "")
		var angle, health float64
		_, err := fmt.Sscan(strings.Trim(reply, `"`), &angle, &health)
		must(t, err)
		b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, middleX+150*math.Cos(angle), middleY-150*math.Sin(angle), chromedp.ButtonLeft))
		return health < 110
	})
	b.screenshot("practice", true)
	eventually(t, func() string { return b.read("board.innerText") }, func() bool {
		return b.read(`[...board.querySelectorAll("tr")].find((row) => row.cells[0].innerText === "Ada").cells[3].innerText >= 60`) == "true"
	})
}
