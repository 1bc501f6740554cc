package main

import (
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/coder/websocket"

	"github.com/readyroom/readyroom/internal/enginetest"
)

func TestHotReloadFollowsTheFolder(t *testing.T) {
	dir := t.TempDir()
	p := start(t, dir, "--set", "resources.watchIntervalMilliseconds=200")
	in := func(name string) string { return filepath.Join(dir, "resources", "[games]", "a", name) }
	expect := func(text string) {
		t.Helper()
		if _, before := p.await(p.log, text); strings.Contains(strings.Join(before, "\n"), "ERR") {
			t.Fatal(before)
		}
	}
	write(t, in("open77.lua"), `server_script "**/*.lua"`)
	write(t, in("main.lua"), `print("version 1")`)
	expect("version 1")

	file, err := os.Create(in("main.lua"))
	must(t, err)
	for _, part := range []string{`print("ver`, `sion 2, generation", GetCurrentResourceGeneration())`} {
		_, err = file.WriteString(part)
		must(t, errors.Join(err, file.Sync()))
	}
	must(t, file.Close())
	expect("version 2, generation\t2")

	write(t, in("main.lua"), "\nprint(")
	expect("reload failed, so the old version keeps running: a/main.lua:2: unexpected symbol near <eof>")
	write(t, in("draft"), `print("version 3, generation", GetCurrentResourceGeneration())`)
	must(t, os.Rename(in("draft"), in("main.lua")))
	expect("version 3, generation\t3")
	write(t, in("new/folder/extra.lua"), `print("extra")`)
	expect("extra")
	must(t, os.RemoveAll(in("")))
	p.await(p.log, "[a] stopped")
}

func TestWithoutInputItServesUntilASignal(t *testing.T) {
	for _, signal := range []os.Signal{syscall.SIGTERM, os.Interrupt} {
		dir := copyOf(t, "lobby")
		p := start(t, dir)
		must(t, p.input.Close())
		health, err := http.Get("http://" + p.address + "/healthz")
		must(t, err)
		must(t, health.Body.Close())

		ticket, err := exec.Command("readyroom", "ticket", "--dir", dir, "steam:1", "Ada").Output()
		must(t, err)
		socket, _, err := websocket.Dial(t.Context(), "ws://"+p.address+"/play", nil)
		must(t, err)
		hello := `["session:hello",{"ticket":"` + strings.TrimSpace(string(ticket)) + `"}]`
		must(t, socket.Write(t.Context(), websocket.MessageText, []byte(hello)))
		p.await(p.log, `connected: "Ada" (steam:1)`)

		busy, err := exec.Command("readyroom", "run", t.TempDir(), "--listen", p.address).CombinedOutput()
		if err == nil || !strings.Contains(string(busy), "choose another port with --listen") {
			t.Errorf("on a busy port: %s", busy)
		}

		must(t, p.Process.Signal(signal))
		var last []byte
		for {
			_, frame, err := socket.Read(t.Context())
			if err != nil {
				break
			}
			last = frame
		}
		must(t, p.Wait())
		if health.StatusCode != http.StatusOK || string(last) != `["session:closed","server_shutdown"]` {
			t.Errorf("health %d, last frame %s", health.StatusCode, last)
		}
	}
}

func TestTheConsoleInARealTerminal(t *testing.T) {
	enginetest.NeedProgram(t, "tmux")
	dir := copyOf(t, "lobby")
	socket := filepath.Join(t.TempDir(), "s")
	tmux := func(args ...string) string {
		ownServer := []string{"-f", os.DevNull, "-S", socket}
		output, err := exec.Command("tmux", append(ownServer, args...)...).CombinedOutput()
		if err != nil {
			t.Fatalf("tmux %v: %v: %s", args, err, output)
		}
		return string(output)
	}
	screen := func() string { return strings.TrimSpace(tmux("capture-pane", "-p")) }
	shows := func(pattern string) {
		t.Helper()
		eventually(t, screen, func() bool { return regexp.MustCompile(pattern).MatchString(screen()) })
	}

	const script = `
		before=$(stty -g)
		readyroom run --listen 127.0.0.1:0
		echo "status $?"
		[ "$before" = "$(stty -g)" ] && echo restored
		cat`
	tmux("new-session", "-d", "-x", "200", "-y", "50", "-c", dir,
		"env", "PATH="+os.Getenv("PATH"), "TERM=xterm", "sh", "-c", script)
	t.Cleanup(func() { tmux("kill-server") })

	shows(`\n>$`)
	tmux("send-keys", "sim j", "Tab", "Ada", "Enter")
	shows(`Ada joined as player 1.*\n>$`)
	tmux("send-keys", "reload lo", "Tab")
	shows(`\n> reload lobby$`)
	write(t, filepath.Join(dir, "resources/lobby/main.lua"), `print("saved")`)
	shows(`\n\d{4}-.*\[lobby\] saved\n\d{4}-.*reloaded\n> reload lobby$`)
	tmux("send-keys", "C-u", "Up")
	shows(`\n> sim join Ada$`)
	tmux("send-keys", "C-c")
	shows(`status 0\nrestored$`)
}
