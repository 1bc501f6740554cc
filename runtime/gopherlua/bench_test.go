package gopherlua_test

import (
	"fmt"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
	gopherjson "layeh.com/gopher-json"

	"github.com/readyroom/readyroom/internal/enginetest"
)

// document returns a JSON list of records, of about so many bytes.
func document(bytes int) string {
	const record = `{"id":1234,"name":"Ada Lovelace","tags":["a","b"],"x":1.5},`
	return "[" + strings.Repeat(record, bytes/len(record)) + "1]"
}

// BenchmarkBridge times a script's use of modules. The cases named "stock" do
// the same work on gopher-lua alone, so the difference is what the bridge costs.
func BenchmarkBridge(b *testing.B) {
	const roundTrip = `json.encode(json.decode(text))`
	cases := []struct {
		name, statement string
		bytes           int
	}{
		{"call", `kit.half(4)`, 0},
		{"method", `object:add(1)`, 0},
		{"callback", `kit.call(callback, 4)`, 0},
		{"json1KB", roundTrip, 1 << 10},
		{"json100KB", roundTrip, 100 << 10},
	}
	for _, c := range cases {
		loop := fmt.Sprintf(`local text = [=[%s]=] for _ = 1, rounds do %s end`, document(c.bytes), c.statement)
		b.Run(c.name, func(b *testing.B) {
			script := prelude + `local object, callback = counter(), function(n) return n end
				kit.keep(function(rounds) ` + loop + ` end)`
			h, k := start(b, enginetest.Files{"r": script}, "limits.instructions=1000000000000")
			h.Act(func() { timeCall(b, k.states[0], k.kept[0]) })
		})
		if c.bytes == 0 {
			continue
		}
		b.Run(c.name+"/stock", func(b *testing.B) {
			state := lua.NewState()
			defer state.Close()
			gopherjson.Preload(state)
			fn, err := state.LoadString(`local json, rounds = require("json"), ... ` + loop)
			if err != nil {
				b.Fatal(err)
			}
			timeCall(b, state, fn)
		})
	}
}

func timeCall(b *testing.B, state *lua.LState, fn lua.LValue) {
	b.ReportAllocs()
	b.ResetTimer()
	if err := state.CallByParam(lua.P{Fn: fn, Protect: true}, lua.LNumber(b.N)); err != nil {
		b.Error(err)
	}
}
