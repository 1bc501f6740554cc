package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// project is a module outside the checkout, in which a reader follows the tutorial.
type project struct {
	t   *testing.T
	dir string
}

// newProject stands for `go mod init` and `go get`. It takes Readyroom from the checkout, and needs no network.
func newProject(t *testing.T) project {
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	p := project{t: t, dir: t.TempDir()}
	p.write("go.mod", strings.Replace(readText(t, "../../go.mod"), module, "example.com/town", 1))
	p.write("go.sum", readText(t, "../../go.sum"))
	p.mustRun("go", "mod", "edit", "-require", module+"@v0.0.0", "-replace", module+"="+checkout)
	return p
}

const module = "github.com/readyroom/readyroom"

func (p project) write(name, text string) {
	path := filepath.Join(p.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		p.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		p.t.Fatal(err)
	}
}

// fileBlock matches a block of code whose first line is a comment with the name of its file.
var fileBlock = regexp.MustCompile("(?s)```(?:go|lua)\n(?://|--) (\\S+)\n(.*?)```")

func (p project) writeFilesOf(section string) {
	for _, block := range fileBlock.FindAllStringSubmatch(section, -1) {
		p.write(block[1], block[2])
	}
}

func (p project) run(input string, command ...string) (output string, err error) {
	process := exec.Command(command[0], command[1:]...)
	process.Dir = p.dir
	process.Stdin = strings.NewReader(input)
	printed, err := process.CombinedOutput()
	return string(printed), err
}

func (p project) mustRun(command ...string) string {
	p.t.Helper()
	output, err := p.run("", command...)
	if err != nil {
		p.t.Fatalf("%v: %v\n%s", command, err, output)
	}
	return output
}

// build returns the path of the program.
func (p project) build() string {
	program := filepath.Join(p.dir, "town.exe")
	p.mustRun("go", "build", "-buildvcs=false", "-o", program)
	return program
}

func (p project) expect(output string, parts ...string) {
	p.t.Helper()
	for _, part := range parts {
		if !strings.Contains(output, part) {
			p.t.Errorf("%q is not in:\n%s", part, output)
		}
	}
}

func TestTheTutorial(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds three programs")
	}
	namespace, rest, _ := strings.Cut(readText(t, "../../docs/embedding.md"), "## Events from Go")
	p := newProject(t)

	p.writeFilesOf(namespace)
	town := p.build()
	p.expect(p.mustRun(town, "help"), "town [command]")
	p.mustRun(town, "new", "server")
	definitions := readText(t, filepath.Join(p.dir, "server/types/readyroom.d.lua"))
	p.expect(definitions, "---Needs the permission `weather.read`.\nfunction Weather.at(district) end")
	p.expect(p.mustRun(town, "test", "server"), " passed, 0 failed")
	p.expect(p.mustRun(town, "check", "server"), "0 findings")
	p.expect(p.mustRun(town, "explore", "server", "--schedules", "200"), "0 findings in 200 schedules")
	log, _ := p.run("sim join Ada\nquit\n", town, "run", "server", "--listen", "127.0.0.1:0")
	p.expect(log, "Today: fog, 11 degrees.")

	p.write("server/resources/wrong/open77.lua", `server_script "main.lua"`)
	p.write("server/resources/wrong/main.lua", `Weather.att("harbour") print(Weather.at("harbour"))`)
	findings, _ := p.run("", town, "check", "server")
	p.expect(findings, "Weather.att", `did you mean "Weather.at"`, `permission "weather.read"`, "2 findings")
	if err := os.RemoveAll(filepath.Join(p.dir, "server/resources/wrong")); err != nil {
		t.Fatal(err)
	}

	p.writeFilesOf(rest)
	town = p.build()
	p.expect(p.mustRun(town, "test", "server", "--run", "sun|tide|pier"), "3 passed, 0 failed")
	p.expect(p.mustRun(town, "check", "server"), "0 findings")
	p.expect(p.mustRun(town, "explore", "server", "--schedules", "200"), "0 findings in 200 schedules")
	p.mustRun("go", "test")
}
