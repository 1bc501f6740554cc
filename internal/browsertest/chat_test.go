package browsertest

import (
	"path/filepath"
	"testing"

	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/clitest"
)

func TestThePageShowsNotificationsAndWhatAnyChatSends(t *testing.T) {
	dir := clitest.CopyManualPage(t, "chat.md")
	const manifest = `server_script "main.lua" permission "network.events"`
	clitest.WriteFile(t, filepath.Join(dir, "resources/extra/open77.lua"), manifest)
	clitest.WriteFile(t, filepath.Join(dir, "resources/extra/main.lua"), `
		RegisterNetEvent("chat:ready", function()
			TriggerClientEvent("chat:addMessage", source, "a bare line")
			TriggerClientEvent("open77:command:result", source, "pay", false, "no funds")
			for n = 1, 9 do
				Open77.notifications.send(source, { id = n, text = "notice", position = "top_right", duration = 0 })
			end
			Open77.notifications.update(9, { text = "<b>changed</b>", icon = "E$", type = "warning" })
			Open77.notifications.dismiss(2)
		end)`)
	server := clitest.Start(t, dir)

	player := openBrowser(t, "http://"+server.Address+"/#play")
	player.click("#join")
	player.awaitText("#chat-lines", "a bare line")
	player.awaitText("#chat-lines", "no funds")
	player.awaitText("#notifications .top_right", "<b>changed</b>")
	player.enter("#chat-line", "/buy tea")
	player.awaitText("#notifications .middle_left", "Thank you.")
	player.screenshot("notifications")
	hosttest.ExpectLines(t, []string{
		player.eval(`document.querySelectorAll("#notifications .top_right > *").length`),
		player.eval(`document.querySelector("#chat-suggestions option").label`),
	}, "7", "<item> Buy something.")

	server.TypeLine("stop extra\nsay stopped")
	player.awaitText("#chat-lines", "stopped")
	if left := player.eval(`document.querySelectorAll("#notifications .top_right > *").length`); left != "0" {
		t.Errorf("%s notifications outlived their resource", left)
	}
}
