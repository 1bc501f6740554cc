package stdlib_test

import (
	"testing"

	"github.com/readyroom/readyroom/host/hosttest"
)

func TestChatArrivesInOrderUnlessCancelled(t *testing.T) {
	h := setup.Start(t, files{"a": `
		AddEventHandler("chatMessage", function(_, _, text) if text == "spam" then CancelEvent() end end)
		Open77.chat.onMessage(print)`})
	ada := h.Join("ada")
	ada.Say("spam")
	ada.Say(" he\x1bllo\n")
	h.Expect("a: 1 ada hello")
	hosttest.ExpectLines(t, ada.Received("chat:"), `["chat:addMessage",{"type":"player","author":"ada","text":"hello","playerId":1}]`)
}

func TestSendingChat(t *testing.T) {
	h, ada := play(t, `Open77.chat.send("1", "one") Open77.chat.broadcast({text = "two", author = "Bot", color = {1, 2, 3}})
		TriggerEvent("chat:addMessage", -1, {args = {"Bot", "three"}}) Open77.chat.clear(1)
		print(Open77.chat.send(7, "x")) print(Open77.chat.send(1, {})) print(CancelEvent())`)
	h.Expect("a: false invalid_chat_target", "WRN ...", "a: false invalid_chat_message", "a: false not_in_cancellable_event")
	hosttest.ExpectLines(t, ada.Received("chat:"), `...{"type":"system","author":"server","text":"one"}]`,
		`...{"text":"two","author":"Bot","color":[1,2,3],"type":"system"}]`, `..."author":"Bot","text":"three"}]`, `["chat:clear"]`)
}

func TestCommands(t *testing.T) {
	h := setup.Start(t, files{"b": `RegisterCommand("give", error)`, "a": `
		RegisterCommand("Give", function(id, args, raw) print(id, args.n, args[2], raw) end)
		RegisterCommand("ban", print, true)
		print(pcall(RegisterCommand, "give", print)) print(pcall(RegisterCommand, "a b", print))`})
	h.Expect(`a: false duplicate command "give"`, "a: false invalid command name ...", "WRN b: the command give stays with a...")
	ada := h.Join("ada")
	ada.Say(`/GIVE it's "two words"`)
	ada.Say("/ban 1")
	ada.Say("/giv")
	h.Expect(`a: 1 2 two words GIVE it's "two words"`)
	hosttest.ExpectLines(t, ada.Received("chat:"), "...You may not use /ban...", `...Unknown command /giv; did you mean \"give\"?...`)
}
