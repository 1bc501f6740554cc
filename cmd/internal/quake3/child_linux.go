package quake3

import (
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	// stopGrace is how long the game has to say goodbye to its players before it is killed.
	stopGrace = 2 * time.Second
	// maxRecordBytes is twice the size of the longest message that the engine prints.
	maxRecordBytes = 8192
	// recordBacklog is how many records may wait for a busy loop before the game has to wait too.
	recordBacklog = 4096
)

// reaperScript ends its own process group once its stdin closes, which happens even if Readyroom is killed.
// Pdeathsig alone would miss a game that hangs, and one that a script has started without exec.
const reaperScript = `trap '' TERM; read -r _; kill -TERM 0; sleep 1; kill -KILL 0`

func checkSystem() error { return nil }

// startChild starts the game in a process group of its own, of which nothing outlives the game or Readyroom.
func startChild(program string, args []string, dir string) (*child, error) {
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_SEQPACKET|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	output := os.NewFile(uintptr(ends[0]), "the game's output")
	gameEnd := os.NewFile(uintptr(ends[1]), "the game's stdout")
	defer gameEnd.Close()

	command := exec.Command(program, args...)
	command.Dir = dir
	command.Env = slices.DeleteFunc(command.Environ(), isOwnVariable)
	command.Stdout = gameEnd
	command.Stderr = gameEnd
	// On SIGTERM the engine tells its players that it is going, so that they do not wait for a timeout.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}

	started := make(chan error)
	ended := make(chan struct{})
	input, err := command.StdinPipe()
	if err == nil {
		go supervise(command, started, ended)
		err = <-started
	}
	if err != nil {
		output.Close()
		return nil, err
	}

	records := make(chan string, recordBacklog)
	go readRecords(output, records)
	go func() {
		<-ended
		// A process that has left the group may still hold the socket open. What has been written is still read.
		if raw, err := output.SyscallConn(); err == nil {
			_ = raw.Control(func(socket uintptr) { _ = syscall.Shutdown(int(socket), syscall.SHUT_RD) })
		}
	}()
	return &child{
		id:      command.Process.Pid,
		records: records,
		// A write fails only if the game has ended, which the end of its records shows.
		write: func(text string) { go io.WriteString(input, text) }, //nolint:errcheck
		stop:  func() { stopGroup(command.Process, ended) },
		wait: func() string {
			stopGroup(command.Process, ended) // It may only have closed its output.
			<-ended
			return command.ProcessState.String()
		},
	}, nil
}

// isOwnVariable reports a variable of Readyroom's, which may hold a secret that the game has no use for.
func isOwnVariable(variable string) bool { return strings.HasPrefix(variable, "READYROOM_") }

// supervise starts the game, waits for it, and kills whatever it has left in its group.
func supervise(game *exec.Cmd, started chan<- error, ended chan<- struct{}) {
	// Linux sends Pdeathsig when the thread that started the child ends, so that thread is kept until then.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer close(ended)

	err := game.Start()
	started <- err
	if err != nil {
		return
	}

	// Where there is no shell, there are no scripts either, and Pdeathsig has to do.
	reaper := exec.Command("/bin/sh", "-c", reaperScript)
	reaper.Env = game.Env
	reaper.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: game.Process.Pid}
	if _, err := reaper.StdinPipe(); err == nil && reaper.Start() == nil {
		defer reaper.Wait() //nolint:errcheck // It is always killed.
	}

	_ = game.Wait() // ProcessState says how it has ended.
	_ = syscall.Kill(-game.Process.Pid, syscall.SIGKILL)
}

func stopGroup(leader *os.Process, ended <-chan struct{}) {
	select {
	case <-ended:
		return
	default:
	}
	_ = syscall.Kill(-leader.Pid, syscall.SIGTERM)
	go func() {
		select {
		case <-ended:
		case <-time.After(stopGrace):
			_ = leader.Kill()
		}
	}()
}

func readRecords(output *os.File, records chan<- string) {
	defer close(records)
	defer output.Close()
	buffer := make([]byte, maxRecordBytes)
	for {
		size, err := output.Read(buffer)
		if err != nil {
			return
		}
		records <- string(buffer[:size])
	}
}
