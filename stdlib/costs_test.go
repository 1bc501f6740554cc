package stdlib_test

import (
	"fmt"
	"testing"
	"time"
)

// largeInputs are what the calls below are given.
const largeInputs = `
	local function rows(n) local list = {} for i = 1, n do list[i] = { i } end return list end
	few, many, long, sparse = rows(400), rows(2000), ("1"):rep(1 << 20), {}
	for i = 1, 50000 do sparse[2 * i] = i end
	coloured = ("^1a"):rep(10000)
	function nothing() end
	for i = 1, 1000 do AddEventHandler("crowded", nothing) end
	for i = 1, 10 do AddEventHandler("heard", nothing) end
	GlobalState.kept = few
	Open77.state.save(many)
`

func TestACallPaysForItsSize(t *testing.T) {
	for _, c := range []struct {
		call  string
		least int64 // instructions
	}{
		{`GlobalState.x = few`, 15_000},
		{`GlobalState.kept = few`, 15_000},
		{`GlobalState:set("x", sparse)`, 50_000},
		{`local _ = GlobalState.kept`, 10_000},
		{`local _ = GlobalState[long]`, 50_000},
		{`Open77.state.save(many)`, 60_000},
		{`Open77.state.load()`, 60_000},
		{`TriggerEvent("unheard", many)`, 60_000},
		{`TriggerEvent("heard", many)`, 500_000},
		{`TriggerCancellableEvent("heard", many)`, 500_000},
		{`RemoveEventHandler(AddEventHandler("crowded", nothing))`, 1000},
		{`TriggerClientEvent("x", -1, sparse)`, 50_000},
		{`GetPlayerName(long)`, 50_000},
		{`SetConvar(long, 1)`, 50_000},
		{`Open77.ready.participate({ reason = long })`, 400_000},
		{`Open77.notifications.broadcast({ type = long })`, 400_000},
		{`require(long)`, 1_000_000},
		{`print(coloured)`, 150_000},
		{`Open77.crypto.sha256(long)`, 1_000_000},
		{`Open77.crypto.hmacSha256(long, "")`, 1_000_000},
		{`Open77.crypto.base64Encode(long)`, 1_000_000},
		{`Open77.crypto.base64Decode(long)`, 1_000_000},
		{`Open77.crypto.equal(long, long)`, 1_000_000},
		{`Open77.crypto.randomBytes(65536)`, 60_000},
		{`Open77.tickets.issue("a:ada")`, 3000},
	} {
		t.Run(c.call, func(t *testing.T) {
			h := setup.Start(t, files{"a": largeInputs + onGo(fmt.Sprintf(`
				local calls = 0
				SetTimeout(1, function() print(calls) end)
				while true do pcall(function() %s end) calls = calls + 1 end`, c.call))}, "limits.instructions=3000000")
			h.Join("ada").Emit(`["go"]`)
			h.Advance(time.Second)
			said := h.Said()
			var calls int64
			if _, err := fmt.Sscanf(said[len(said)-1], "a: %d", &calls); err != nil {
				t.Fatalf("%v in %.300q", err, said)
			}
			if most := 3_000_000 / c.least; calls > most {
				t.Errorf("a task made %d calls, want at most %d", calls, most)
			}
		})
	}
}
