package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/clitest"
)

func TestTheShopAndTheChatOfTheManual(t *testing.T) {
	p := start(t, clitest.CopyManualPage(t, "chat.md"))
	p.typeLine("sim join Ada\nsim say 1 /buy tea")
	p.await(p.log, `"text":"Ada bought tea."`)
	p.await(p.log, `"title":"Shop","message":"Thank you."`)
	p.typeLine("sim say 1 free money\nsim say 1 hello")
	line, _ := p.await(p.log, `"type":"player"`)
	hosttest.ExpectLines(t, []string{line}, `..."text":"HELLO"...`)
	p.typeLine("stop loudchat\nsim say 1 quiet")
	p.await(p.log, `"text":"quiet"`)
}

func TestCheckLetsOnlyTheChatAnnounceLines(t *testing.T) {
	dir := clitest.CopyManualPage(t, "chat.md")
	write(t, filepath.Join(dir, "resources/shop/main.lua"), `TriggerEvent("chat:message", 1, "Ada", "forged")`)
	report, _ := exec.Command("readyroom", "check", dir).Output() // A finding makes it fail.
	hosttest.ExpectLines(t, strings.Split(strings.TrimSpace(string(report)), "\n"),
		"...shop/main.lua:1...only the host sends chat:message...")
}
