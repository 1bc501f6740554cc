package daily_test

import (
	"fmt"
	"testing"
	"time"
	_ "time/tzdata"

	"pgregory.net/rapid"

	"github.com/readyroom/readyroom/internal/daily"
)

func TestDaylightSavingNeitherSkipsNorRepeatsATime(t *testing.T) {
	cases := []struct{ zone, at, from, first, second string }{
		{"Europe/Berlin", "02:30", "2030-03-30", "03-31 03:30 +02", "04-01 02:30 +02"},
		{"Europe/Berlin", "02:30", "2030-10-26", "10-27 02:30 +02", "10-28 02:30 +01"},
		{"Europe/Berlin", "04:00", "2030-10-26", "10-27 04:00 +01", "10-28 04:00 +01"},
		{"America/New_York", "02:30", "2030-03-09", "03-10 03:30 -04", "03-11 02:30 -04"},
		{"America/New_York", "01:30", "2030-11-02", "11-03 01:30 -04", "11-04 01:30 -05"},
	}
	for _, c := range cases {
		at, err := daily.Parse(c.at, nil, c.zone)
		if err != nil {
			t.Fatal(err)
		}
		midnight, _ := time.Parse(time.DateOnly, c.from)
		first := at.Next(midnight.Add(12 * time.Hour))
		second := at.Next(first)

		const layout = "01-02 15:04 -07"
		if first.Format(layout) != c.first || second.Format(layout) != c.second {
			t.Errorf("%v: got %s and %s", c, first, second)
		}
	}
}

func TestATimeComesOnceOnEachOfItsDays(t *testing.T) {
	zones := []string{"UTC", "Europe/Berlin", "America/Santiago", "America/Havana", "Australia/Lord_Howe"}
	rapid.Check(t, func(t *rapid.T) {
		clock := fmt.Sprintf("%d:%02d", rapid.IntRange(0, 23).Draw(t, "hour"), rapid.IntRange(0, 59).Draw(t, "minute"))
		at, err := daily.Parse(clock, []string{"Sat", " sunday"}, rapid.SampledFrom(zones).Draw(t, "zone"))
		if err != nil {
			t.Fatal(err)
		}

		const weeks = 52
		wednesday := time.Date(2030, time.January, 2, 0, 0, 0, 0, time.UTC)
		previous := at.Latest(wednesday)
		count := 0
		for next := at.Next(wednesday); next.Before(wednesday.AddDate(0, 0, 7*weeks)); next = at.Next(next) {
			if !at.Latest(next).Equal(next) || !at.Latest(next.Add(-time.Second)).Equal(previous) {
				t.Fatalf("Latest and Next disagree between %s and %s", previous, next)
			}
			previous = next
			count++
		}
		if count != 2*weeks {
			t.Fatalf("it came %d times", count)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("04:00", "mon", "UTC")
	f.Add("24:00", "mo", "../x")
	f.Fuzz(func(t *testing.T, clock, weekday, zone string) {
		at, err := daily.Parse(clock, []string{weekday}, zone)
		now := time.Date(2030, time.June, 1, 0, 0, 0, 0, time.UTC)
		if err == nil && at.Next(now).Sub(now) > 8*24*time.Hour {
			t.Fatalf("the next time is %s", at.Next(now))
		}
	})
}
