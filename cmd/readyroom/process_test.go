package main

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts this test binary on PATH as readyroom.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"readyroom": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", UpdateScripts: *update})
}

const patience = 30 * time.Second

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// copyOf gives a scratch copy of an example, in a path with a space and an accent.
func copyOf(t testing.TB, example string) string {
	dir := filepath.Join(t.TempDir(), "mon café")
	copyFolder(t, filepath.Join("../../examples", example), dir)
	must(t, os.RemoveAll(filepath.Join(dir, ".readyroom")))
	return dir
}

func copyFolder(t testing.TB, from, to string) { must(t, os.CopyFS(to, os.DirFS(from))) }

// edit replaces texts in a file, given as pairs of old and new.
func edit(t testing.TB, path string, pairs ...string) {
	text, err := os.ReadFile(path)
	must(t, err)
	write(t, path, strings.NewReplacer(pairs...).Replace(string(text)))
}

func write(t testing.TB, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

// process is a running readyroom.
type process struct {
	*exec.Cmd
	t            testing.TB
	input        io.WriteCloser
	replies, log chan string
	dir, address string
	opening      []string // the log before the line with the address
}

func linesOf(t testing.TB, to *io.Writer) chan string {
	reader, writer, err := os.Pipe()
	must(t, err)
	*to = writer
	lines := make(chan string, 100000)
	go func() {
		defer close(lines)
		defer reader.Close()
		for scanner := bufio.NewScanner(reader); scanner.Scan(); {
			lines <- scanner.Text()
		}
	}()
	return lines
}

// launch starts a subcommand, which the test's end kills.
func launch(t testing.TB, args ...string) *process {
	t.Helper()
	p := &process{t: t, Cmd: exec.CommandContext(t.Context(), "readyroom", args...)}
	p.replies, p.log = linesOf(t, &p.Stdout), linesOf(t, &p.Stderr)
	var err error
	p.input, err = p.StdinPipe()
	must(t, cmp.Or(err, p.Start(), p.Stdout.(*os.File).Close(), p.Stderr.(*os.File).Close()))
	t.Cleanup(func() { _ = p.Wait() })
	return p
}

func start(t testing.TB, dir string, args ...string) *process {
	t.Helper()
	p := launch(t, append([]string{"run", dir, "--listen", "127.0.0.1:0"}, args...)...)
	line, before := p.await(p.log, "listening on")
	p.dir, p.address, p.opening = dir, regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(line), before
	return p
}

// await gives the next line that has a text in it, and the lines before that one.
func (p *process) await(lines chan string, text string) (line string, before []string) {
	p.t.Helper()
	for timeout := time.After(patience); ; before = append(before, line) {
		var open bool
		select {
		case line, open = <-lines:
		case <-timeout:
		}
		if !open {
			p.t.Fatalf("no %q after:\n%s", text, strings.Join(before, "\n"))
		}
		if strings.Contains(line, text) {
			return line, before
		}
	}
}

func (p *process) typeLine(line string) {
	_, err := io.WriteString(p.input, line+"\n")
	must(p.t, err)
}

// eventually polls something outside the process until it holds.
func eventually(t testing.TB, what func() string, holds func() bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	for poll := time.Tick(10 * time.Millisecond); !holds(); <-poll {
		if ctx.Err() != nil {
			t.Fatal(what())
		}
	}
}
