package stdlib_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/readyroom/readyroom/host/hosttest"
)

const notify = `local N = Open77.notifications `

func TestANotificationIsShownUpdatedAndDismissed(t *testing.T) {
	h, ada := play(t, notify+`
		local id = N.send(source, {message = "Paid."})
		print(id, N.update(id, {text = "Paid twice.", progress = false}), N.dismiss(id), N.dismiss(id))
		print(N.broadcast({id = "job:1", kind = "Warning", title = "Job", text = "Go.", icon = "E$",
			position = "top_right", duration = 0, color = "#54e38e", data = {n = 1}}))
		print(N.clear("1"), N.clear(), N.update("job:1", {}))`)
	h.Expect("a: notification_1 true true false notification_not_found", "a: job:1",
		"a: true true false notification_not_found")
	hosttest.ExpectLines(t, ada.Received(""),
		`["open77:notifications:show",{"owner":"a","id":"notification_1","definition":`+
			`{"type":"info","message":"Paid.","position":"middle_left","durationMs":5000,"progress":true}}]`,
		`["open77:notifications:update",{"owner":"a","id":"notification_1","patch":`+
			`{"message":"Paid twice.","progress":false}}]`,
		`["open77:notifications:dismiss",{"owner":"a","id":"notification_1"}]`,
		`...show",{"owner":"a","id":"job:1","definition":{"type":"warning","title":"Job","message":"Go.","icon":"E$",`+
			`"position":"top_right","durationMs":0,"progress":true,"color":"#54e38e","data":{"n":1}}}]`,
		`["open77:notifications:clear","a"]`, `["open77:notifications:clear","a"]`)
}

func TestNotificationRefusals(t *testing.T) {
	results := map[string]string{
		`Open77.notifications.send(7, {message = "x"})`:   "nil invalid_target",
		`Open77.notifications.send(0, {message = "x"})`:   "nil invalid_target",
		`Open77.notifications.send(nil, {message = "x"})`: "nil invalid_target",
		`Open77.notifications.send(1, "x")`:               "nil invalid_definition",
		`Open77.notifications.broadcast({title = "x"})`:   "nil invalid_message",
		`Open77.notifications.update("x", {})`:            "false notification_not_found",
		`Open77.notifications.dismiss(nil)`:               "false notification_not_found",
		`Open77.notifications.clear(7)`:                   "false invalid_target",
	}
	for field, reason := range map[string]string{
		`id = "a b"`:               "invalid_notification_id",
		`type = "fatal"`:           "invalid_type",
		`title = ("x"):rep(97)`:    "invalid_title",
		`message = ""`:             "invalid_message",
		`message = "a\nb"`:         "invalid_message",
		`message = ("x"):rep(385)`: "invalid_message",
		`icon = ("x"):rep(17)`:     "invalid_icon",
		`position = "center"`:      "invalid_position",
		`durationMs = 749`:         "invalid_duration",
		`durationMs = 120001`:      "invalid_duration",
		`color = "red"`:            "invalid_color",
		`data = {print}`:           "event_payload_not_serializable",
	} {
		results[`Open77.notifications.send(1, {text = "x", `+field+`})`] = "nil " + reason
	}
	expectRefusals(t, results)
}

func TestNotificationsNeedTheirPermission(t *testing.T) {
	h := setup.Start(t, files{
		"a/open77.lua": `server_script "main.lua"`,
		"a/main.lua":   `print(Open77.notifications.broadcast({message = "x"}))`,
	})
	h.Expect("WRN ...", "a: nil permission_denied:network.events")
}

func TestANotificationsIDIsTakenWhileItIsOnShow(t *testing.T) {
	h, _ := play(t, notify+`
		local function send(replace)
			print(N.send(source, {id = "x", message = "x", durationMs = 1000, replace = replace}))
		end
		send() send() send(true)
		Wait(900) print(N.update("x", {message = "later"}))
		Wait(900) send()
		Wait(100) print(N.update("x", {})) send()
		Wait(1000) print(N.dismiss("x"))
		N.send(source, {id = "notification_1", message = "x"}) print(N.send(source, {message = "x"}))`)
	h.Advance(3 * time.Second)
	h.Expect("a: x", "a: nil duplicate_notification_id", "a: x", "a: true", "a: nil duplicate_notification_id",
		"a: false notification_not_found", "a: x", "a: true", "a: notification_2")
}

func TestANotificationIsNeitherAnotherResourcesNorTheNextPlayers(t *testing.T) {
	h := setup.Start(t, files{
		"a": notify + onGo(`N.send(source, {id = "x", message = "Ada's", durationMs = 0})`) +
			`RegisterNetEvent("update", function() print(N.update("x", {message = "secret"})) end)`,
		"b": notify + onGo(`print(N.dismiss("x"))`),
	})
	ada := h.Join("ada")
	ada.Emit(`["go"]`)
	ada.Leave()
	bob := h.Join("bob")
	bob.Emit(`["update"]`)
	h.Expect("b: false notification_not_found", "a: false notification_not_found")
	hosttest.ExpectLines(t, bob.Received("open77:"))
}

func TestNotificationsEndWithTheirGeneration(t *testing.T) {
	h := setup.Start(t, files{})
	ada := h.Join("ada")
	script := func(message string) string {
		return fmt.Sprintf(`Open77.notifications.broadcast({text = %q})`, message)
	}
	h.Save(files{"a": script("one")})
	h.Save(files{"a": script("never") + ` error("broken")`})
	h.Save(files{"a": script("two")})
	h.Stop("a")
	hosttest.ExpectLines(t, ada.Received("open77:"), `..."one"...`, `...clear","a"]`, `..."two"...`, `...clear","a"]`)
}

func TestOnlyNotificationsOnShowCountTowardsTheLimit(t *testing.T) {
	h := setup.Start(t, files{"a": notify + `CreateThread(function()
		for n = 1, 40000 do
			local id, reason = N.broadcast({message = "x"})
			if not id then print(n, reason) break end
			if n % 1000 == 0 then Wait(1) end
		end
		Wait(5000)
		print(N.broadcast({message = "x"}))
	end)`})
	h.Advance(10 * time.Second)
	h.Expect("a: 32769 notification_limit", "a: notification_...")
}

func BenchmarkNotifications(b *testing.B) {
	for _, count := range []int{10, 10_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			h := setup.Start(b, files{"a": notify + onGo(`for _ = 1, ... do assert(N.send(source, {text = "x"})) end`)})
			ada := h.Join("ada")
			for b.Loop() {
				ada.Emit(fmt.Sprintf(`["go", %d]`, count))
				if got := len(ada.Received("open77:")); got != count {
					b.Fatalf("%d arrived", got)
				}
				h.Advance(5 * time.Second)
			}
		})
	}
}
