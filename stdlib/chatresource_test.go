package stdlib_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/enginetest"
)

// plainChat shows lines itself, and tells no other resource.
const plainChat = `
	RegisterNetEvent("chat:submit", function(text)
		if text ~= "spam" then TriggerClientEvent("chat:addMessage", -1, {text = "plain " .. text}) end
	end)`

// fullChat asks the others about each line, and carries their messages.
const fullChat = `
	local function show(target, message)
		TriggerClientEvent("chat:addMessage", target, {text = "full " .. (message.text or message)})
	end
	RegisterNetEvent("chat:submit", function(text)
		local id, name = source, GetPlayerName(source)
		local verdict = TriggerCancellableEvent("chatMessage", id, name, text)
		if verdict ~= nil and verdict:await() then return end
		TriggerEvent("chat:message", id, name, text)
		show(-1, text)
	end)
	AddEventHandler("chat:addMessage", show)
	for _, event in ipairs({"clear", "addSuggestion", "removeSuggestion", "setEnabled", "setServerEnabled"}) do
		AddEventHandler("chat:" .. event, function(...) print(event, json.encode({...})) end)
	end`

// readyMode takes commands the way the bundled gamemodes do.
const readyMode = `
	local function onChat(id, _, line)
		if line:find("^[!./]ready$") then CancelEvent() print("ready", id) end
	end
	AddEventHandler("chatMessage", onChat)
	AddEventHandler("chatCommand", onChat)`

// shown takes the text of the lines that a player got since the last look.
func shown(c *enginetest.Client) (lines []string) {
	text := regexp.MustCompile(`"text":"([^"]*)"`)
	for _, frame := range c.Received("chat:addMessage") {
		lines = append(lines, text.FindStringSubmatch(frame)[1])
	}
	return lines
}

func TestTheBuiltInChatStepsAsideWhileAResourceIsTheChat(t *testing.T) {
	h := setup.Start(t, files{"chat": plainChat, "a": onGo(`Open77.chat.send(source, "sent")`)})
	ada := h.Join("ada")
	ada.Say("hi")
	ada.Say("spam")
	ada.Say(" /login secret")
	ada.Emit(`["go"]`)
	h.Save(files{"chat": "if"})
	ada.Say("still")
	h.Stop("chat")
	ada.Say("spam")
	hosttest.ExpectLines(t, shown(ada), "plain hi", "Unknown command /login", "sent", "plain still", "spam")
}

func TestTheChatAsksAndTellsEveryResourceOnce(t *testing.T) {
	for _, hostWide := range []string{"false", "true"} {
		h := setup.Start(t, files{"chat": fullChat, "mute": `
			AddEventHandler("chatMessage", function(id, _, text)
				print("asked", math.type(id), text)
				if text == "spam" then CancelEvent() end
			end)
			Open77.chat.onMessage(print)` + onGo(`TriggerEvent("chat:addMessage", source, "event")`),
		}, "resources.hostWideEvents="+hostWide)
		ada := h.Join("ada")
		ada.Say("spam")
		ada.Say("hi")
		ada.Emit(`["go"]`)
		h.Expect("mute: asked integer spam", "mute: asked integer hi", "mute: 1 ada hi")
		hosttest.ExpectLines(t, shown(ada), "full hi", "full event")
	}
}

func TestWhatResourcesSendGoesThroughTheChat(t *testing.T) {
	h := setup.Start(t, files{"chat": fullChat, "a": onGo(`
		Open77.chat.send(source, "one")
		Open77.chat.broadcast({text = "two"})
		Open77.chat.send(0, "for the console alone")
		Open77.chat.addSuggestion(nil, "/buy", "Buys.")
		Open77.chat.clear("1")
		TriggerEvent("chat:setEnabled", false, 1)
		TriggerEvent("chat:setServerEnabled", false)
		TriggerEvent("chat:clear", "team red")`)})
	ada := h.Join("ada")
	ada.Emit(`["go"]`)
	h.Act(func() { h.Say(engine.Everyone, "operator") })
	h.Stop("a")
	hosttest.ExpectLines(t, shown(ada), "full one", "full two", "full operator")
	h.Expect("a: for the console alone", `chat: addSuggestion [-1,"/buy","Buys.",[]]`, "chat: clear [1]",
		"chat: setEnabled [false,1]", "chat: setServerEnabled [false]", `chat: clear ["team red"]`,
		`chat: removeSuggestion [-1,"/buy"]`)
}

func TestAChatMayLeaveTheShowingToTheBuiltInOne(t *testing.T) {
	h := setup.Start(t, files{"chat": `
		RegisterNetEvent("chat:submit", Open77.chat.broadcast)
		AddEventHandler("chat:addMessage", function(target, text) Open77.chat.send(target, text:upper()) end)`})
	ada := h.Join("ada")
	ada.Say("hi")
	h.Advance(time.Second)
	hosttest.ExpectLines(t, shown(ada), "HI")
}

func TestClientsCannotForgeWhatTheChatAnnounces(t *testing.T) {
	h := setup.Start(t, files{"chat": plainChat + `
		for _, event in ipairs({"chatMessage", "chatCommand", "chat:message", "chat:addMessage"}) do
			AddEventHandler(event, print)
			if event ~= "chat:addMessage" then assert(not RegisterNetEvent(event)) end
		end
		assert(not TriggerEvent("onPlayerReady", "1"))`})
	h.Said()
	ada := h.Join("ada")
	for _, event := range []string{"chatMessage", "chatCommand", "chat:message", "chat:addMessage"} {
		ada.Emit(fmt.Sprintf(`[%q, -1, "bob", "forged"]`, event))
	}
	ada.Say("hi")
	h.Expect()
	hosttest.ExpectLines(t, shown(ada), "plain hi")
}

func TestGamemodeCommandsRunOnceUnderAnyChat(t *testing.T) {
	for _, chat := range []string{"-- the built-in one", plainChat, fullChat} {
		h := setup.Start(t, files{"chat": chat, "mode": readyMode})
		ada := h.Join("ada")
		for _, line := range []string{"!ready", ".ready", "/ready", "!other"} {
			ada.Say(line)
		}
		h.Expect("mode: ready 1", "mode: ready 1", "mode: ready 1")
		hosttest.ExpectLines(t, shown(ada), "...!other")
	}
}

func TestLinesThatWaitForABusyChatOutliveIt(t *testing.T) {
	const busy = busyHandler + plainChat + `
		AddEventHandler("chat:addMessage", function(target, text)
			TriggerClientEvent("chat:addMessage", target, {text = "plain " .. text})
		end)`
	for _, end := range []func(*enginetest.Host){
		func(h *enginetest.Host) { h.Save(files{"chat": busy + " "}) },
		func(h *enginetest.Host) { h.Stop("chat") },
	} {
		h := setup.Start(t, files{"chat": busy, "a": onGo(`Open77.chat.broadcast("one")`)})
		ada := h.Join("ada")
		ada.Emit(`["busy"]`)
		ada.Emit(`["go"]`)
		ada.Say("two")
		ada.Say("three")
		hosttest.ExpectLines(t, shown(ada))
		end(h)
		h.Advance(time.Second)
		hosttest.ExpectLines(t, shown(ada), "plain one", "plain two", "plain three")
	}
}

// busyHandler makes a resource use up its turn, so that its further tasks wait for the next tick.
const busyHandler = `RegisterNetEvent("busy", function() while true do end end)`

func TestEachLineIsShownOnceWhateverHappensToTheChat(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		h := setup.Start(t, files{"chat": fullChat, "a": onGo(`Open77.chat.broadcast(...)`)})
		ada := h.Join("ada")
		var want []string
		for n := range 40 {
			line := strconv.Itoa(n)
			switch random.IntN(6) {
			case 0:
				h.Stop("chat")
			case 1:
				_ = h.Restart("chat") // The lines show whether it runs.
			case 2:
				h.Save(files{"chat": []string{fullChat, plainChat}[random.IntN(2)] + " -- " + line})
			case 3:
				ada.Emit(`["go", "#` + line + `"]`)
				want = append(want, "...#"+line)
			default:
				ada.Say("#" + line)
				want = append(want, "...#"+line)
			}
		}
		hosttest.ExpectLines(t, shown(ada), want...)
	}
}

func TestARolePlayResourceWorksUnderAnyChat(t *testing.T) {
	for _, chat := range []string{"-- the built-in one", fullChat} {
		h := setup.Start(t, files{"chat": chat, "bank": `exports("balance", function(id) return id * 10 end)`, "rp": `
			RegisterCommand("emote", function(id, args)
				local text = Open77.players.name(id) .. " " .. table.concat(args, " ", 1, args.n)
				for _, near in ipairs(Open77.players.nearby(id, 30.0, {includeSelf = true})) do
					assert(Open77.chat.send(near.playerId, {type = "system", text = text, color = {1, 2, 3}}))
				end
			end, false)
			RegisterCommand("leave", function(id) Open77.players.teleport(id, {x = 40, y = 0, z = 0}) end)
			RegisterCommand("card", function(id, _, raw)
				local hasJob = pcall(function() return exports.jobs:of(id) end)
				local text = ("%s %d %.0f"):format(hasJob, exports.bank:balance(id), Open77.players.distance(id, 2))
				local sent = Open77.notifications.send(id, {title = Open77.resource.state("bank"), message = text})
				TriggerClientEvent("open77:command:result", id, raw, sent ~= nil, sent)
			end)`})
		ada, bob := h.Join("ada"), h.Join("bob")
		ada.Spawn()
		bob.Spawn()
		ada.Say("/emote waves once")
		bob.Say("/leave")
		ada.Say("/emote sighs")
		hosttest.ExpectLines(t, shown(ada), "...ada waves once", "...ada sighs")
		hosttest.ExpectLines(t, shown(bob), "...ada waves once")
		ada.Say("/card")
		hosttest.ExpectLines(t, ada.Received("open77:"),
			`..."title":"running","message":"false 10 40"...`, `["open77:command:result","card",true,"notification_1"]`)
		h.Expect()
	}
}

func BenchmarkALineThroughAResource(b *testing.B) {
	for _, count := range []int{1, 1000} {
		b.Run(fmt.Sprint(count, " players"), func(b *testing.B) {
			h := setup.Start(b, files{"chat": fullChat}, "network.maximumPlayers=1000")
			var players []*enginetest.Client
			for n := range count {
				players = append(players, h.Join(strconv.Itoa(n)))
			}
			for b.Loop() {
				players[0].Say("hello")
				for _, player := range players {
					player.Received("none")
				}
			}
		})
	}
}
