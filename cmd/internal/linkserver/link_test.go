package linkserver

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/readyroom/readyroom/internal/engine"
)

func TestAWrongMessageIsReportedAndTheStreamGoesOn(t *testing.T) {
	tooDeep := strings.Repeat("[", 100) + strings.Repeat("]", 100)
	for message, problem := range map[string]string{
		`7`:                              "expected an object",
		`null`:                           "type: there is no such message",
		hello:                            "type: there is no such message",
		`{"type":"join","player":5}`:     "player: it has the wrong type",
		`{"type":"done","id":1.5}`:       "id: expected a whole number",
		`{"type":"done","id":1e300}`:     "id: expected a whole number",
		`{"type":"body","health":1e999}`: "health: ",
		`{"type":"positions","bodies":[{"x":"1"}]}`:                        "bodies/0/x: it has the wrong type",
		`{"type":"positions","bodies":{"a":1}}`:                            "only when they are empty",
		`{"type":"positions","bodies":[{"position":{"x":1,"y":2,"z":3}}]}`: "bodies/0: expected the numbers x, y and z",
		`{"type":"body","position":{"X":1,"Y":2,"Z":3}}`:                   "position: expected the numbers x, y and z",
		`{"type":"done","position":{"x":1,"y":2,"z":null}}`:                "position: expected the numbers x, y and z",
		`{"type":"event","name":"e","args":` + tooDeep + `}`:               "nested over 64 deep",
	} {
		withRig(t, func(r *rig) {
			got := r.post(batchOf("s", 0, 1, hello, message, echo("next")))
			expect(r, got.Ack, 3)
			expect(r, got.types(), "invalid command")
			expect(r, got.Messages[0].Number, 2)
			if !strings.Contains(got.Messages[0].Message, problem) {
				r.t.Errorf("%.60s: got %q, want %q", message, got.Messages[0].Message, problem)
			}
			r.expectLogged("is invalid", "the game's message 2 is invalid: ...")
		})
	}
}

func TestWhatEncodersOfEnginesWriteIsUnderstood(t *testing.T) {
	withRig(t, func(r *rig) {
		got := r.post(`{"version":1.0,"session":"s","ack":0.0,"first":1e0,"later":[1],"messages":[
			{"type":"hello","abilities":{}}, {"type":"positions","bodies":{}}, {"type":"mapEnd","scores":[]},
			{"type":"mapEnd","scores":{"t":2.0}}, {"type":"done","id":3.0,"error":null,"position":null}]}`)
		expect(r, got.Ack, 5)
		expect(r, got.types(), "")
		for _, empty := range []string{``, `,"messages":null`, `,"messages":{}`} {
			expect(r, r.post(`{"version":1,"session":"s","ack":0,"first":6`+empty+`}`).Ack, 5)
		}
	})
}

func TestTextThatIsNotUnicodeIsMended(t *testing.T) {
	for _, broken := range []string{`\ud83d`, "\xff", "\xc3"} {
		withRig(t, func(r *rig) {
			join := `{"type":"join","player":"a","name":"Ada` + broken + `"}`
			got := r.post(batchOf("s", 0, 1, hello, join, echo("x"+broken)))
			expect(r, got.types(), "admit release command")
			expect(r, string(got.Messages[2].Args), "[\"x\uFFFD\"]")
			r.expectLogged(" connected", "player 1 connected: \"Ada\uFFFD\"...")
		})
	}
}

func TestAWrongBatchIsRefusedOnBothTransportsAndChangesNothing(t *testing.T) {
	type refused struct {
		batch, code string
		status      int
	}
	tooDeep := strings.Repeat("[", 10_001) + strings.Repeat("]", 10_001)
	for _, want := range []refused{
		{``, "invalid_batch", 400},
		{`[]`, "invalid_batch", 400},
		{batchOf("s", 0, 2, echo("x"), "nan"), "invalid_batch", 400},
		{batchOf("s", 0, 2, tooDeep), "invalid_batch", 400},
		{batchOf("s", -1, 2), "invalid_batch", 400},
		{batchOf("s", 0, 0, hello), "invalid_batch", 400},
		{batchOf("", 0, 1, hello), "invalid_batch", 400},
		{batchOf("new", 0, 1, joinAda), "invalid_batch", 400},
		{batchOf("new", 0, 1, `{"type":"hello","abilities":["flying"]}`), "invalid_batch", 400},
		{`{"version":2,"session":7}`, "unsupported_version", 400},
		{`{"session":"s"}`, "unsupported_version", 400},
		{batchOf("new", 0, 2, joinAda), "unknown_session", 409},
		{batchOf("new", 1, 1, hello), "unknown_session", 409},
		{batchOf("new", 0, 1, hello), "busy", 409},
		{batchOf("s", 0, 2, slices.Repeat([]string{"0"}, maxBatchMessages+1)...), "too_large", 413},
		{batchOf("s", 0, 2, echo(strings.Repeat("x", maxBatchBytes))), "too_large", 413},
	} {
		withRig(t, func(r *rig) {
			r.post(batchOf("s", 0, 1, hello))
			got := r.post(want.batch)
			expect(r, got.Error, want.code)
			expect(r, got.status, want.status)

			k := r.dial()
			k.send(want.batch)
			expect(r, (<-k.replies).Error, want.code)
			_, isOpen := <-k.replies
			expect(r, isOpen, false)
			expect(r, r.post(batchOf("s", 0, 2)).Ack, 1)
		})
	}
}

func TestGuessingAtTheTokenIsSlowedDown(t *testing.T) {
	withRig(t, func(r *rig) {
		for range 10 {
			expect(r, r.request(r.t.Context(), "a guess", batchOf("s", 0, 1, hello)).status, http.StatusUnauthorized)
		}
		expect(r, r.request(r.t.Context(), "a guess", batchOf("s", 0, 1, hello)).status, http.StatusTooManyRequests)
		expect(r, r.status().Attached, false)
		r.expectLogged("a guess")
	})
}

func TestWhenAPollIsAnswered(t *testing.T) {
	withRig(t, func(r *rig) {
		r.post(batchOf("s", 0, 1, hello))
		began := time.Now()
		earlier, _ := r.poll(batchOf("s", 0, 2))
		later, _ := r.poll(batchOf("s", 0, 2))
		expect(r, (<-earlier).status, http.StatusOK)

		r.post(batchOf("s", 0, 2, `{"type":"mapStart","name":"m"}`))
		expect(r, len(later), 0)
		r.post(batchOf("s", 0, 3, joinAda))
		expect(r, (<-later).types(), "admit release")
		expect(r, time.Since(began), 0)

		expect(r, r.post(`{"version":1,"session":"s","ack":2,"first":4,"wait":1e30}`).types(), "")
		expect(r, time.Since(began), maxWait)
		r.expectLogged("broken")
	})
}

func TestABrokenLinkIsShownUntilItWorksOrIsLost(t *testing.T) {
	withRig(t, func(r *rig) {
		r.post(batchOf("s", 0, 1, hello, joinAda))
		_, cut := r.poll(batchOf("s", 2, 3))
		pass(20 * time.Second)
		cut()
		pass(29 * time.Second)
		expect(r, r.status().LinkBroken, true)

		r.post(batchOf("s", 2, 3))
		expect(r, r.status().LinkBroken, false)
		pass(29 * time.Second)
		r.expectLogged("the game link",
			"the game link is broken; ... within 30s", "the game link works again...", "... is broken; ... within 27s")
		r.expectLogged("disconnected")

		pass(time.Second)
		r.expectLogged("disconnected", "player 1 disconnected: game_lost")
		expect(r, r.status().LinkBroken, false)
		expect(r, r.post(batchOf("s", 0, 1, hello, joinAda)).Error, "unknown_session")
	})
}

func TestAQuietWebSocketStaysAndADeadOneIsNoticed(t *testing.T) {
	withRig(t, func(r *rig) {
		r.dial().send(batchOf("s", 0, 1, hello))
		pass(time.Hour)
		expect(r, r.post(batchOf("other", 0, 1, hello)).Error, "busy")
		r.expectLogged("broken")

		r.dialDeaf().send(batchOf("s", 0, 2))
		pass(15 * time.Second)
		expect(r, r.status().LinkBroken, true)
		expect(r, r.post(batchOf("other", 0, 1, hello)).Ack, 1)
		r.expectLogged("detached", "...: game_restarted")
	})
}

func TestBatchesStandInForPongs(t *testing.T) {
	withRig(t, func(r *rig) {
		r.ignoresPings = true
		k := r.dial()
		for range 20 {
			k.send(batchOf("s", 0, 1, hello))
			pass(5 * time.Second)
		}
		r.expectLogged("broken")
		pass(15 * time.Second)
		r.expectLogged("broken", "the game link is broken...")
	})
}

func TestAWebSocketThatSaysNothingIsClosed(t *testing.T) {
	withRig(t, func(r *rig) {
		began := time.Now()
		<-r.dial().replies
		expect(r, time.Since(began), firstBatchTimeout)
		r.expectLogged("sent nothing", "closed a game's WebSocket that sent nothing; ...")
	})
}

func TestAGameThatIsOutOfStepMustStartAgain(t *testing.T) {
	withRig(t, func(r *rig) {
		r.post(batchOf("s", 0, 1, hello))
		expect(r, r.post(batchOf("s", 1, 2)).Error, "unknown_session")

		r.post(batchOf("t", 0, 1, hello))
		for range 30 {
			expect(r, r.post(batchOf("t", 0, 3, joinAda)).Ack, 1)
			pass(time.Second)
		}
		r.expectLogged("detached", "...: game_out_of_step", "...: game_out_of_step")
	})
}

func TestOrdersComeInSmallBatchesAndTheirBacklogIsBounded(t *testing.T) {
	const burst = `{"type":"event","name":"burst","args":[100,10000]}`
	withRig(t, func(r *rig) {
		k := r.dial()
		k.send(batchOf("s", 0, 1, hello, burst))
		orders := 0
		for len(k.replies) > 0 {
			orders += len((<-k.replies).Messages)
		}
		expect(r, orders, 100)

		expect(r, r.post(batchOf("s", 0, 3, slices.Repeat([]string{burst}, 20)...)).Error, "unknown_session")
		r.expectLogged("detached", "...: game_backlog")
	})
}

func TestAShutdownAnswersAtOnce(t *testing.T) {
	withRig(t, func(r *rig) {
		k := r.dial()
		k.send(batchOf("s", 0, 1, hello))
		<-k.replies
		answered, _ := r.poll(batchOf("s", 0, 2))

		began := time.Now()
		r.quit()
		expect(r, (<-answered).status, http.StatusOK)
		expect(r, (<-k.replies).Error, "shutting_down")
		expect(r, r.post(batchOf("s", 0, 2)).status, http.StatusServiceUnavailable)
		expect(r, time.Since(began), 0)
	})
}

func TestAFloodLeavesTheLoopFreeForOtherWork(t *testing.T) {
	withRig(t, func(r *rig) {
		r.post(batchOf("s", 0, 1, hello))
		// The first message of the flood has another job posted, which must not wait for the rest.
		var turns []uint64
		note := func() { turns = append(turns, r.host.Loop.Turn()) }
		must(r.t, r.host.Do(r.t.Context(), func() {
			r.host.Hooks.Joined.Add(func(*engine.Player) {
				note()
				r.host.Loop.TryPost(note)
			})
		}))
		flood := slices.Repeat([]string{`{"type":"positions"}`}, maxBatchMessages)
		flood[0] = joinAda
		expect(r, r.post(batchOf("s", 0, 2, flood...)).Ack, 1+maxBatchMessages)
		expect(r, turns[1]-turns[0], 1)
	})
}

// FuzzDecoding is far quicker than FuzzBatch, since it needs no host. Whatever is refused gets a short text.
func FuzzDecoding(f *testing.F) {
	f.Add(waiting(batchOf("s", 0, 1, hello, joinAda, echo(`\ud83d`))))
	f.Add(batchOf("s", 2, 3, `{"type":"positions","bodies":{}}`, `{"type":"done","id":1.0,"result":{"a":[1]}}`))
	f.Fuzz(func(t *testing.T, data string) {
		b, refused := parseBatch([]byte(data))
		if refused != nil {
			if refused.Message == "" || utf8.RuneCountInString(refused.Message) > maxProblemLength {
				t.Fatalf("refused with %q", refused.Message)
			}
			return
		}
		if b.Version != version || b.Ack < 0 || b.waitTime() < 0 || b.waitTime() > maxWait {
			t.Fatalf("accepted %+v", b)
		}
		_, _ = b.hello() // It must not panic.
		for _, message := range b.Messages {
			report, err := decodeReport(message)
			if err == nil && !utf8.ValidString(report.Name+string(report.Args)+string(report.Result)) {
				t.Fatalf("not mended: %+v", report)
			}
		}
	})
}

// FuzzBatch sends any bytes into a session. They are refused or taken, and the session's numbering stays whole.
func FuzzBatch(f *testing.F) {
	f.Add(batchOf("s", 0, 1, hello, joinAda, echo("a")))
	f.Add(batchOf("s", 2, 3, `{"type":"positions","bodies":[{"player":"a","x":1.0}]}`, `{"type":"done","id":1}`))
	f.Add(batchOf("s", 9, 9007199254740992, `{"type":"mapEnd","scores":[]}`))
	f.Add(waiting(batchOf("t", 0, 1, hello, "{\"type\":\"chat\",\"player\":\"a\",\"text\":\"\xff\"}")))
	f.Add(`{"version":1.0,"session":"s","messages":{},"messages":null,"first":-3}`)
	f.Fuzz(func(t *testing.T, data string) {
		withRig(t, func(r *rig) {
			r.post(batchOf("s", 0, 1, hello, joinAda))
			got := r.post(data)
			if got.status == 0 {
				r.t.Fatal("there was no answer")
			}
			next := r.post(batchOf("s", 0, 1))
			if got.Error == "unknown_session" && next.Error == "unknown_session" {
				return // It acknowledged what was never sent.
			}
			expect(r, next.Ack, max(got.Ack, 2))
			r.post(batchOf("s", 0, next.Ack+1, echo("still there")))
			r.expectLogged("still there", "echo still there")
			must(r.t, r.host.Loop.Err())
		})
	})
}
