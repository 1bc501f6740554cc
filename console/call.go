package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

// Call is one run of a command.
type Call struct {
	// Host is the state of the host. Only Run may use it, since RunOffLoop is not on the loop.
	Host    *host.State
	Console *Console
	Args    []string

	engine  *engine.Host
	rest    string // the arguments as typed
	request Request
	output  []string
	failure error
	// afterwards runs on the loop once the command's effects have settled.
	afterwards func()
	// finished, if set, ends when a command that goes on after its turn is done.
	finished context.Context
	finish   func()
}

// goOn keeps the reply back until finish is called, on the loop.
func (c *Call) goOn() {
	if c.finished == nil {
		c.finished, c.finish = context.WithCancel(context.Background())
	}
}

// Printf adds a line to the reply. Control characters in it are spelled out.
func (c *Call) Printf(format string, args ...any) {
	c.output = append(c.output, text.Escape(fmt.Sprintf(format, args...)))
}

// Table adds aligned rows, whose cells are separated by tabs.
func (c *Call) Table(rows []string) {
	var aligned strings.Builder
	table := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(table, text.Escape(row))
	}
	_ = table.Flush() // a Builder does not fail
	for line := range strings.Lines(aligned.String()) {
		c.Printf("%s", strings.TrimRight(line, " \n"))
	}
}

// TableOr is Table for rows under a heading, with a line for when there are none.
func (c *Call) TableOr(rows []string, none string) {
	if len(rows) == 1 {
		rows = []string{none}
	}
	c.Table(rows)
}

// Origin gives where an HTTP client reached the server, or "".
func (c *Call) Origin() string { return c.request.Origin }

// Text gives what was typed from argument n on, counting from 0.
func (c *Call) Text(n int) string {
	if n == len(c.Args)-1 {
		return c.Args[n]
	}
	return skipWords(c.rest, n)
}

func skipWords(line string, n int) string {
	for range n {
		_, line = engine.CutWord(line)
	}
	return line
}

// player gives the player whose id is argument n.
func (c *Call) player(n int) (*engine.Player, error) {
	id, _ := strconv.Atoi(c.Args[n])
	if p := c.engine.Present(id); p != nil {
		return p, nil
	}
	return nil, fmt.Errorf("no player has the id %s; status lists them", c.Args[n])
}

// runForResource runs a command that is not the host's.
func (c *Call) runForResource(name string) error {
	command := c.engine.Command(name)
	if len(c.Console.family(name)) > 0 {
		return c.Console.usageError(name, nil)
	} else if command == nil {
		return fmt.Errorf("unknown command %q%s", text.Truncate(name, 64), cmp.Or(text.Suggest(name, c.Console.names()), "; try help"))
	}
	if command.Instance.Postpones() {
		c.runInSuccessor(command.Instance, name)
		return nil
	}
	c.start(command.Task(0, c.Args, c.request.Line))
	return nil
}

// runInSuccessor runs a resource's command once a generation that is stopping has been replaced.
func (c *Call) runInSuccessor(old *engine.Instance, name string) {
	c.goOn()
	old.Postpone(func() {
		command := c.engine.Command(name)
		waitsAgain := command != nil && command.Instance.Postpones()
		c.failure = c.runForResource(name)
		if !waitsAgain {
			c.finish()
		}
	})
}

// start runs a task whose replies, and error, are the call's until it first waits.
func (c *Call) start(task *engine.Task) {
	answered, later := false, c.request.Later
	c.afterwards = func() { answered = true }
	task.Reply = func(reply string, failed bool) {
		if failed && !answered {
			c.failure = errors.New(reply)
			return
		}
		for line := range strings.Lines(reply) {
			line = strings.TrimSuffix(line, "\n")
			switch {
			case !answered:
				c.Printf("%s", line)
			case later != nil:
				later(text.Escape(line))
			default:
				task.Instance.Log.Info(line)
			}
		}
	}
	task.Done = func(_ []rt.Value, err error) {
		if !answered && err != nil {
			c.failure = fmt.Errorf("%s failed: %w", task.Name, err)
		} else if err != nil && task.Quiet {
			task.Reply(ErrorLine(err), true)
		}
	}
	task.Start()
}
