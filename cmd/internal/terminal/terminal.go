// Package terminal is the console's prompt on the process's terminal, with history and tab completion. The log
// shares the terminal, and its lines appear above the prompt.
package terminal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/peterh/liner"
	"go.uber.org/zap"
	"golang.org/x/term"

	"github.com/readyroom/readyroom/console"
	"github.com/readyroom/readyroom/internal/consoleio"
	"github.com/readyroom/readyroom/internal/logs"
)

// completionTimeout keeps a stuck loop from freezing the prompt at a tab.
const completionTimeout = time.Second

// Terminal is the process's terminal while the console has it.
type Terminal struct {
	editor  *liner.State
	history string // the path of the history file

	writing   sync.Mutex  // held while lines are written above the prompt
	prompting atomic.Bool // true while the prompt is on the screen
}

// IsAvailable reports whether the process's input and output are a terminal that can show a prompt.
func IsAvailable() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd())) && liner.TerminalSupported()
}

// Open takes over the terminal until Close. The history file need not exist.
func Open(history string) *Terminal {
	t := &Terminal{editor: liner.NewLiner(), history: history}
	t.editor.SetCtrlCAborts(true)
	t.editor.SetTabCompletionStyle(liner.TabPrints)
	if saved, err := os.ReadFile(history); err == nil {
		_, _ = t.editor.ReadHistory(bytes.NewReader(saved)) // A damaged history is no great loss.
	}
	return t
}

// Close saves the history and restores the terminal, which may be paused or gone.
func (t *Terminal) Close() error {
	if t.prompting.Swap(false) {
		out := logs.NewQueue(t.Above(os.Stdout), func(int) {})
		_, _ = io.WriteString(out, eraseLine())
		out.Flush()
	}
	_ = t.editor.Close() // It fails if the terminal has been closed, and then there is nothing to restore.

	var history bytes.Buffer
	_, err := t.editor.WriteHistory(&history)
	return errors.Join(err, os.WriteFile(t.history, history.Bytes(), 0o600))
}

// Above wraps a writer to the same terminal, so that its lines go above the prompt.
func (t *Terminal) Above(out io.Writer) io.Writer { return above{terminal: t, out: out} }

// above erases the prompt before each write, and has it drawn again afterwards.
type above struct {
	terminal *Terminal
	out      io.Writer
}

func (a above) Write(lines []byte) (int, error) {
	a.terminal.writing.Lock()
	defer a.terminal.writing.Unlock()
	if a.terminal.prompting.Load() {
		_, _ = os.Stdout.WriteString(eraseLine())
		defer redrawPrompt()
	}
	return a.out.Write(lines)
}

func (t *Terminal) setPrompting(prompting bool) {
	t.writing.Lock()
	defer t.writing.Unlock()
	t.prompting.Store(prompting)
}

// Serve runs what is typed until ctx ends or the operator presses Ctrl-C or Ctrl-D. The log writes to the same
// terminal through logQueue, which Serve flushes so that what a command logs comes before its reply.
func (t *Terminal) Serve(ctx context.Context, c *console.Console, log *zap.Logger, logQueue *logs.Queue) {
	t.editor.SetWordCompleter(completer(ctx, c))
	// A late reply is written by the loop, which must not wait for a paused terminal.
	replies := logs.NewQueue(t.Above(os.Stdout), func(lines int) {
		log.Error(fmt.Sprintf("%d lines of console replies were dropped, since the terminal was paused", lines))
	})

	for ctx.Err() == nil {
		t.setPrompting(true)
		line, err := t.editor.Prompt("> ")
		t.setPrompting(false)
		if err != nil {
			return
		}
		if strings.TrimSpace(line) != "" {
			t.editor.AppendHistory(line)
		}

		reply := consoleio.RunLocal(ctx, c.ExecuteLocal, line, replies)
		logQueue.Flush()
		fmt.Fprint(replies, reply)
		replies.Flush()
	}
}

func completer(ctx context.Context, c *console.Console) liner.WordCompleter {
	return func(line string, cursor int) (head string, completions []string, tail string) {
		ctx, cancel := context.WithTimeout(ctx, completionTimeout)
		defer cancel()
		runes := []rune(line)
		head, completions = c.Complete(ctx, string(runes[:cursor]))
		return head, completions, string(runes[cursor:])
	}
}
