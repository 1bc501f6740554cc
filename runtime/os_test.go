package runtime_test

import (
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/readyroom/readyroom/internal/lua/lualib"
	rt "github.com/readyroom/readyroom/runtime"
)

func TestDatesFollowTheZoneOfTheClock(t *testing.T) {
	zone, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	withOS := library()
	lualib.OpenOS(withOS, func(*rt.Thread) (time.Time, time.Duration) {
		return time.Date(2024, time.July, 1, 14, 0, 0, 0, zone), 0
	})
	// Clocks there showed 02:30 twice on 27 October 2024.
	got := evaluate(t, newVM(t, withOS, testLimits), `
		local function at(isdst)
			return os.time({ year = 2024, month = 10, day = 27, hour = 2, min = 30, isdst = isdst })
		end
		return os.date("%H %Z"), os.date("!%H"), os.date("*t").isdst, at(true), at(false),
			os.time({ year = 2024, month = 10, day = 27, hour = 0, sec = 86400 })`)
	if want := "14 CEST, 12, true, 1729989000, 1729992600, 1730066400"; got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}
