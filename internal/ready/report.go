package ready

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"
)

// recentHolds is how many durations per resource the percentiles are taken from.
const recentHolds = 1024

// record is what Stats needs of one resource's holds that have ended.
type record struct {
	holds, timeouts int
	// durations has the lengths of the latest holds. Once it is full, each new length replaces the oldest.
	durations []time.Duration
}

func (b *Barrier) record(hold Hold) {
	r := b.records[hold.Resource]
	if r == nil {
		r = &record{}
		b.records[hold.Resource] = r
	}
	if len(r.durations) < recentHolds {
		r.durations = append(r.durations, 0)
	}
	r.durations[r.holds%recentHolds] = hold.Until - hold.Since
	r.holds++
	if hold.Ending == Expired {
		r.timeouts++
	}
}

// Stats sum up the holds of one resource that have ended.
type Stats struct {
	Resource        string
	Holds, Timeouts int
	// P50 and P99 are percentiles of how long the latest holds lasted.
	P50, P99 time.Duration
}

// Stats returns the figures of each resource that has had a hold, sorted by resource.
func (b *Barrier) Stats() []Stats {
	var all []Stats
	for _, resource := range slices.Sorted(maps.Keys(b.records)) {
		r := b.records[resource]
		sorted := slices.Sorted(slices.Values(r.durations))
		all = append(all, Stats{
			Resource: resource,
			Holds:    r.holds,
			Timeouts: r.timeouts,
			P50:      percentile(sorted, 50),
			P99:      percentile(sorted, 99),
		})
	}
	return all
}

// percentile returns the shortest of some sorted durations that at least so many percent of them do not exceed.
func percentile(sorted []time.Duration, percent int) time.Duration {
	rank := (len(sorted)*percent + 99) / 100
	return sorted[rank-1]
}

// Timeline returns a line for each thing that has happened in the session, with its time since the connection.
func (g *Gate) Timeline(now time.Duration) []string {
	type entry struct {
		at   time.Duration
		text string
	}
	entries := []entry{{g.ConnectedAt, "connected"}}
	for _, hold := range slices.Concat(g.History, g.Holds) {
		line := fmt.Sprintf("hold by %s [%s]", hold.Resource, hold.Reason)
		if hold.Refreshes > 0 {
			line += fmt.Sprintf(", refreshed %dx", hold.Refreshes)
		}
		if hold.Ending == "" {
			line += fmt.Sprintf(", %s remaining", (hold.Deadline - now).Round(time.Millisecond))
		}
		entries = append(entries, entry{hold.Since, line})
	}
	for _, hold := range g.History {
		entries = append(entries, entry{hold.Until, fmt.Sprintf("hold by %s %s", hold.Resource, hold.Ending)})
	}
	if g.Detail != "" {
		entries = append(entries, entry{g.OpenedAt, fmt.Sprintf("ready (%s)", g.Detail)})
	}

	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.at, b.at) })
	lines := make([]string, len(entries))
	for i, e := range entries {
		lines[i] = fmt.Sprintf("%+8.3fs %s", (e.at - g.ConnectedAt).Seconds(), e.text)
	}
	return lines
}
