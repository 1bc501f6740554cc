package quake3

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/internal/clitest"
)

func TestWritesStayApartAndNothingOutlivesTheGame(t *testing.T) {
	t.Setenv("READYROOM_TOKEN", "secret")
	const script = `sleep 600 & echo $!; read -r line; printf '%s\n%s\n' "$line" "[$READYROOM_TOKEN]" >&2; exit 3`
	process, err := startChild("/bin/sh", []string{"-c", script}, t.TempDir())
	clitest.Must(t, err)
	orphan := strings.TrimSpace(<-process.records)

	process.write("hello\n")
	var records []string
	for record := range process.records {
		records = append(records, record)
	}
	if exit := process.wait(); exit != "exit status 3" || !slices.Equal(records, []string{"hello\n[]\n"}) {
		t.Errorf("it printed %q, and ended with %s", records, exit)
	}
	clitest.Eventually(t, func() string { return "the game's own child is alive" }, func() bool {
		status, err := os.ReadFile("/proc/" + orphan + "/stat")
		return err != nil || strings.Contains(string(status), ") Z ")
	})
}

func TestAGameThatIgnoresSIGTERMIsKilled(t *testing.T) {
	process, err := startChild("/bin/sh", []string{"-c", `trap '' TERM; echo up; sleep 600`}, t.TempDir())
	clitest.Must(t, err)
	<-process.records
	if exit := process.wait(); exit != "signal: killed" {
		t.Errorf("it ended with %s", exit)
	}
}

func TestAMissingProgramIsNamed(t *testing.T) {
	for program, want := range map[string]string{
		"":             "game.command: it is missing",
		"no-such-game": `cannot run "no-such-game": executable file not found`,
		"./server":     "no such file",
	} {
		server := Server{Command: strings.Fields(program), Dir: t.TempDir()}
		if err := server.Prepare(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v", program, err)
		}
	}
}
