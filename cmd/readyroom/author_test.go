package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/internal/enginetest"
)

// expectText fails the test unless a text contains each of some parts.
func expectText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("no %q in:\n%.4000s", part, text)
		}
	}
}

func TestTheLuaTestsOfTheProject(t *testing.T) {
	for _, example := range []string{"..", "accounts", "lobby", "luanti", "openarena", "persistent"} {
		dir := filepath.Join("examples", example) // The first is the project's own folder.
		expectText(t, runIn(t, "../..", 0, "test", dir), " passed, 0 failed")
		runIn(t, "../..", 0, "check", dir)
	}
}

func TestTheExamplesHaveNoRaces(t *testing.T) {
	for _, example := range []string{"accounts", "lobby", "luanti", "openarena", "persistent", "match", "practice"} {
		t.Run(example, func(t *testing.T) {
			t.Parallel()
			dir := "../../examples/" + example
			runIn(t, dir, 0, "check")
			report := runIn(t, dir, 0, "explore", "--schedules", fmt.Sprint(enginetest.Rounds(200)))
			expectText(t, report, "0 findings")
		})
	}
}

// blocksOf returns the code blocks of a page that are in a language.
func blocksOf(t *testing.T, page, language string) (blocks []string) {
	fenced := regexp.MustCompile("(?s)```" + language + "\n(.*?)```")
	for _, block := range fenced.FindAllStringSubmatch(manual(t)["../../"+page], -1) {
		blocks = append(blocks, block[1])
	}
	return blocks
}

func TestTheFiveMinutesOfTheManual(t *testing.T) {
	if testing.Short() {
		t.Skip("it explores three times in full")
	}
	dir := filepath.Join(t.TempDir(), "mon café")
	blocks := blocksOf(t, "docs/testing.md", "lua")
	// take writes the page's next blocks into the files that their first lines name.
	take := func(count int) {
		for _, block := range blocks[:count] {
			name, text, _ := strings.Cut(strings.TrimPrefix(block, "-- "), "\n")
			write(t, filepath.Join(dir, strings.TrimSuffix(name, ", fixed")), "\n"+text)
		}
		blocks = blocks[count:]
	}
	runIn(t, ".", 0, "new", dir)
	for _, step := range []string{"check", "test", "explore"} {
		runIn(t, dir, 0, step)
	}
	take(2)
	expectText(t, runIn(t, dir, 1, "explore", "--save"), blocksOf(t, "docs/testing.md", "text")[0])
	expectText(t, runIn(t, dir, 1, "test"), "tests/found_1_test.lua")
	take(3)
	for _, step := range []string{"check", "test", "explore"} {
		runIn(t, dir, 0, step)
	}
	expectText(t, runIn(t, dir, 0, "new", "."), "kept  resources/rules/main.lua")
	p := start(t, dir)
	p.typeLine("sim join Ada\nready")
	p.await(p.replies, "rules")
}

func TestTheEditorKnowsTheAPI(t *testing.T) {
	enginetest.NeedProgram(t, "lua-language-server")
	dir := filepath.Join(t.TempDir(), "mon café")
	scratch := t.TempDir()
	runIn(t, ".", 0, "new", dir)
	diagnose := func() string {
		editor := exec.Command("lua-language-server", "--check", dir, "--checklevel", "Warning",
			"--logpath", scratch, "--metapath", scratch)
		output, _ := editor.CombinedOutput() // A problem makes it fail.
		return string(output)
	}
	expectText(t, diagnose(), "no problems found")
	write(t, filepath.Join(dir, "resources/rules/wrong.lua"), "Open77.ready.relase(1)\nOpen77.ready.hold({})")
	expectText(t, diagnose(), "undefined-field", "param-type-mismatch")
}

func TestWatchRunsAgainOnASave(t *testing.T) {
	dir := copyOf(t, "lobby")
	p := launch(t, "test", dir, "--watch")
	p.await(p.replies, " 0 failed")
	p.await(p.replies, "watching")
	const failing = `it("fails", function() expect(1).toEqual(2) end)`
	write(t, filepath.Join(dir, "resources/lobby/tests/new_test.lua"), failing)
	p.await(p.replies, " 1 failed")
}

// BenchmarkCommands times whole processes, on the starter and on servers with more in them.
func BenchmarkCommands(b *testing.B) {
	for _, size := range []int{1, 10, 100} {
		dir := b.TempDir()
		runIn(b, dir, 0, "new", ".")
		script, err := os.ReadFile("../../examples/lobby/resources/creator/main.lua")
		test, testErr := os.ReadFile(filepath.Join(dir, "resources/rules/tests/rules_test.lua"))
		must(b, cmp.Or(err, testErr))
		write(b, filepath.Join(dir, "resources/rules/tests/rules_test.lua"), strings.Repeat(string(test), size*5))

		const manifest = `server_script "*_part.lua" permission "network.events"`
		write(b, filepath.Join(dir, "resources/big/open77.lua"), manifest)
		lines := 0
		for n := range size {
			part := "local function unused()\n" + strings.Repeat("do\n"+string(script)+"end\n", 8) + "end\n"
			write(b, filepath.Join(dir, fmt.Sprintf("resources/big/%d_part.lua", n)), part)
			lines += bytes.Count([]byte(part), []byte("\n"))
		}

		cases := size * 5 * bytes.Count(test, []byte("it("))
		for _, args := range [][]string{{"check"}, {"test", "resources/rules"}} {
			b.Run(fmt.Sprintf("%s/lines=%d/cases=%d", args[0], lines, cases), func(b *testing.B) {
				for b.Loop() {
					runIn(b, dir, 0, args...)
				}
			})
		}
	}
}
