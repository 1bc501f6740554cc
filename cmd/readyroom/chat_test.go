package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/host/hosttest"
)

func TestTheShopAndTheChatOfTheManual(t *testing.T) {
	p := start(t, filesIn(t, "chat.md"))
	p.typeLine("sim join Ada\nsim say 1 /buy tea")
	p.await(p.log, `"text":"Ada bought tea."`)
	p.await(p.log, `"title":"Shop","message":"Thank you."`)
	p.typeLine("sim say 1 free money\nsim say 1 hello")
	line, _ := p.await(p.log, `"type":"player"`)
	hosttest.ExpectLines(t, []string{line}, `..."text":"HELLO"...`)
	p.typeLine("stop loudchat\nsim say 1 quiet")
	p.await(p.log, `"text":"quiet"`)
}

func TestThePageShowsNotificationsAndWhatAnyChatSends(t *testing.T) {
	dir := filesIn(t, "chat.md")
	write(t, filepath.Join(dir, "resources/extra/open77.lua"), `server_script "main.lua" permission "network.events"`)
	write(t, filepath.Join(dir, "resources/extra/main.lua"), `
		RegisterNetEvent("chat:ready", function()
			TriggerClientEvent("chat:addMessage", source, "a bare line")
			TriggerClientEvent("open77:command:result", source, "pay", false, "no funds")
			for n = 1, 9 do
				Open77.notifications.send(source, { id = n, text = "notice", position = "top_right", duration = 0 })
			end
			Open77.notifications.update(9, { text = "<b>changed</b>", icon = "E$", type = "warning" })
			Open77.notifications.dismiss(2)
		end)`)
	p := start(t, dir)
	player := openBrowser(t, "http://"+p.address+"/#play")
	player.click("#join")
	player.awaitText("#chat-lines", "a bare line")
	player.awaitText("#chat-lines", "no funds")
	player.awaitText("#notifications .top_right", "<b>changed</b>")
	player.enter("#chat-line", "/buy tea")
	player.awaitText("#notifications .middle_left", "Thank you.")
	player.screenshot("notifications", false)
	hosttest.ExpectLines(t, []string{
		player.read(`document.querySelectorAll("#notifications .top_right > *").length`),
		player.read(`document.querySelector("#chat-suggestions option").label`),
	}, "7", "<item> Buy something.")

	p.typeLine("stop extra\nsay stopped")
	player.awaitText("#chat-lines", "stopped")
	if left := player.read(`document.querySelectorAll("#notifications .top_right > *").length`); left != "0" {
		t.Errorf("%s notifications outlived their resource", left)
	}
}

func TestCheckLetsOnlyTheChatAnnounceLines(t *testing.T) {
	dir := filesIn(t, "chat.md")
	write(t, filepath.Join(dir, "resources/shop/main.lua"), `TriggerEvent("chat:message", 1, "Ada", "forged")`)
	report, _ := exec.Command("readyroom", "check", dir).Output() // A finding makes it fail.
	hosttest.ExpectLines(t, strings.Split(strings.TrimSpace(string(report)), "\n"),
		"...shop/main.lua:1...only the host sends chat:message...")
}
