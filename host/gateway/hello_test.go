package gateway_test

import (
	"testing"
	"time"
)

func TestAGuestsTicketDoesNotFixTheirName(t *testing.T) {
	s := serve(t, echo)
	signed, _ := key.Sign("guest:old", "Grace", time.Now().Add(time.Hour))
	s.dial(hello(signed)).expect("name", `["name","Ada"]`)
	s.dial(`["session:hello", {"ticket": "`+signed+`"}]`).expect("name", `["name","Grace"]`)
}

func TestAGuestIsToldOfAnotherNameInTheirWelcome(t *testing.T) {
	s := serve(t, echo)
	s.dial(hello("")).expect("name", `["name","Ada"]`)
	s.dial(hello("")).expect("session:welcome", `..."name":"Ada (2)"}]`)
	s.dial(`["session:hello", {"name": " "}]`).expect("chat:addMessage", "...cannot be seen, so you are Player...")
}
