package stdlib_test

import (
	"testing"
	"time"
)

func TestOSReadsTheVirtualClockInUTC(t *testing.T) {
	h, _ := play(t, `Wait(90500)
		print(os.time(), os.clock(), os.date("%F %T %z"), os.time({ year = 2030, month = 7, day = 1, hour = 0 }))`)
	h.Advance(91 * time.Second)
	h.Expect("a: 1893456090 90.5 2030-01-01 00:01:30 +0000 1909094400")
}

func TestGetinfoHandsOutNoFunctionOfTheHost(t *testing.T) {
	h, _ := play(t, `pcall(function()
		local own, caller = debug.getinfo(1), debug.getinfo(2)
		print(own.source, own.currentline, type(own.func), caller.name, caller.func)
	end)`)
	h.Expect("a: @a/main.lua 2 function pcall nil")
}
