package lualib

import (
	"math"
	"strings"
	"time"

	rt "github.com/readyroom/readyroom/runtime"
)

// Clock returns the time of day, whose location is the local time zone, and the time since the program began.
type Clock func(*rt.Thread) (now time.Time, elapsed time.Duration)

// OpenOS adds os.clock, os.date, os.difftime and os.time. They get the time only from clock.
func OpenOS(library *rt.Library, clock Clock) {
	library.Set("os.clock", clock.seconds)
	library.Set("os.date", clock.date)
	library.Set("os.difftime", diffTime)
	library.Set("os.time", clock.time)
}

func diffTime(t *rt.Thread) int {
	return t.Return(rt.Float(float64(t.IntArg(1)) - float64(t.IntArg(2))))
}

const (
	// dateCost is what reading or filling a date table spends, in instructions.
	dateCost = 120
	// emptyTableBytes is the memory that a date table takes before it has fields.
	emptyTableBytes = 128
	// baseYear is the year from which C counts, in 32 bits. Lua 5.4 refuses dates beyond that range.
	baseYear = 1900
	// farthestTime is beyond that range, and well within what Go's calendar can count.
	farthestTime = 1 << 57
)

func fits32Bits(n int64) bool { return n >= math.MinInt32 && n <= math.MaxInt32 }

// checkYear raises an error if a year is out of range. what is "date" or "time", for the message.
func checkYear(t *rt.Thread, what string, at time.Time) {
	if !fits32Bits(int64(at.Year()) - baseYear) {
		t.Raise("%s result cannot be represented in this installation", what)
	}
}

func (clock Clock) seconds(t *rt.Thread) int {
	_, elapsed := clock(t)
	return t.Return(rt.Float(elapsed.Seconds()))
}

func (clock Clock) date(t *rt.Thread) int {
	format, isUTC := strings.CutPrefix(t.OptionalStringArg(1, "%c"), "!")
	now, _ := clock(t)
	seconds := max(-farthestTime, min(t.OptionalIntArg(2, now.Unix()), farthestTime))
	at := time.Unix(seconds, 0).In(now.Location())
	if isUTC {
		at = at.In(time.FixedZone("GMT", 0))
	}
	checkYear(t, "date", at)
	if format != "*t" {
		return returnString(t, string(formatDate(t, format, at)))
	}
	t.Allocate(emptyTableBytes)
	date := rt.NewTable(0, 0).Value()
	t.Push(date)
	fillDate(t, date, at)
	return 1
}

// time is os.time. It also brings the fields of a date table into their ranges, so that day 32 becomes a day
// of the next month.
func (clock Clock) time(t *rt.Thread) int {
	now, _ := clock(t)
	if rt.IsNil(t.Arg(1)) {
		return t.Return(rt.Int(now.Unix()))
	}
	date := t.TableArg(1).Value()
	field := func(name string, fallback rt.Value) int { return dateField(t, date, name, fallback) }
	at := time.Date(field("year", rt.Nil), time.Month(field("month", rt.Nil)), field("day", rt.Nil),
		field("hour", rt.Int(12)), field("min", rt.Int(0)), 0, 0, now.Location())
	if isDST := t.Index(date, rt.String("isdst")); !rt.IsNil(isDST) && rt.Truthy(isDST) != at.IsDST() {
		at = inOtherSeason(at)
	}
	// As in C, seconds are time that passes, also across a change of the clocks.
	at = at.Add(time.Duration(field("sec", rt.Int(0))) * time.Second)
	checkYear(t, "time", at)
	fillDate(t, date, at)
	return t.Return(rt.Int(at.Unix()))
}

// inOtherSeason reads the wall clock of a summer time as standard time, or the other way round.
// In a zone that has no such seasons it changes nothing.
func inOtherSeason(at time.Time) time.Time {
	start, end := at.ZoneBounds()
	for _, neighbour := range []time.Time{start.Add(-time.Second), end} {
		if neighbour.Year() > 1 && neighbour.IsDST() != at.IsDST() {
			_, offset := at.Zone()
			_, otherOffset := neighbour.Zone()
			return at.Add(time.Duration(offset-otherOffset) * time.Second)
		}
	}
	return at
}

// dateField reads an integer from a date table. Without a fallback the field is required.
func dateField(t *rt.Thread, date rt.Value, name string, fallback rt.Value) int {
	v := t.Index(date, rt.String(name))
	if rt.IsNil(v) {
		v = fallback
	}
	if rt.IsNil(v) {
		t.Raise("field '%s' missing in date table", name)
	}
	n, isInteger := rt.ToInt(v)
	if !isInteger {
		t.Raise("field '%s' is not an integer", name)
	}
	counted := n
	if name == "year" {
		counted -= baseYear
	}
	if !fits32Bits(counted) {
		t.Raise("field '%s' is out-of-bound", name)
	}
	return int(n)
}

func fillDate(t *rt.Thread, date rt.Value, at time.Time) {
	t.Charge(dateCost)
	set := func(name string, n int) { t.SetIndex(date, rt.String(name), rt.Int(n)) }
	set("year", at.Year())
	set("month", int(at.Month()))
	set("day", at.Day())
	set("hour", at.Hour())
	set("min", at.Minute())
	set("sec", at.Second())
	set("yday", at.YearDay())
	set("wday", int(at.Weekday())+1)
	t.SetIndex(date, rt.String("isdst"), rt.Bool(at.IsDST()))
}
