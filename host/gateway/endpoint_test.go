package gateway_test

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestAResourceCanReadWhereAPlayerConnectsFrom(t *testing.T) {
	s := serve(t, fstest.MapFS{
		"r/open77.lua": {Data: []byte(`server_script "main.lua"
			permissions { "network.events", "players.identity.sensitive" }`)},
		"r/main.lua": {Data: []byte(`
			AddEventHandler("onPlayerReady", function(id)
				TriggerClientEvent("from", id, GetPlayerEndpoint(id))
			end)`)},
	})
	if frame := s.dial(hello("")).await("from"); !strings.HasPrefix(frame, `["from","127.0.0.1:`) {
		t.Error(frame)
	}
}
