package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/host/config"
)

func TestAWrongScheduleEntryIsNamed(t *testing.T) {
	for entry, want := range map[string]string{
		`{"commands": ["quit"]}`:                                   `server.jsonc: schedule[1].at: expected a time`,
		`{"at": "24:00", "commands": ["quit"]}`:                    `schedule[1].at: expected a time`,
		`{"at": "4:00 pm", "commands": ["quit"]}`:                  `schedule[1].at: expected a time`,
		`{"at": 4, "commands": ["quit"]}`:                          `server.jsonc:2: schedule[1].at: expected a string`,
		`{"at": "4:00", "days": ["mon", "x"], "commands": ["a"]}`:  `schedule[1].days[1]: expected mon, tue`,
		`{"at": "4:00", "zone": "Berlin", "commands": ["status"]}`: `schedule[1].zone: expected a name such as`,
		`{"at": "4:00"}`:                     `schedule[1].commands: expected 1 to 64`,
		`{"at": "4:00", "commands": [" "]}`:  `schedule[1].commands[0]: the line is empty`,
		`{"at": "4:00", "commands": "quit"}`: `server.jsonc:2: schedule[1].commands: expected a list`,
		`{"at": "4:00", "command": "quit"}`:  `server.jsonc:2: unknown key "schedule[1].command"; did you mean`,
	} {
		dir := t.TempDir()
		settings := `{"schedule": [{"at": "4:00", "days": ["MON"], "commands": ["status"]},` + "\n" + entry + "]}"
		if err := os.WriteFile(filepath.Join(dir, config.FileName), []byte(settings), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := config.Load(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", entry, err, want)
		}
	}
}
