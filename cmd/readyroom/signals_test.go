//go:build unix

package main

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/readyroom/readyroom/internal/clitest"
	"github.com/readyroom/readyroom/internal/enginetest"
)

// withStopCounter returns a server whose resource counts its stops, and has a command that floods the log.
func withStopCounter(t *testing.T) (dir string) {
	dir = t.TempDir()
	write(t, filepath.Join(dir, "resources/a/open77.lua"), `server_script "main.lua"`)
	write(t, filepath.Join(dir, "resources/a/main.lua"), `
		print("stops so far: " .. Open77.kvp.get("stops", 0))
		AddEventHandler("onResourceStop", function() Open77.kvp.increment("stops") end)
		RegisterCommand("flood", function()
			for _ = 1, 1500 do print(("x"):rep(8000)) end
		end, true)`)
	return dir
}

func expectOneCleanStop(t *testing.T, dir string) {
	t.Helper()
	again := launch(t, "run", dir, "--listen", "127.0.0.1:0")
	line, _ := again.await(again.log, "stops so far")
	expectText(t, line, "stops so far: 1")
}

func TestAHangupStopsTheServerCleanly(t *testing.T) {
	t.Parallel()
	p := start(t, withStopCounter(t))
	must(t, p.Process.Signal(syscall.SIGHUP))
	_ = p.Process.Signal(syscall.SIGHUP) // A closing terminal may send two, and the server may have gone by now.
	must(t, p.Wait())
	expectOneCleanStop(t, p.dir)
}

// startUnread starts a command whose output nobody reads yet, and waits until its server answers.
func startUnread(t *testing.T, dir string, program ...string) (server *exec.Cmd, input io.Writer, output *os.File) {
	args := slices.Concat(program[1:], []string{"run", dir, "--listen", "127.0.0.1:0"})
	server = exec.CommandContext(t.Context(), program[0], args...)
	output, writer, err := os.Pipe()
	must(t, err)
	server.Stdout = writer
	server.Stderr = writer
	input, err = server.StdinPipe()
	must(t, cmp.Or(err, server.Start(), writer.Close()))
	t.Cleanup(func() {
		_ = server.Wait()
		output.Close()
	})
	eventually(t, func() string { return "the server has not started" }, func() bool {
		_, err := os.Stat(filepath.Join(dir, ".readyroom/address"))
		return err == nil
	})
	runIn(t, dir, 0, "health")
	return server, input, output
}

func TestAHangupIsIgnoredUnderNohup(t *testing.T) {
	t.Parallel()
	enginetest.NeedProgram(t, "nohup")
	dir := withStopCounter(t)
	server, _, _ := startUnread(t, dir, "nohup", "readyroom")
	must(t, server.Process.Signal(syscall.SIGHUP))
	runIn(t, dir, 0, "exec", "status")
	runIn(t, dir, 0, "health")
}

func TestOutputThatNobodyReadsHangsNeitherTheLoopNorTheExit(t *testing.T) {
	t.Parallel()
	dir := withStopCounter(t)
	server, input, _ := startUnread(t, dir, "readyroom")
	for range 100 {
		_, err := io.WriteString(input, "help\n")
		must(t, err)
	}
	_, err := io.WriteString(input, "flood\nquit\n")
	must(t, cmp.Or(err, server.Wait()))
	expectOneCleanStop(t, dir)
}

func TestDroppedLinesAreCounted(t *testing.T) {
	t.Parallel()
	dir := withStopCounter(t)
	_, input, output := startUnread(t, dir, "readyroom")
	_, err := io.WriteString(input, "flood\nban.id mark\n")
	must(t, err)
	eventually(t, func() string { return "the flood has not ended" }, func() bool {
		return strings.Contains(runIn(t, dir, 0, "exec", "bans"), "mark")
	})
	clitest.AwaitLine(t, clitest.Lines(output), "lines of the log were dropped, since nothing was reading stderr")
}
