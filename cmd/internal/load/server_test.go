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

// bareVariable, set to "echo" or "broadcast", makes this test binary run as the bare server.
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

// binary builds readyroom as users do, without the weight of a test's imports, and returns its path.
// It has the race detector if the test has it.
var binary = sync.OnceValues(func() (string, error) {
	path := filepath.Join(binaryDir, "readyroom")
	info, _ := debug.ReadBuildInfo()
	race := fmt.Sprint("-race=", slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}))
	if output, err := exec.Command("go", "build", race, "-o", path, "../../readyroom").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return path, nil
})

// bareServer is the least that coder/websocket can do: it sends each frame back to its sender, or to everyone.
type bareServer struct {
	broadcasts bool

	mutex    sync.Mutex // guards everyone
	everyone []*websocket.Conn
}

// serveBare runs a bareServer until the process is killed.
func serveBare(broadcasts bool) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	fmt.Fprintln(os.Stderr, "listening on", listener.Addr())
	panic(http.Serve(listener, &bareServer{broadcasts: broadcasts}))
}

func (b *bareServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	socket.SetReadLimit(-1)
	ctx := context.Background()

	_, _, _ = socket.Read(ctx) // This is the hello. If it fails, so does the write below.
	b.mutex.Lock()
	b.everyone = append(b.everyone, socket)
	b.mutex.Unlock()
	err = socket.Write(ctx, websocket.MessageText, []byte(`["open"]`))

	targets := []*websocket.Conn{socket}
	for err == nil {
		var frame []byte
		_, frame, err = socket.Read(ctx)
		if b.broadcasts {
			b.mutex.Lock()
			targets = b.everyone
			b.mutex.Unlock()
		}
		for _, target := range targets {
			err = cmp.Or(err, target.Write(ctx, websocket.MessageText, frame))
		}
	}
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

var listening = regexp.MustCompile(`listening on ([\d.:]+)`)

// launch starts a server, and returns once it has logged its address.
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

	s := &server{t: t}
	lines := bufio.NewScanner(log)
	for s.address == "" && s.scan(lines) {
		if found := listening.FindStringSubmatch(lines.Text()); found != nil {
			s.address = found[1]
		}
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

// scan reads one line of the log, and keeps it if it is a fault. It reports false at the end of the log.
func (s *server) scan(lines *bufio.Scanner) bool {
	if !lines.Scan() {
		return false
	}
	line := lines.Text()
	if !strings.Contains(line, "INF ") && !strings.HasPrefix(line, "listening") {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.faults = append(s.faults, line)
	}
	return true
}

// expectNoFaultsBut fails the test on a fault in the log that contains none of some texts.
func (s *server) expectNoFaultsBut(expected ...string) {
	s.t.Helper()
	for _, line := range s.takeFaults() {
		if !slices.ContainsFunc(expected, func(text string) bool { return strings.Contains(line, text) }) {
			s.t.Fatal(line)
		}
	}
}

func (s *server) takeFaults() (faults []string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	faults = s.faults
	s.faults = nil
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

	command := exec.CommandContext(t.Context(), path, "run", dir, "--listen", "127.0.0.1:0")
	for _, setting := range append([]string{"network.maximumPlayers=10000"}, settings...) {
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

// cpu returns the time that the server's threads have run, in the kernel too.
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

// residentKiB returns the server's memory, with the pages of the program itself.
func (s *server) residentKiB() float64 {
	status, err := s.process.NewStatus()
	must(s.t, err)
	return float64(status.VmRSS) / 1024
}

// ask sends a request that needs the token, which is a POST if it has a body.
func (s *server) ask(route, body string) string {
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequest(method, "http://"+s.address+route, strings.NewReader(body))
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

// metric returns the value of a line of /metrics, or 0 if there is no such line.
func (s *server) metric(name string) (value float64) {
	_, rest, _ := strings.Cut(s.ask("/metrics", ""), "\n"+name+" ")
	_, _ = fmt.Sscan(rest, &value)
	return value
}
