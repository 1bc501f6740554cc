package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/host/store"
	"github.com/readyroom/readyroom/internal/storage"
)

const format1 = "testdata/format1"

// format1Folder returns a scratch copy of a server's folder as the release with format 1 left it.
func format1Folder(t *testing.T) string {
	dir := t.TempDir()
	copyFolder(t, format1, dir)
	must(t, os.Rename(filepath.Join(dir, "private"), filepath.Join(dir, ".readyroom")))
	return dir
}

func storeOf(dir string) string { return filepath.Join(dir, ".readyroom", storage.FileName) }

// expectFormat1Data starts a server, and checks all that the fixture has apart from the event log.
func expectFormat1Data(t *testing.T, dir string) {
	t.Helper()
	p := start(t, dir)
	p.typeLine("show")
	last, before := p.await(p.log, "file\t")
	expectText(t, strings.Join(append(before, last), "\n"),
		"values\t76561198000000101\t2.0\ttrue\ttrue\tfalse\t20100", "tunables\t7\tfair play", "file\tkept")
	expectText(t, runIn(t, dir, 0, "exec", "bans"), "steam:1", "banned: cheating", "steam:5", "until 2126-12-11")
	expectText(t, runIn(t, dir, 0, "exec", "whitelist"), "is on", "steam:2")
	expectText(t, runIn(t, dir, 0, "exec", "acl.list"), "steam:3", "shop.open", "steam:4", "command.kick")
	for _, name := range []string{"token", "ticket-key"} {
		original, err := os.ReadFile(filepath.Join(format1, "private", name))
		must(t, err)
		if p.secret(name) != strings.TrimSpace(string(original)) {
			t.Errorf("the secret %s has changed", name)
		}
	}
	p.quit()
}

// expectFormat1Events reads the log without a server, which would drop events as old as the fixture's.
func expectFormat1Events(t *testing.T, dir string) {
	t.Helper()
	data, err := store.Open(storeOf(dir), func(err error) { t.Error(err) })
	must(t, err)
	var events strings.Builder
	must(t, (*storage.Store)(data).Scan("log/events", "", func(_ string, record []byte) bool {
		events.Write(record)
		return true
	}))
	must(t, data.Close())
	expectText(t, events.String(), `"type":"sale"`, `"price":25`)
}

func TestAFolderOfFormat1OpensWhole(t *testing.T) {
	t.Parallel()
	dir := format1Folder(t)
	expectFormat1Data(t, dir)
	expectFormat1Data(t, dir) // The first start has upgraded it.

	dir = format1Folder(t)
	expectFormat1Events(t, dir)
	expectFormat1Events(t, dir)
}

func TestTheEventLogOfFormat1GoesOn(t *testing.T) {
	t.Parallel()
	p := start(t, format1Folder(t))
	p.typeLine(`lua keeper Open77.controller.emit("later")`)
	eventually(t, p.events, func() bool { return strings.Contains(p.events(), `{"seq":2,"event":{"type":"later"`) })
}

func TestABackupOfFormat1RestoresWhole(t *testing.T) {
	t.Parallel()
	dir := format1Folder(t)
	for _, stored := range []string{".readyroom", "acl.jsonc", "resources/keeper/data"} {
		must(t, os.RemoveAll(filepath.Join(dir, stored)))
	}
	runIn(t, dir, 0, "restore", "backup.zip")
	expectFormat1Events(t, dir)
	expectFormat1Data(t, dir)
}

func TestADamagedStoreStopsTheStartUntilItIsRestored(t *testing.T) {
	t.Parallel()
	putting := func(bucket, key, value string) func(string) error {
		return func(path string) error {
			data, err := store.Open(path, func(error) {})
			if err != nil {
				return err
			}
			(*storage.Store)(data).PutNow(bucket, key, []byte(value))
			return data.Close()
		}
	}
	for name, damage := range map[string]func(path string) error{
		"emptied":          func(path string) error { return os.Truncate(path, 0) },
		"deleted":          os.Remove,
		"unreadable ban":   putting("access/bans", "steam:1", `{"reason":5}`),
		"unreadable value": putting("kvp/keeper", "integer", "i12"),
		"unreadable log":   putting("control/log", "state", "["),
	} {
		t.Run(name, func(t *testing.T) {
			dir := format1Folder(t)
			start(t, dir).quit()
			must(t, damage(storeOf(dir)))
			for range 2 {
				expectText(t, runIn(t, dir, 1, "run", "--listen", "127.0.0.1:0"), "data.db is", "restore a backup")
			}
			runIn(t, dir, 0, "restore", "backup.zip")
			expectFormat1Data(t, dir)
		})
	}
}

func TestAMisnamedFileStopsEveryCommandThatWouldIgnoreIt(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"server.json", "server.jsonc.txt", "acl.json"} {
		dir := copyOf(t, "lobby")
		write(t, filepath.Join(dir, name), "{}")
		for _, args := range [][]string{{"run", "--listen", "127.0.0.1:0"}, {"check"}, {"test"}} {
			p := launch(t, append(args, dir)...)
			if p.Wait() == nil {
				t.Errorf("%s passes with %s", args[0], name)
			}
			var output strings.Builder
			for _, lines := range []chan string{p.replies, p.log} {
				for line := range lines {
					output.WriteString(line)
				}
			}
			expectText(t, output.String(), name+" would be ignored")
		}
	}
}
