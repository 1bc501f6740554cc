package main

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/readyroom/readyroom/internal/clitest"
	"github.com/readyroom/readyroom/internal/enginetest"
)

// listenAsSystemd has the servers of a test notify a socket of the test's own, with a watchdog of 0.2 s.
// It returns the messages, each on one line.
func listenAsSystemd(t *testing.T) chan string {
	dir, err := os.MkdirTemp("", "notify") //nolint:usetesting // The path of a socket must be short.
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	path := filepath.Join(dir, "socket")
	socket, err := net.ListenPacket("unixgram", path)
	must(t, err)
	t.Cleanup(func() { _ = socket.Close() })
	t.Setenv("NOTIFY_SOCKET", path)
	t.Setenv("WATCHDOG_USEC", "200000")
	t.Setenv("WATCHDOG_PID", "")

	messages := make(chan string, 10000)
	go func() {
		buffer := make([]byte, 4096)
		for {
			n, _, err := socket.ReadFrom(buffer)
			if err != nil {
				return
			}
			messages <- strings.ReplaceAll(string(buffer[:n]), "\n", " ")
		}
	}()
	return messages
}

func TestSystemdHearsOfTheStartTheRestartAndTheStop(t *testing.T) {
	messages := listenAsSystemd(t)
	dir := t.TempDir()
	write(t, filepath.Join(dir, "resources/slow/open77.lua"), `server_script "main.lua"`)
	write(t, filepath.Join(dir, "resources/slow/main.lua"), `
		AddEventHandler("open77:admin:serverShuttingDown", function(why) print("going for a " .. why) end)
		AddEventHandler("onResourceStop", function() Wait(300) end)`)
	p := start(t, dir)
	p.await(messages, "STATUS=starting EXTEND_TIMEOUT_USEC=")
	p.await(messages, "READY=1")

	p.typeLine("sim join Ada\nrestart when-empty")
	p.await(messages, "WATCHDOG=1 STATUS=1 of 128 players, 1 resources running, waiting until no human is on")
	p.typeLine("sim leave 1")
	p.await(p.log, "going for a restart")
	_, before := p.await(messages, "RELOADING=1")
	_, during := p.await(messages, "READY=1")
	if all := strings.Join(append(before, during...), "\n"); strings.Contains(all, "STOPPING") {
		t.Errorf("systemd would kill the restarted server:\n%s", all)
	}
	p.await(messages, "WATCHDOG=1 STATUS=0 of 128 players")

	must(t, p.Process.Signal(syscall.SIGTERM))
	p.await(messages, "STOPPING=1")
	p.await(messages, "EXTEND_TIMEOUT_USEC=")
	must(t, p.Wait())
}

func TestAStuckLoopStarvesTheWatchdog(t *testing.T) {
	messages := listenAsSystemd(t)
	p := start(t, t.TempDir(), "--set", "limits.instructions=1000000000000")
	p.await(messages, "WATCHDOG=1")
	write(t, filepath.Join(p.dir, "resources/stuck/main.lua"), `SetTimeout(1, function() while true do end end)`)
	write(t, filepath.Join(p.dir, "resources/stuck/open77.lua"), `server_script "main.lua"`)
	p.typeLine("ensure stuck")
	p.await(p.log, "started")

	// This waits as systemd does, for several times the watchdog's timeout without any message.
	eventually(t, func() string { return "the watchdog is still fed" }, func() bool {
		select {
		case <-messages:
			return false
		case <-time.After(time.Second):
			return true
		}
	})
	must(t, p.Process.Signal(syscall.SIGABRT))
	p.await(p.log, "eventloop.(*Loop).Serve")
}

func TestAServerRunsWithoutItsNotifySocket(t *testing.T) {
	t.Setenv("NOTIFY_SOCKET", filepath.Join(t.TempDir(), "gone"))
	p := start(t, t.TempDir())
	expectText(t, strings.Join(p.opening, "\n"), "cannot notify the service manager")
	p.quit()
}

func TestARestartWorksAfterTheBinaryHasGone(t *testing.T) {
	program, err := exec.LookPath("readyroom")
	must(t, err)
	bin := t.TempDir()
	shell(t, bin, "cp '"+program+"' readyroom")
	t.Setenv("PATH", bin)

	p := start(t, t.TempDir())
	must(t, os.Remove(filepath.Join(bin, "readyroom")))
	p.typeLine("restart when-empty")
	p.await(p.log, "so the running program restarts")
	p.await(p.log, "listening on")
	must(t, p.Process.Signal(syscall.SIGTERM))
	must(t, p.Wait())
}

func TestTheUnitOfTheManual(t *testing.T) {
	enginetest.NeedProgram(t, "systemd-analyze")
	unit := blocksOf(t, "docs/operating.md", "ini")[0]
	expectText(t, unit, "\nType=notify\n", "\nRestart=always\n", "\nWatchdogSec=")
	if strings.Contains(unit, "--listen") {
		t.Error("the unit overrides network.listen, and so would let clients go around a proxy")
	}

	program, err := exec.LookPath("readyroom")
	must(t, err)
	path := filepath.Join(t.TempDir(), "readyroom.service")
	clitest.WriteFile(t, path, strings.Replace(unit, "/usr/local/bin/readyroom", program, 1))

	// A misspelt key is only a warning, so any mention of the unit is a failure too.
	output, err := exec.CommandContext(t.Context(), "systemd-analyze", "verify", path).CombinedOutput()
	if err != nil || strings.Contains(string(output), "readyroom.service") {
		t.Fatalf("%v:\n%s", err, output)
	}
}
