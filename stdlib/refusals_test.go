package stdlib_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/host/hosttest"
)

func TestARefusedWriteOrSendIsLoggedOnceForEachReason(t *testing.T) {
	h, _ := play(t, `local long = ("x"):rep(5 << 20)
		for _ = 1, 2 do Open77.kvp.set("k", long) end
		local _ = SetResourceKvp("other", long)
		local _ = TriggerLatentClientEvent("x", -1, 1, long)
		local _ = GlobalState:set("k", long)
		SetConvar("c", long)
		local _ = TriggerClientEvent("x", -1, print)
		Open77.kvp.set("", 1)
		TriggerClientEvent("to a player who has left", 99)
		Open77.kvp.set("k", 1) Open77.kvp.setIfAbsent("k", 2)`)
	warnings := slices.DeleteFunc(h.Logged(), func(line string) bool { return !strings.HasPrefix(line, "WRN") })
	hosttest.ExpectLines(t, warnings,
		"WRN [a] a/main.lua:2: ...value_too_large...",
		"WRN [a] a/main.lua:4: TriggerLatentClientEvent was refused: latent_payload_too_large...",
		"WRN [a] a/main.lua:5: a state bag's set was refused: state_value_too_large...",
		"WRN [a] a/main.lua:6: SetConvar was refused: convar_value_too_long...",
		"WRN [a] a/main.lua:7: event_payload_not_serializable: a function has no JSON form",
		"WRN [a] a/main.lua:8: 'set' failed, and nothing looks at its result: invalid_key...",
	)
}
