package stdlib_test

import (
	"testing"
	"time"

	"github.com/readyroom/readyroom/host/hosttest"
)

const startStream = `local net = Open77.net local id = net.emitLatent("big", 1, 12288, ("x"):rep(49142))
	local function show()
		local s = net.latentStatus(id)
		print(s.state, s.sentFrames, s.progress, s.elapsedMs, s.reason)
	end
	`

func TestALatentStreamTellsItsProgressAndIsForgotten(t *testing.T) {
	h, _ := play(t, startStream+`local s = net.latentStatus(id)
		print(type(id), s.id == id, s.name, s.target, s.sentBytes, s.totalBytes, s.totalFrames, s.bytesPerSecond)
		Wait(1500) show() Wait(60000) show() print(net.cancelLatent(id))
		Wait(1500) print(net.latentStatus(id)) print(net.cancelLatent(id))`)
	h.Save(files{"b": `print(Open77.net.latentStatus("1"))`})
	h.Advance(2 * time.Minute)
	h.Expect("a: string true big 1 12288 49152 4 12288.0", "b: nil not_found", "a: sending 2 0.5 1500 nil",
		"a: done 4 1.0 3000 nil", "a: false already_finished", "a: nil not_found", "a: false not_found")
}

func TestALatentStreamEndsWhenCancelledOrWhenItsPlayerLeaves(t *testing.T) {
	h, ada := play(t, startStream+`print(net.cancelLatent(id)) Wait(5000) show()`)
	h.Advance(time.Minute)
	h.Expect("a: true", "a: cancelled 1 0.25 0 nil")
	hosttest.ExpectLines(t, ada.Received(""), `["latent:piece",1,...,false]`)

	h, ada = play(t, startStream+`Wait(5000) show()`)
	ada.Leave()
	heir := h.Join("bob")
	h.Advance(time.Minute)
	h.Expect("a: failed 1 0.25 1000 player_left")
	hosttest.ExpectLines(t, heir.Received("latent"))
}

func TestLatentEventsThatAreRefused(t *testing.T) {
	h, _ := play(t, `local send, status = TriggerLatentClientEvent, Open77.net.latentStatus
		print(send("x", 0, 1))
		print(send("x", 1, "fast"))
		print(send("x", 1, 1, print))
		print(send("latent:piece", 1, 1))
		print(status(send("x", -1, 1)).bytesPerSecond, status(send("x", 1, 1e9)).bytesPerSecond)
		for _ = 1, 1023 do assert(send("x", 1, 1)) end print(status("1"), status("2").state)
		local last for _ = 1, 16 do last = assert(send("x", 1, 1, ("x"):rep(20000))) end
		print(send("x", 1, 1)) print(Open77.net.cancelLatent(last), send("x", 1, 1) ~= nil)`)
	h.Expect(
		"a: nil invalid_player_id",
		"a: nil invalid_rate",
		"a: nil latent_payload_not_serializable",
		"a: nil reserved_latent_event",
		"a: 1024.0 2621440.0",
		"a: nil done",
		"a: nil latent_stream_limit",
		"a: true true",
	)
}
