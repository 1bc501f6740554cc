package console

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
	"golang.org/x/term"

	"github.com/readyroom/readyroom/internal/logs"
)

// Terminal is the prompt on the process's terminal, with history and tab completion.
type Terminal struct {
	editor  *liner.State
	history string

	writing   sync.Mutex // held while lines go above the prompt
	prompting atomic.Bool
}

// HasTerminal reports whether a person is at the process's input and output.
func HasTerminal() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd())) && liner.TerminalSupported()
}

// OpenTerminal takes over the terminal until Close. history is a file that need not exist.
func OpenTerminal(history string) *Terminal {
	t := &Terminal{editor: liner.NewLiner(), history: history}
	t.editor.SetCtrlCAborts(true)
	t.editor.SetTabCompletionStyle(liner.TabPrints)
	if saved, err := os.ReadFile(history); err == nil {
		_, _ = t.editor.ReadHistory(bytes.NewReader(saved)) // a damaged history is no loss
	}
	return t
}

// Close saves the history and restores the terminal, which may be paused or gone.
func (t *Terminal) Close() error {
	if t.prompting.Swap(false) {
		out := logs.NewQueue(t.Above(os.Stdout), func(int) {})
		_, _ = io.WriteString(out, eraseLine)
		out.Flush()
	}
	_ = t.editor.Close() // It fails if the terminal has been closed, and then there is nothing to restore.
	var history bytes.Buffer
	_, err := t.editor.WriteHistory(&history)
	return errors.Join(err, os.WriteFile(t.history, history.Bytes(), 0o600))
}

// Above wraps a writer to the same terminal, so that its lines go above the prompt.
func (t *Terminal) Above(out io.Writer) io.Writer { return above{t, out} }

type above struct {
	terminal *Terminal
	out      io.Writer
}

func (a above) Write(lines []byte) (int, error) {
	a.terminal.writing.Lock()
	defer a.terminal.writing.Unlock()
	if a.terminal.prompting.Load() {
		_, _ = os.Stdout.WriteString(eraseLine)
		defer redrawPrompt()
	}
	return a.out.Write(lines)
}

func (t *Terminal) setPrompting(prompting bool) {
	t.writing.Lock()
	defer t.writing.Unlock()
	t.prompting.Store(prompting)
}

// Serve runs what is typed until ctx ends. Ctrl-C and Ctrl-D quit. log is the queue of the
// log on the same terminal, so that what a command logs comes before its reply.
func (t *Terminal) Serve(ctx context.Context, c *Console, log *logs.Queue) {
	t.editor.SetWordCompleter(func(line string, cursor int) (head string, completions []string, tail string) {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		runes := []rune(line)
		head, completions = c.Complete(ctx, string(runes[:cursor]))
		return head, completions, string(runes[cursor:])
	})
	// A late reply is written by the loop, which must not wait for a paused terminal.
	replies := logs.NewQueue(t.Above(os.Stdout), func(lines int) {
		c.host.Log.Error(fmt.Sprintf("%d lines of console replies were dropped, since the terminal was paused", lines))
	})
	for ctx.Err() == nil {
		t.setPrompting(true)
		line, err := t.editor.Prompt("> ")
		t.setPrompting(false)
		if err != nil {
			c.quit()
			return
		}
		if strings.TrimSpace(line) != "" {
			t.editor.AppendHistory(line)
		}
		reply := c.runLocal(ctx, line, replies)
		log.Flush()
		fmt.Fprint(replies, reply)
		replies.Flush()
	}
}
