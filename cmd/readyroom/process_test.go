package main

import (
	"io"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/readyroom/readyroom/internal/clitest"
)

// TestMain puts this test binary on PATH as readyroom.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"readyroom": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", UpdateScripts: *update})
}

// The rest of this file holds the short names by which the tests of this package use clitest.

var (
	must       = clitest.Must
	eventually = clitest.Eventually
	copyOf     = clitest.CopyExample
	copyFolder = clitest.CopyFolder
	edit       = clitest.EditFile
	write      = clitest.WriteFile
	runIn      = clitest.Run
)

// process is a clitest.Command to which the tests of this package can add methods.
type process struct {
	*clitest.Command
	t            testing.TB
	input        io.WriteCloser
	replies, log chan string
	dir, address string
	opening      []string
}

func wrap(t testing.TB, p *clitest.Command) *process {
	return &process{
		Command: p,
		t:       t,
		input:   p.Input,
		replies: p.Replies,
		log:     p.Log,
		dir:     p.Dir,
		address: p.Address,
		opening: p.StartupLog,
	}
}

func launch(t testing.TB, args ...string) *process {
	t.Helper()
	return wrap(t, clitest.Launch(t, args...))
}

func start(t testing.TB, dir string, args ...string) *process {
	t.Helper()
	return wrap(t, clitest.Start(t, dir, args...))
}

func (p *process) await(lines chan string, text string) (line string, before []string) {
	p.t.Helper()
	return p.Await(lines, text)
}

func (p *process) ask(token, route, body string) (status int, answer string) {
	return p.Request(token, route, body)
}

func (p *process) secret(name string) string { return p.Secret(name) }
func (p *process) typeLine(line string)      { p.TypeLine(line) }
func (p *process) quit()                     { p.Quit() }
func (p *process) kill()                     { p.Kill() }
