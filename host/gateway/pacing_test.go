package gateway_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

// world has a resource that fills 4,000 state bags of 2 KB when a client asks, which is twice a send queue.
var world = fstest.MapFS{
	"world/open77.lua": {Data: []byte(`server_script "main.lua" permissions { "network.events", "state.write" }`)},
	"world/main.lua": {Data: []byte(`
		RegisterNetEvent("fill", function(letter)
			for id = 1, 4000 do
				assert(Entity(id).state:set("look", letter:rep(2000), true))
			end
		end)`)},
}

// expectWorld reads a peer's frames, and checks that every bag has ended up with a letter.
func (p *peer) expectWorld(letter string) {
	p.t.Helper()
	looks := map[string]bool{}
	for len(p.frames) > 0 {
		if fields := strings.Split(<-p.frames, ","); fields[0] == `["state:set"` {
			looks[fields[1]] = strings.HasPrefix(fields[3], `"`+letter)
		}
	}
	counts := map[bool]int{}
	for _, isRight := range looks {
		counts[isRight]++
	}
	if counts[true] != 4000 || counts[false] != 0 {
		p.t.Errorf("%d bags have %q, and %d have not", counts[true], letter, counts[false])
	}
}

func TestStateBagsGoOutAsFastAsAClientReads(t *testing.T) {
	for _, bytesPerSecond := range []int64{10 << 20, 64 << 10} {
		t.Run(fmt.Sprint(bytesPerSecond), func(t *testing.T) {
			onNetworkWith(t, world, nil, func(n *network) {
				n.bytesPerSecond = bytesPerSecond
				early := n.join(home)
				early.send(`["fill", "a"]`)
				n.pass(5 * time.Minute)
				early.expectWorld("a")

				// The values change while the joiner is still being sent the first ones.
				late, _ := n.dial(elsewhere, nil)
				late.send(hello(""))
				n.pass(100 * time.Millisecond)
				early.send(`["fill", "b"]`)
				n.pass(5 * time.Minute)
				late.expectWorld("b")
				early.expectWorld("b")
				n.expectLogged("disconnected")
			})
		})
	}
}

func TestASlowClientMayTakeLongOverABacklog(t *testing.T) {
	onNetwork(t, nil, func(n *network) {
		n.bytesPerSecond = 32 << 10
		ada := n.join(home)
		large := `["echo","` + strings.Repeat("x", 40_000) + `"]`
		for range 50 {
			ada.send(large)
		}
		n.pass(2 * time.Minute)
		if got := len(ada.frames); got != 50 {
			t.Errorf("%d frames came", got)
		}
		n.expectLogged("disconnected")
	})
}

func TestHalfAnEmojiIsAReplacementCharacter(t *testing.T) {
	onNetwork(t, nil, func(n *network) {
		ada, _ := n.dial(home, nil)
		ada.send(`["session:hello", {"name": "Ada\ud83d"}]`)
		ada.received("name", "[\"name\",\"Ada\uFFFD\"]")
		ada.send(`["echo", "\ud83d\ude00\ud83d", {"\ude00": "\ud83d\u0041"}]`)
		ada.received("echo", "[\"echo\",\"😀\uFFFD\",{\"\uFFFD\":\"\uFFFDA\"}]")
		ada.send("[\"echo\", \"\xff\"]")
		ada.received("session:closed", "...malformed_frame...")
	})
}
