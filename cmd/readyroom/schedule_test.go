package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// scheduleBlock returns the settings with a schedule that the manual shows.
func scheduleBlock(t *testing.T) string {
	blocks := blocksOf(t, "docs/operating.md", "jsonc")
	return blocks[slices.IndexFunc(blocks, func(block string) bool { return strings.Contains(block, `"schedule"`) })]
}

func TestTheScheduleOfTheManualBacksUpAndRestartsOnce(t *testing.T) {
	t.Parallel()
	// The entries are moved to the current minute, which must last until the server has started.
	eventually(t, func() string { return "the clock stands still" }, func() bool { return time.Now().Second() < 50 })
	now := time.Now().UTC()
	toNow := strings.NewReplacer(
		`"04:00"`, now.Format(`"15:04", "zone": "UTC"`),
		`"05:00"`, now.Format(`"15:04"`),
		`"mon"`, now.Format(`"Monday"`),
		"Europe/Berlin", "UTC",
	)
	dir := t.TempDir()
	write(t, filepath.Join(dir, "server.jsonc"), toNow.Replace(scheduleBlock(t)))
	p := start(t, dir, "--set", "startup.commands=sim join Ada")
	eventually(t, func() string { return runIn(t, dir, 0, "exec", "schedule") }, func() bool {
		return strings.Count(runIn(t, dir, 0, "exec", "schedule"), "UTC, ok") == 2
	})

	p.typeLine("sim leave 1")
	p.await(p.log, "stopped for a scheduled restart")
	p.await(p.log, "listening on")
	expectText(t, runIn(t, dir, 0, "exec", "schedule"), "UTC, ok  backup keep 4 backups/weekly; restart when-empty")
	p.quit()
	for line := range p.log {
		if strings.Contains(line, "schedule[") {
			t.Errorf("after the restart: %s", line)
		}
	}

	backups, _ := filepath.Glob(filepath.Join(dir, "backups", "*"))
	if len(backups) != 2 {
		t.Fatalf("the backups are %v", backups)
	}
	runIn(t, dir, 0, "restore", backups[0])
}

func TestAMisspeltScheduledCommandIsNamedAtTheStart(t *testing.T) {
	t.Parallel()
	p := launch(t, "run", t.TempDir(), "--listen", "127.0.0.1:0",
		"--set", `schedule=[{"at": "4:00", "commands": ["/Status", "bakup x"]}]`)
	line, _ := p.await(p.log, "unknown command")
	expectText(t, line, `schedule[0]: unknown command "bakup"; did you mean "backup"?`)
}

func TestQuitWhenEmptyWinsOverARestart(t *testing.T) {
	t.Parallel()
	for _, lines := range []string{"quit when-empty\nrestart when-empty", "restart when-empty\nquit when-empty"} {
		p := start(t, t.TempDir())
		p.typeLine("sim join Ada\n" + lines + "\nstatus\nsim leave 1")
		p.await(p.replies, "the server stops or restarts once no human is on")
		for line := range p.log {
			if strings.Contains(line, "listening on") {
				t.Fatalf("it restarted after %q", lines)
			}
		}
		must(t, p.Wait())
	}
}

func TestARestartWaitsForAMatchWhosePlayersHaveNotCome(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "resources/cup/open77.lua"), `permission "controller" server_script "main.lua"`)
	write(t, filepath.Join(dir, "resources/cup/main.lua"), `
		Open77.controller.setContext({ match_id = "final" })
		RegisterCommand("finish", function()
			Wait(50)
			print("the match is over")
			Open77.controller.setContext(nil)
		end)`)
	p := start(t, dir)

	p.typeLine("restart when-empty")
	p.await(p.replies, `it also waits for the end of the match "final"`)
	p.typeLine("finish")
	_, before := p.await(p.log, "stopped for a scheduled restart")
	expectText(t, strings.Join(before, "\n"), "the match is over")
	p.await(p.log, "listening on")
	p.quit()
}

func TestADatedBackupDeletesOnlyItsOwnOlderFiles(t *testing.T) {
	t.Parallel()
	p := start(t, t.TempDir())
	runIn(t, p.dir, 0, "exec", "backup first.zip")
	backup, err := os.ReadFile(filepath.Join(p.dir, "first.zip"))
	must(t, err)

	dir := filepath.Join(p.dir, "sauvé [1]")
	dated := func(year int) string { return fmt.Sprintf("db-%d-01-01T040000Z.zip", year) }
	deleted := []string{dated(2001), dated(2002)}
	kept := []string{dated(2003), dated(2999), "db-2000-01-01T040000Z.zip.kept", "db-weekly-2000-01-01T040000Z.zip"}
	for _, name := range slices.Concat(deleted, kept) {
		write(t, filepath.Join(dir, name), string(backup))
	}
	write(t, filepath.Join(dir, dated(2000)), "the owner's own file")
	write(t, filepath.Join(dir, dated(2004)), string(backup[:len(backup)/2]))
	kept = append(kept, dated(2000), dated(2004))

	expectText(t, runIn(t, p.dir, 1, "exec", "backup keep 0 db"), "COUNT must be")
	expectText(t, runIn(t, p.dir, 1, "exec", `backup keep 2 "sauvé [1]"`), "PREFIX must end")
	expectText(t, runIn(t, p.dir, 1, "exec", "backup keep 2 new/"), "PREFIX must end")

	// A backup that fails deletes nothing. This one meets a link to a data folder that is not there.
	write(t, filepath.Join(p.dir, "resources/a/open77.lua"), `version "1.0.0"`)
	link := filepath.Join(p.dir, "resources/a/data")
	must(t, os.Symlink("nowhere", link))
	runIn(t, p.dir, 0, "exec", "refresh")
	expectText(t, runIn(t, p.dir, 1, "exec", `backup keep 1 "sauvé [1]/db"`), "leads nowhere")
	must(t, os.Remove(link))

	expectText(t, runIn(t, p.dir, 0, "exec", `backup keep 2 "sauvé [1]/db"`), deleted...)
	for _, name := range kept {
		_, err := os.Stat(filepath.Join(dir, name))
		must(t, err)
	}
	if left, _ := os.ReadDir(dir); len(left) != len(kept)+1 {
		t.Errorf("these are left: %v", left)
	}
}
