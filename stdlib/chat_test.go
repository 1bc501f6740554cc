package stdlib_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/host/hosttest"
)

func TestChatArrivesInOrderUnlessCancelled(t *testing.T) {
	h := setup.Start(t, files{"a": `
		AddEventHandler("chatMessage", function(id, _, text) if id == 1 and text == "spam" then CancelEvent() end end)
		Open77.chat.onMessage(function(id, ...) print(math.type(id), id, ...) end)`})
	ada := h.Join("ada")
	ada.Say("spam")
	ada.Say(" he\x1bllo\n")
	h.Expect("a: integer 1 ada hello")
	hosttest.ExpectLines(t, ada.Received("chat:"),
		`["chat:addMessage",{"type":"player","author":"ada","text":"hello","playerId":1}]`)
}

func TestSendingChat(t *testing.T) {
	h, ada := play(t, `
		Open77.chat.send("1", "one")
		Open77.chat.broadcast({text = "two", author = "Bot", color = {1, 2, 3}})
		TriggerEvent("chat:addMessage", -1, {args = {"Bot", "three"}})
		Open77.chat.send(nil, "four")
		TriggerEvent("chat:broadcast", "five")
		TriggerEvent("chat:setEnabled", false, 1)
		print(Open77.chat.clear(1))`)
	h.Expect("a: true")
	hosttest.ExpectLines(t, ada.Received("chat:"),
		`...{"type":"system","author":"server","text":"one"}]`,
		`...{"text":"two","author":"Bot","color":[1,2,3],"type":"system"}]`,
		`..."author":"Bot","text":"three"}]`, `..."four"}]`, `..."five"}]`,
		`["chat:setEnabled",false]`, `["chat:clear"]`)
}

// expectRefusals runs each call for a connected player, and checks its results and that nothing was sent.
func expectRefusals(t *testing.T, results map[string]string) {
	t.Helper()
	for call, want := range results {
		t.Run(call, func(t *testing.T) {
			h, ada := play(t, "print("+call+")")
			said := h.Said()
			hosttest.ExpectLines(t, said[max(len(said)-1, 0):], "a: "+want)
			hosttest.ExpectLines(t, ada.Received(""))
		})
	}
}

func TestChatRefusals(t *testing.T) {
	expectRefusals(t, map[string]string{
		`Open77.chat.send(7, "x")`:                                "false invalid_chat_target",
		`Open77.chat.send("ada", "x")`:                            "false invalid_chat_target",
		`Open77.chat.clear({})`:                                   "false invalid_chat_target",
		`Open77.chat.send(1, {})`:                                 "false invalid_chat_message",
		`Open77.chat.send(1, "")`:                                 "false invalid_chat_message",
		`Open77.chat.broadcast(("x"):rep(4097))`:                  "false invalid_chat_message",
		`Open77.chat.broadcast({text = "x", color = print})`:      "false event_payload_not_serializable",
		`TriggerEvent("chat:addMessage", 1)`:                      "false invalid_chat_message",
		`Open77.chat.onMessage("print")`:                          "nil invalid_chat_handler",
		`Open77.chat.addSuggestion(1, "")`:                        "false invalid_chat_command",
		`Open77.chat.addSuggestion(1.5, "/a")`:                    "false invalid_chat_target",
		`Open77.chat.addSuggestion(1, "/a", {})`:                  "false invalid_chat_suggestion",
		`Open77.chat.addSuggestion(1, "/a", "Help.", "item")`:     "false invalid_chat_suggestion",
		`Open77.chat.addSuggestions(1, "/a")`:                     "false invalid_chat_suggestion",
		`Open77.chat.addSuggestions(1, {command = "/a"})`:         "false invalid_chat_suggestion",
		`Open77.chat.addSuggestions(1, {{command = "/a"}, {}})`:   "false invalid_chat_suggestion",
		`Open77.chat.removeSuggestion(1)`:                         "false invalid_chat_command",
		`TriggerEvent("chat:message", 1, "ada", "I am the chat")`: "false reserved_event",
	})
}

func TestSuggestionsReachLaterJoinersAndEndWithTheirResource(t *testing.T) {
	h := setup.Start(t, files{"a": `
		Open77.chat.addSuggestion(-1, "/buy", "Buys.", {{name = "item", optional = true}})
		Open77.chat.addSuggestions(-1, {{command = "/sell"}, {name = "/old", params = {}}})
		Open77.chat.removeSuggestion("/old")
		RegisterNetEvent("chat:ready", function()
			print(Open77.chat.addSuggestions(source, {{command = "/own", help = "Mine.", parameters = {}}}))
		end)`})
	ada := h.Join("ada")
	ada.Emit(`["chat:ready"]`)
	h.Expect("a: true")
	h.Stop("a")
	hosttest.ExpectLines(t, ada.Received("chat"),
		`["chat:addSuggestion","/buy","Buys.",[{"name":"item","optional":true}]]`,
		`["chat:addSuggestion","/sell","",[]]`,
		`["chat:addSuggestions",[{"command":"/own","help":"Mine.","parameters":[]}]]`,
		`["chat:removeSuggestion","/buy"]`, `["chat:removeSuggestion","/sell"]`)
	hosttest.ExpectLines(t, h.Join("bob").Received("chat"))
}

func TestTheBuiltInChatIsOffUntilTheResourceThatSaidSoEnds(t *testing.T) {
	h := setup.Start(t, files{"a": `TriggerEvent("chat:setServerEnabled", false)`, "mode": readyMode})
	ada := h.Join("ada")
	ada.Say("one")
	ada.Say("!ready")
	h.Stop("a")
	ada.Say("two")
	h.Expect("mode: ready 1")
	hosttest.ExpectLines(t, ada.Received("chat:"), `..."two"...`)
}

func TestCommands(t *testing.T) {
	h := setup.Start(t, files{"b": `RegisterCommand("give", error)`, "a": `
		RegisterCommand("Give", function(id, args, raw) print(id, args.n, args[2], raw) end)
		RegisterCommand("ban", print, true)
		print(pcall(RegisterCommand, "give", print)) print(pcall(RegisterCommand, "a b", print))`})
	h.Expect(`a: false duplicate command "give"`, "a: false invalid command name ...",
		"WRN b: the command give stays with a...")
	ada := h.Join("ada")
	ada.Say(`/GIVE it's "two words"`)
	ada.Say("/ban 1")
	ada.Say("/giv")
	h.Expect(`a: 1 2 two words GIVE it's "two words"`)
	hosttest.ExpectLines(t, ada.Received("chat:"),
		"...You may not use /ban...", `...Unknown command /giv; did you mean \"give\"?...`)
}

func TestAClientSendsACommandAsWordsAndGetsOneResult(t *testing.T) {
	h := setup.Start(t, files{"mode": readyMode, "a": `
		RegisterCommand("give", function(id, args) print(id, args.n, table.concat(args, "|")) end)
		RegisterCommand("ban", print, true)`})
	ada := h.Join("ada")
	for _, each := range []struct{ words, result string }{
		{`"give", "two words", "", 5`, `"give two words  5",true,"queued by a"`},
		{`"/give 'a b' c"`, `"give 'a b' c",true,"queued by a"`},
		{`"ready"`, `"ready",true,"queued by chatCommand"`},
		{`"ban", "2"`, `"ban 2",false,"permission_denied:command.ban"`},
		{`"quit"`, `"quit",false,"unknown_command"`},
		{`"give", {}`, `"",false,"invalid_command"`},
		{`""`, `"",false,"invalid_command"`},
		{fmt.Sprintf(`"give", %q`, strings.Repeat("x", 257)), `"",false,"invalid_command"`},
		{fmt.Sprintf(`"give%s"`, strings.Repeat(" x", 32)), `"give x...",false,"invalid_command"`},
	} {
		ada.Received("")
		ada.Emit(`["open77:command:execute", ` + each.words + `]`)
		hosttest.ExpectLines(t, ada.Received(""), `["open77:command:result",`+each.result+`]`)
	}
	h.Expect("a: 1 3 two words||5", "a: 1 2 a b|c", "mode: ready 1")
}
