package clitest

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// maxUnreadLines is so large that a process never blocks on output that its test does not read.
const maxUnreadLines = 100000

var loopbackAddress = regexp.MustCompile(`127\.0\.0\.1:\d+`)

// Command is a running readyroom command.
type Command struct {
	*exec.Cmd

	// Input is the standard input, which is the console of a server.
	Input io.WriteCloser
	// Replies has the lines of the standard output, and Log has those of the standard error.
	// Both are closed when the process ends.
	Replies, Log chan string

	// Dir is the folder of a server, and Address is its HOST:PORT. Start sets them, and Launch does not.
	Dir, Address string
	// StartupLog has the lines that Start took from Log before the line with the address.
	StartupLog []string

	t testing.TB
}

// Run runs a subcommand in a folder to its end, checks its exit status, and returns all that it printed.
func Run(t testing.TB, dir string, status int, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "readyroom", args...)
	command.Dir = dir
	output, _ := command.CombinedOutput()
	if got := command.ProcessState.ExitCode(); got != status {
		t.Fatalf("readyroom %s ended with %d, not %d:\n%s", strings.Join(args, " "), got, status, output)
	}
	return string(output)
}

// Launch starts a subcommand, and returns without waiting for any output.
func Launch(t testing.TB, args ...string) *Command {
	t.Helper()
	stdout, replies := linePipe(t)
	defer stdout.Close()
	stderr, log := linePipe(t)
	defer stderr.Close()

	command := exec.CommandContext(t.Context(), "readyroom", args...)
	command.Stdout = stdout
	command.Stderr = stderr
	input, err := command.StdinPipe()
	Must(t, err)
	Must(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() })

	return &Command{Cmd: command, Input: input, Replies: replies, Log: log, t: t}
}

// linePipe returns a file to write to, and a channel of the lines that are written.
func linePipe(t testing.TB) (*os.File, chan string) {
	reader, writer, err := os.Pipe()
	Must(t, err)
	return writer, Lines(reader)
}

// Lines returns a channel of the lines of a reader. At the end of the input it closes both.
func Lines(reader io.ReadCloser) chan string {
	lines := make(chan string, maxUnreadLines)
	go func() {
		defer close(lines)
		defer reader.Close()
		scanner := bufio.NewScanner(reader)
		for scanner.Scan() {
			lines <- scanner.Text()
		}
	}()
	return lines
}

// Start runs the server of a folder on a free port of loopback, and returns once it is listening.
func Start(t testing.TB, dir string, args ...string) *Command {
	t.Helper()
	c := Launch(t, append([]string{"run", dir, "--listen", "127.0.0.1:0"}, args...)...)
	line, before := c.Await(c.Log, "listening on")
	c.Dir = dir
	c.Address = loopbackAddress.FindString(line)
	c.StartupLog = before
	return c
}

// Await reads c.Log or c.Replies up to the next line that contains a text.
// It returns that line and the lines before it.
func (c *Command) Await(lines chan string, text string) (line string, before []string) {
	c.t.Helper()
	return AwaitLine(c.t, lines, text)
}

// AwaitLine is like Command.Await, for the output of a process that the test has started in its own way.
func AwaitLine(t testing.TB, lines chan string, text string) (line string, before []string) {
	t.Helper()
	timeout := time.After(Timeout)
	for {
		received := false
		select {
		case line, received = <-lines:
		case <-timeout:
		}
		if !received {
			t.Fatalf("no %q after:\n%s", text, strings.Join(before, "\n"))
		}
		if strings.Contains(line, text) {
			return line, before
		}
		before = append(before, line)
	}
}

// TypeLine types a line at the console.
func (c *Command) TypeLine(line string) {
	c.t.Helper()
	_, err := io.WriteString(c.Input, line+"\n")
	Must(c.t, err)
}

// Quit stops a server from its console, and checks that it exits cleanly.
func (c *Command) Quit() {
	c.t.Helper()
	c.TypeLine("quit")
	Must(c.t, c.Wait())
}

// Kill ends the process at once, as a crash would.
func (c *Command) Kill() {
	c.t.Helper()
	Must(c.t, c.Process.Kill())
	_ = c.Wait() // The error only says that the process was killed.
}

// Secret returns a secret that the server keeps in its data folder, such as "token".
func (c *Command) Secret(name string) string {
	c.t.Helper()
	text, err := os.ReadFile(filepath.Join(c.Dir, ".readyroom", name))
	Must(c.t, err)
	return strings.TrimSpace(string(text))
}

// Request sends the server a GET, or a POST if body is not empty, with a bearer token unless that is empty.
// If the server does not answer, the status is 0 and the answer is the error.
func (c *Command) Request(token, route, body string) (status int, answer string) {
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	request, err := http.NewRequest(method, "http://"+c.Address+route, strings.NewReader(body))
	Must(c.t, err)
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}

	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return 0, err.Error()
	}
	return response.StatusCode, string(data)
}
