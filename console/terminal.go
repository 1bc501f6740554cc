package console

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/peterh/liner"
	"golang.org/x/term"
)

// Terminal is the prompt on the process's terminal, with history and tab completion.
type Terminal struct {
	editor  *liner.State
	history string

	mutex     sync.Mutex
	prompting bool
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

// Close saves the history and restores the terminal.
func (t *Terminal) Close() error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.prompting {
		t.prompting = false
		_, _ = os.Stdout.WriteString(eraseLine)
	}
	var history bytes.Buffer
	_, err := t.editor.WriteHistory(&history)
	return errors.Join(err, os.WriteFile(t.history, history.Bytes(), 0o600), t.editor.Close())
}

// Above wraps a writer to the same terminal, so that its lines go above the prompt.
func (t *Terminal) Above(out io.Writer) io.Writer { return above{t, out} }

type above struct {
	terminal *Terminal
	out      io.Writer
}

func (a above) Write(lines []byte) (int, error) {
	a.terminal.mutex.Lock()
	defer a.terminal.mutex.Unlock()
	if a.terminal.prompting {
		_, _ = os.Stdout.WriteString(eraseLine)
		defer redrawPrompt()
	}
	return a.out.Write(lines)
}

func (t *Terminal) setPrompting(prompting bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.prompting = prompting
}

// Serve runs what is typed until ctx ends. Ctrl-C and Ctrl-D quit.
func (t *Terminal) Serve(ctx context.Context, c *Console) {
	t.editor.SetWordCompleter(func(line string, cursor int) (head string, completions []string, tail string) {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		runes := []rune(line)
		head, completions = c.Complete(ctx, string(runes[:cursor]))
		return head, completions, string(runes[cursor:])
	})
	for ctx.Err() == nil {
		t.setPrompting(true)
		line, err := t.editor.Prompt("> ")
		if t.setPrompting(false); err != nil {
			c.quit()
			return
		}
		if strings.TrimSpace(line) != "" {
			t.editor.AppendHistory(line)
		}
		c.runLocal(ctx, line, t.Above(os.Stdout))
	}
}
