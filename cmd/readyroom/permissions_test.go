package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/internal/clitest"
)

func TestEveryChangeOfRightsIsLoggedOnceWithItsResource(t *testing.T) {
	t.Parallel()
	p := start(t, clitest.CopyManualPage(t, "access.md"))
	expectText(t, strings.Join(p.opening, "\n"), "[police] defined the role officer, with the rights [police.cuff")
	p.typeLine("hire sim:Ada")
	p.await(p.log, `[police] granted the role officer to "sim:Ada", with the rights [police.cuff`)

	// What a failed load did is undone, and a reload that stores something runs its scripts twice.
	script := filepath.Join(p.dir, "resources/police/main.lua")
	write(t, script, `Open77.acl.grant("sim:Eve", "police.x") error("no")`)
	_, failed := p.await(p.log, "reload failed")
	write(t, script, `
		Open77.acl.grant("sim:Bob", "police.x")
		Open77.acl.revoke("sim:Bob", "police.x")
		Open77.acl.removeRole("sim:Ada", "officer")
		Open77.acl.definePermission("officer", nil)`)
	_, loaded := p.await(p.log, "[police] deleted the role officer")

	log := strings.Join(slices.Concat(failed, loaded), "\n")
	expectText(t, log,
		`[police] granted the right police.x to "sim:Bob"`,
		`[police] revoked the right police.x from "sim:Bob"`,
		`[police] revoked the role officer from "sim:Ada"`)
	if strings.Count(log, "granted") != 1 {
		t.Error(log)
	}
}

func TestTheDeniedPermissionsOfTheManual(t *testing.T) {
	t.Parallel()
	dir := clitest.CopyManualPage(t, "access.md")
	blocks := blocksOf(t, "docs/access.md", "jsonc")
	hasDenials := func(block string) bool { return strings.Contains(block, "deniedPermissions") }
	write(t, filepath.Join(dir, "server.jsonc"), blocks[slices.IndexFunc(blocks, hasDenials)])
	runIn(t, dir, 0, "check")
	start(t, dir).quit()

	// An update that came while the server was down is compared with what data.db has.
	manifest := filepath.Join(dir, "resources/police/open77.lua")
	edit(t, manifest, `"acl.define:police.*"`, `"acl.define:police.*", "acl.read"`)
	p := start(t, dir)
	expectText(t, strings.Join(p.opening, "\n"), "WRN [police] its manifest has gained permissions: acl.read")
	expectText(t, runIn(t, dir, 0, "exec", "status"), "resource police has gained permissions: acl.read")

	edit(t, manifest, `"acl.read"`, `"acl.grant:command.kick"`)
	const reason = `forbids the permission "acl.grant:command.kick", since it lists "acl.grant:command.*" for "*"`
	p.await(p.log, reason)
	expectText(t, runIn(t, dir, 1, "check"), "resources/police/open77.lua:1:", reason, "1 finding in")

	findings := runIn(t, dir, 1, "check", "--set", "resources.load=match",
		"--set", "resources.deniedPermissions.match=controller", "--set", "resources.deniedPermissions.dor=htp.request")
	expectText(t, findings,
		`forbids the permission "controller"`, `did you mean "door"?`, `did you mean "http.request"?`)
}

func TestATestsOwnResourcesLoadBesideADenialForAll(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "server.jsonc"), `{"resources": {"deniedPermissions": {"*": ["players.ban"]}}}`)
	write(t, filepath.Join(dir, "resources/a/open77.lua"), `version "1.0.0"`)
	write(t, filepath.Join(dir, "resources/a/tests/a_test.lua"), `
		it("adds a resource", function()
			server.add("helper", "Answer = 42")
			expect(server.run("helper", "return Answer")).toEqual(42)
		end)`)
	runIn(t, dir, 0, "test")
}
