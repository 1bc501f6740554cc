package gateway_test

import (
	"fmt"
	"strings"
	"testing"
)

// Connections borrow their buffers from one pool, so a mistake there would show one player another's bytes.
func TestFramesOfAnySizeComeBackWholeToTheirSenders(t *testing.T) {
	s := serve(t, echo, "network.eventsPerSecond=0")
	sizes := []int{0, 240, 30000, 250, 1, 2040, 2050, 9000, 5}
	frame := func(sender, size int) string {
		return fmt.Sprintf(`["echo",{"text":%q}]`, strings.Repeat(fmt.Sprint(sender), size))
	}
	clients := make([]client, 8)
	for n := range clients {
		clients[n] = s.dial(hello(""))
	}
	for _, size := range sizes {
		for n, c := range clients {
			c.send(frame(n, size))
		}
	}
	for n, c := range clients {
		for _, size := range sizes {
			if got := c.await("echo"); got != frame(n, size) {
				t.Fatalf("client %d sent %d bytes of text, and got %.80s", n, size, got)
			}
		}
	}
}
