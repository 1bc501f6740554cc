package gateway_test

import (
	"testing"
	"time"
)

func TestAClientIsNotBlamedForAStalledLoop(t *testing.T) {
	s := serve(t, echo, "network.eventsPerSecond=100", "network.eventBurst=20")
	c := s.dial(hello(""))
	c.send(`["echo", 0]`)
	c.expect("echo", `["echo",0]`)

	// The loop stalls with a full inbox, while the client keeps to half of its rate.
	const inboxSize = 1024
	const frames = 40
	stalled := make(chan struct{})
	resume := make(chan struct{})
	s.Post(func() {
		close(stalled)
		<-resume
	})
	<-stalled
	for range inboxSize {
		s.Post(func() {})
	}

	pace := time.Tick(20 * time.Millisecond)
	for range frames {
		<-pace
		c.send(`["echo", 1]`)
	}

	close(resume)
	for range frames {
		c.expect("echo", `["echo",1]`)
	}
}
