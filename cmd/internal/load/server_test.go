package load

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/prometheus/procfs"
)

const bareVariable = "READYROOM_BARE_SERVER"

var binaryDir string

func TestMain(m *testing.M) {
	if mode := os.Getenv(bareVariable); mode != "" {
		serveBare(mode == "broadcast")
	}
	binaryDir, _ = os.MkdirTemp("", "readyroom-load")
	defer os.RemoveAll(binaryDir)
	m.Run()
}

// binary builds readyroom as users do, without the weight of a test's imports, and with the race detector if the test has it.
var binary = sync.OnceValues(func() (string, error) {
	path := filepath.Join(binaryDir, "readyroom")
	info, _ := debug.ReadBuildInfo()
	race := fmt.Sprint("-race=", slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}))
	if output, err := exec.Command("go", "build", race, "-o", path, "../../readyroom").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return path, nil
})

// serveBare is the least that coder/websocket can do: it sends each frame back
// to its sender, or to everyone.
func serveBare(broadcast bool) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	fmt.Fprintln(os.Stderr, "listening on", listener.Addr())
	var mutex sync.Mutex
	var everyone []*websocket.Conn
	panic(http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		socket, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		socket.SetReadLimit(-1)
		ctx, targets := context.Background(), []*websocket.Conn{socket}
		_, _, _ = socket.Read(ctx)
		mutex.Lock()
		everyone = append(everyone, socket)
		mutex.Unlock()
		for err = socket.Write(ctx, websocket.MessageText, []byte(`["open"]`)); err == nil; {
			var frame []byte
			_, frame, err = socket.Read(ctx)
			if broadcast {
				mutex.Lock()
				targets = everyone
				mutex.Unlock()
			}
			for _, target := range targets {
				err = cmp.Or(err, target.Write(ctx, websocket.MessageText, frame))
			}
		}
	})))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// server is a child process that listens on loopback.
type server struct {
	t            testing.TB
	dir, address string
	process      procfs.Proc

	mutex  sync.Mutex
	faults []string // the warnings and errors of its log
}

const token = "load-test-token"

func launch(t testing.TB, command *exec.Cmd) *server {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("CPU time and memory are read from /proc")
	}
	log, err := command.StderrPipe()
	must(t, cmp.Or(err, command.Start()))
	var reading sync.WaitGroup
	t.Cleanup(func() {
		reading.Wait()
		_ = command.Wait() // the test's context has killed it
	})
	s, lines := &server{t: t}, bufio.NewScanner(log)
	for s.address == "" && s.scan(lines) {
		s.address = regexp.MustCompile(`^.*listening on ([\d.:]+).*$|^.*$`).ReplaceAllString(lines.Text(), "$1")
	}
	reading.Go(func() {
		for s.scan(lines) {
			continue
		}
	})
	if s.address == "" {
		t.Fatalf("the server did not start: %v", s.takeFaults())
	}
	s.process, err = procfs.NewProc(command.Process.Pid)
	must(t, err)
	return s
}

func (s *server) scan(lines *bufio.Scanner) bool {
	more := lines.Scan()
	if line := lines.Text(); more && !strings.Contains(line, "INF ") && !strings.HasPrefix(line, "listening") {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.faults = append(s.faults, line)
	}
	return more
}

func (s *server) takeFaults() (faults []string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	faults, s.faults = s.faults, nil
	return faults
}

func startBare(t testing.TB, mode string) *server {
	command := exec.CommandContext(t.Context(), os.Args[0])
	command.Env = append(os.Environ(), bareVariable+"="+mode)
	return launch(t, command)
}

// opener tells each client that its gate has opened, as the bare server does at once.
const opener = `AddEventHandler("onPlayerReady", function(id) TriggerClientEvent("open", id) end)`

// startReadyroom runs resources, each given as the text of its one script.
func startReadyroom(t testing.TB, resources map[string]string, settings ...string) *server {
	t.Helper()
	path, err := binary()
	must(t, err)
	dir := t.TempDir()
	for name, script := range resources {
		must(t, os.MkdirAll(filepath.Join(dir, "resources", name), 0o700))
		must(t, save(dir, name, script))
		manifest := `server_script "main.lua" permissions { "network.events", "controller" }`
		must(t, os.WriteFile(filepath.Join(dir, "resources", name, "open77.lua"), []byte(manifest), 0o600))
	}
	command := exec.CommandContext(t.Context(), path, "run", dir, "--listen", "127.0.0.1:0", "--set", "network.maximumPlayers=10000")
	for _, setting := range settings {
		command.Args = append(command.Args, "--set", setting)
	}
	command.Env = append(os.Environ(), "READYROOM_TOKEN="+token)
	s := launch(t, command)
	s.dir = dir
	return s
}

func save(dir, resource, script string) error {
	return os.WriteFile(filepath.Join(dir, "resources", resource, "main.lua"), []byte(script), 0o600)
}

// cpu gives the time that the server's threads have run, in the kernel too.
func (s *server) cpu() (total time.Duration) {
	threads, err := procfs.AllThreads(s.process.PID)
	must(s.t, err)
	for _, thread := range threads {
		if times, err := thread.Schedstat(); err == nil {
			total += time.Duration(times.RunningNanoseconds)
		}
	}
	return total
}

func (s *server) cpuDuring(work func()) time.Duration {
	before := s.cpu()
	work()
	return s.cpu() - before
}

// residentKiB gives the server's memory, with the pages of the program itself.
func (s *server) residentKiB() float64 {
	status, err := s.process.NewStatus()
	must(s.t, err)
	return float64(status.VmRSS) / 1024
}

// ask sends a request that needs the token, which is a POST if it has a body.
func (s *server) ask(route, body string) string {
	request, err := http.NewRequest(map[bool]string{true: "GET", false: "POST"}[body == ""], "http://"+s.address+route, strings.NewReader(body))
	must(s.t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	must(s.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		s.t.Fatal(response.Status, err)
	}
	return string(answer)
}

// metric gives one from /metrics, or 0 if it is not there.
func (s *server) metric(name string) (value float64) {
	_, rest, _ := strings.Cut(s.ask("/metrics", ""), "\n"+name+" ")
	_, _ = fmt.Sscan(rest, &value)
	return value
}
