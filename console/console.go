// Package console is the operator's commands and the ways to reach them. Chat
// has no path to this table.
package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/text"
)

// MaxLineBytes limits a command line, and the file behind an @FILE.
const MaxLineBytes = 1 << 20

// Console runs command lines on a host. It is safe from any goroutine but the loop.
type Console struct {
	host     *engine.Host
	state    *host.State
	quit     func()
	commands []Command
}

// New makes a console. The quit command calls quit, which must not block.
func New(h *host.Host, quit func()) *Console {
	c := &Console{host: engine.Behind(h), state: h.State, quit: quit}
	c.Add(slices.Concat(readyCommands, serverCommands, resourceCommands, playerCommands, simCommands,
		accessCommands, tunablesCommands, inspectCommands)...)
	return c
}

// Add puts more commands in the table. Call it before the console is in use.
func (c *Console) Add(commands ...Command) { c.commands = append(c.commands, commands...) }

// Command is one of the host's own.
type Command struct {
	// Usage is the command's words in lower case, then its arguments in upper
	// case, such as "kick ID [REASON]...". ID and RESOURCE complete with tab.
	Usage string
	Help  string
	// Rescans reads the resource folder before Run.
	Rescans bool
	// Run is called on the loop. The arguments that are not in [ ] are there.
	Run func(call *Call) error
	// RunOffLoop stands in for Run, and is called off the loop.
	RunOffLoop func(ctx context.Context, call *Call) error
}

// split gives the command's words, and the placeholders after them.
func (c Command) split() (words, placeholders []string) {
	all := strings.Fields(c.Usage)
	count := slices.IndexFunc(all, func(word string) bool { return word != strings.ToLower(word) })
	if count < 0 {
		return all, nil
	}
	return all[:count], all[count:]
}

// Request is a line to run.
type Request struct {
	Line string
	// Files has the text that stands for each argument @FILE. See ReadFiles.
	Files map[string]string
	// Local is set for the process's own input.
	Local bool
	// Origin is where an HTTP client reached the server, as http://HOST.
	Origin string
	// Later, if set, gets what a resource's command says after Execute has
	// returned. It is called on the loop. Otherwise that goes to the log.
	Later func(line string)
}

// ReadFiles reads, on this machine, the files that a line names as @FILE, from a folder.
func ReadFiles(dir, line string) (map[string]string, error) {
	files := map[string]string{}
	for _, word := range engine.SplitWords(line) {
		path, named := strings.CutPrefix(word, "@")
		if !named || path == "" {
			continue
		}
		from := dir
		if filepath.IsAbs(path) {
			from = ""
		}
		data, err := text.ReadPath(filepath.Join(from, path), MaxLineBytes)
		// In a sentence, "@Ada" is a mention. Only what looks like a path must exist.
		if errors.Is(err, os.ErrNotExist) && !strings.ContainsAny(strings.TrimRight(path, "."), `./\`) {
			continue
		} else if err != nil {
			return nil, err
		}
		files[word] = string(data)
	}
	return files, nil
}

// Execute runs a line and gives its reply. A line may give both a reply and an error.
func (c *Console) Execute(ctx context.Context, request Request) (reply []string, err error) {
	request.Line = strings.TrimPrefix(strings.TrimSpace(request.Line), "/")
	words := engine.SplitWords(request.Line)
	if len(words) == 0 || strings.HasPrefix(words[0], "#") {
		return nil, nil
	}
	command, named := c.find(words)
	call := &Call{Host: c.state, engine: c.host, Console: c, Args: words[named:], rest: skipWords(request.Line, named), request: request}
	for n, arg := range call.Args {
		if content, isFile := request.Files[arg]; isFile {
			call.Args[n] = content
		}
	}
	run := func() error { return call.runForResource(words[0]) }
	if command != nil {
		if _, placeholders := command.split(); !fits(placeholders, len(call.Args)) {
			return nil, c.usageError(words[0], command)
		}
		if command.RunOffLoop != nil {
			err = command.RunOffLoop(ctx, call)
			return call.output, err
		}
		run = func() error { return command.Run(call) }
	}
	if command != nil && command.Rescans {
		scan := c.host.Scanner.Scan()
		run = func() error {
			c.host.Refresh(scan)
			return command.Run(call)
		}
	}
	var failure error
	var finished context.Context
	err = c.host.Do(ctx, func() {
		failure = run()
		finished = call.finished
	})
	if err == nil && finished != nil {
		err = c.host.Loop.WaitUntil(ctx, finished)
	}
	if err == nil && call.afterwards != nil {
		err = c.host.Do(ctx, call.afterwards)
	}
	if err != nil {
		return nil, err
	}
	return call.output, cmp.Or(failure, call.failure)
}

// find gives the command that matches the most leading words, and how many.
func (c *Console) find(typed []string) (found *Command, named int) {
	for n := range c.commands {
		words, _ := c.commands[n].split()
		if len(words) > named && len(words) <= len(typed) && slices.EqualFunc(words, typed[:len(words)], strings.EqualFold) {
			found, named = &c.commands[n], len(words)
		}
	}
	return found, max(named, 1)
}

// fits reports whether a command takes so many arguments. A last one that
// ends in "..." takes any number.
func fits(placeholders []string, count int) bool {
	required := len(slices.DeleteFunc(slices.Clone(placeholders), func(p string) bool { return p[0] == '[' }))
	open := len(placeholders) > 0 && strings.HasSuffix(placeholders[len(placeholders)-1], "...")
	return count >= required && (open || count <= len(placeholders))
}

// family gives the commands that start with a word.
func (c *Console) family(first string) []Command {
	return slices.DeleteFunc(slices.Clone(c.commands), func(command Command) bool {
		words, _ := command.split()
		return !strings.EqualFold(words[0], first)
	})
}

func (c *Console) usageError(first string, exact *Command) error {
	var forms []string
	for _, command := range c.family(first) {
		forms = append(forms, command.Usage)
	}
	if exact != nil {
		if words, _ := exact.split(); len(words) > 1 {
			forms = []string{exact.Usage}
		}
	}
	return fmt.Errorf("usage: %s", strings.Join(forms, " | "))
}

// names lists the first word of every command. It is for the loop.
func (c *Console) names() (names []string) {
	for _, command := range c.commands {
		words, _ := command.split()
		names = append(names, words[0])
	}
	for _, command := range c.host.Commands() {
		names = append(names, command.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// ExecuteLocal runs a line of the process's own, in which an @FILE is from dir. later may be nil, and is as in Request.
func (c *Console) ExecuteLocal(ctx context.Context, dir, line string, later func(line string)) (reply []string, err error) {
	files, err := ReadFiles(dir, line)
	if err != nil {
		return nil, err
	}
	return c.Execute(ctx, Request{Line: line, Files: files, Local: true, Later: later})
}

// runLocal runs a line of the process's own input, and gives the text of the reply. What a
// resource's command says later goes to out.
func (c *Console) runLocal(ctx context.Context, line string, out io.Writer) string {
	reply, err := c.ExecuteLocal(ctx, ".", line, func(line string) { fmt.Fprintln(out, line) })
	if err != nil && ctx.Err() == nil {
		reply = append(reply, ErrorLine(err))
	}
	if len(reply) == 0 {
		return ""
	}
	return strings.Join(reply, "\n") + "\n"
}

// ErrorLine gives a command's error as the console shows it.
func ErrorLine(err error) string {
	return "error: " + text.Escape(strings.ReplaceAll(err.Error(), "\n", "; "))
}
