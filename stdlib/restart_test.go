package stdlib_test

import (
	"testing"
	"time"

	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/enginetest"
)

// restartable starts a host whose resource a runs a body on "go", and whose resource b prints the notices.
func restartable(t *testing.T, body string) (h *enginetest.Host, restarts *int) {
	h = setup.Start(t, files{"a": onGo(body), "b": `
		for _, name in ipairs({"scheduledRestart", "restartCancelled", "serverShuttingDown"}) do
			AddEventHandler("open77:admin:" .. name, function(...) print(name, ...) end)
		end`})
	restarts = new(int)
	h.OnRestartDue = func() { *restarts++ }
	return h, restarts
}

func TestAScheduledRestartWarnsAndOutlivesItsResource(t *testing.T) {
	h, restarts := restartable(t, `Open77.runtime.scheduleRestart(20)
		print(json.encode(Open77.runtime.scheduleRestart(130, "update")))
		Wait(500) print(Open77.runtime.restartStatus().secondsRemaining)`)
	ada := h.Join("ada")
	ada.Emit(`["go"]`)
	h.Advance(time.Second)
	h.Expect(`a: {"scheduled":true,"secondsRemaining":130,"reason":"update"}`,
		"b: scheduledRestart 20 ", "b: scheduledRestart 130 update", "a: 130")
	h.Stop("a")
	ada.Received("")
	h.Advance(128 * time.Second)
	h.Expect("b: scheduledRestart 120 update", "b: scheduledRestart 60 update",
		"b: scheduledRestart 30 update", "b: scheduledRestart 10 update")
	hosttest.ExpectLines(t, ada.Received("chat"),
		"...in 2 min: update...", "...in 60 s: update...", "...in 30 s: update...", "...in 10 s: update...")
	early := *restarts
	h.Advance(time.Second)
	if early != 0 || *restarts != 1 {
		t.Errorf("%d restarts a second early, and %d on time", early, *restarts)
	}
	h.Close()
	h.Expect("b: serverShuttingDown restart")
}

func TestACancelledOrRefusedRestartNeverComes(t *testing.T) {
	h, restarts := restartable(t, `local r = Open77.runtime
		print(r.scheduleRestart(0)) print(r.scheduleRestart(1.5)) print(r.scheduleRestart(604801))
		print(r.scheduleRestart(9, "a\nb")) print(r.scheduleRestart(9, ("x"):rep(201)))
		print(r.scheduleRestart(1).secondsRemaining)
		print(json.encode(r.cancelRestart()), r.cancelRestart().scheduled, r.restartStatus().scheduled)`)
	h.Join("ada").Emit(`["go"]`)
	h.Expect("a: nil invalid_delay", "a: nil invalid_delay", "a: nil invalid_delay",
		"a: nil invalid_reason", "a: nil invalid_reason", "a: 5",
		`a: {"scheduled":false,"secondsRemaining":0} false false`, "b: scheduledRestart 5 ", "b: restartCancelled")
	h.Save(files{"c": `Open77.runtime.scheduleRestart(5) error("broken")`})
	h.Advance(time.Hour)
	h.Close()
	h.Expect("ERR c: ...broken...", "b: serverShuttingDown shutdown")
	if *restarts != 0 {
		t.Errorf("%d restarts", *restarts)
	}
}

func TestAHostThatCannotRestartSaysSo(t *testing.T) {
	h, _ := play(t,
		`local r = Open77.runtime print(r.scheduleRestart(9)) print(r.cancelRestart()) print(r.restartStatus())`,
	)
	const refused = "a: nil restart_control_unavailable"
	h.Expect(refused, refused, refused)
}
