package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/daily"
)

const (
	maxScheduleEntries   = 1440
	maxScheduledCommands = 64
)

// ScheduleEntry is one entry of the setting schedule: some console lines, and when to run them.
type ScheduleEntry struct {
	// At is the time of day, from "00:00" to "23:59".
	At string `json:"at"`
	// Days lists the weekdays, such as "mon" or "Monday". Empty means every day.
	Days []string `json:"days"`
	// Zone is the time zone of At and Days, such as "Europe/Berlin". Empty means the machine's zone.
	Zone string `json:"zone"`
	// Commands lists the console lines, which run one after another.
	Commands []string `json:"commands"`
}

// checkSchedule returns an error that names the first wrong field of a schedule.
func checkSchedule(entries []ScheduleEntry) error {
	if len(entries) > maxScheduleEntries {
		return fmt.Errorf("schedule: the limit is %d entries", maxScheduleEntries)
	}

	isBlank := func(line string) bool { return strings.TrimSpace(line) == "" }
	for n, entry := range entries {
		if _, err := daily.Parse(entry.At, entry.Days, entry.Zone); err != nil {
			return fmt.Errorf("schedule[%d].%w", n, err)
		}
		if len(entry.Commands) == 0 || len(entry.Commands) > maxScheduledCommands {
			return fmt.Errorf("schedule[%d].commands: expected 1 to %d console lines", n, maxScheduledCommands)
		}
		if blank := slices.IndexFunc(entry.Commands, isBlank); blank >= 0 {
			return fmt.Errorf("schedule[%d].commands[%d]: the line is empty", n, blank)
		}
	}
	return nil
}
