// Package daily reads a time of day with its weekdays and time zone, and finds the moments at which it comes round.
package daily

import (
	"fmt"
	"strings"
	"time"
)

const (
	daysInWeek = 7
	day        = 24 * time.Hour
	// shortDayName is the length of a weekday's abbreviation.
	shortDayName = 3
)

// Time is a time of day on some days of the week. It comes exactly once on each of those days, even when daylight
// saving skips or repeats it.
type Time struct {
	hour, minute int
	days         [daysInWeek]bool
	zone         *time.Location
}

// Parse reads a time such as "04:30", weekdays such as "mon" or "Monday", and a zone such as "Europe/Berlin".
// No weekdays means every day, and no zone means the machine's. An error starts with the name of the wrong part:
// at, days or zone.
func Parse(at string, days []string, zone string) (Time, error) {
	clock, err := time.Parse("15:04", strings.TrimSpace(at))
	if err != nil {
		return Time{}, fmt.Errorf(`at: expected a time from "00:00" to "23:59", not %.32q`, at)
	}
	t := Time{hour: clock.Hour(), minute: clock.Minute(), zone: time.Local}

	for weekday := range t.days {
		t.days[weekday] = len(days) == 0
	}
	for n, name := range days {
		weekday, found := parseWeekday(name)
		if !found {
			return Time{}, fmt.Errorf("days[%d]: expected mon, tue, wed, thu, fri, sat or sun, not %.32q", n, name)
		}
		t.days[weekday] = true
	}

	zone = strings.TrimSpace(zone)
	if zone != "" {
		t.zone, err = time.LoadLocation(zone)
		if err != nil {
			return Time{}, fmt.Errorf(`zone: expected a name such as "Europe/Berlin" or "UTC", not %.64q`, zone)
		}
	}
	return t, nil
}

func parseWeekday(name string) (weekday time.Weekday, found bool) {
	name = strings.TrimSpace(name)
	for weekday := range time.Weekday(daysInWeek) {
		full := weekday.String()
		if strings.EqualFold(name, full) || strings.EqualFold(name, full[:shortDayName]) {
			return weekday, true
		}
	}
	return 0, false
}

// Next returns the first moment after now at which the time comes, in the time's own zone.
func (t Time) Next(now time.Time) time.Time {
	// The search starts a day early, since daylight saving can move a time past midnight.
	for date := t.dateOf(now).Add(-day); ; date = date.Add(day) {
		if moment := t.on(date); t.days[date.Weekday()] && moment.After(now) {
			return moment
		}
	}
}

// Latest returns the last moment at which the time came, which may be now.
func (t Time) Latest(now time.Time) time.Time {
	// The search starts a day late, since daylight saving can set the clock back past midnight.
	for date := t.dateOf(now).Add(day); ; date = date.Add(-day) {
		if moment := t.on(date); t.days[date.Weekday()] && !moment.After(now) {
			return moment
		}
	}
}

// dateOf returns the date that the zone has at a moment. A date is held as midnight in UTC, where all days are
// equally long.
func (t Time) dateOf(moment time.Time) time.Time {
	year, month, dayOfMonth := moment.In(t.zone).Date()
	return time.Date(year, month, dayOfMonth, 0, 0, 0, 0, time.UTC)
}

// on returns the moment of the time on a date. If the zone's clocks show the time twice, that is the first of the
// two. If they skip it, it is the moment at which they would have shown it without the change.
// time.Date is not used, since it promises nothing in either case.
func (t Time) on(date time.Time) time.Time {
	shown := date.Add(time.Duration(t.hour)*time.Hour + time.Duration(t.minute)*time.Minute)
	oldOffset := t.offsetAt(shown.Add(-day))
	newOffset := t.offsetAt(shown.Add(day))
	byOldOffset := shown.Add(-oldOffset)
	byNewOffset := shown.Add(-newOffset)

	hasChanged := t.offsetAt(byOldOffset) != oldOffset && t.offsetAt(byNewOffset) == newOffset
	if hasChanged {
		return byNewOffset.In(t.zone)
	}
	return byOldOffset.In(t.zone)
}

// offsetAt returns how far the zone is ahead of UTC at a moment.
func (t Time) offsetAt(moment time.Time) time.Duration {
	_, seconds := moment.In(t.zone).Zone()
	return time.Duration(seconds) * time.Second
}
