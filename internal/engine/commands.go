package engine

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

var commandName = regexp.MustCompile(`^[A-Za-z0-9_.:-]{1,64}$`)

// maxQuotedName limits how much of an invalid name an error repeats.
const maxQuotedName = 80

// Command is a command that a resource has registered. The host's own commands are in package console, and
// nothing here leads to them.
type Command struct {
	// Name is in lower case.
	Name string
	// Restricted keeps the command from players who lack the right "command.<name>".
	Restricted bool
	Instance   *Instance

	fn rt.Ref
}

// RegisterCommand adds a command. Among resources, the first to start keeps a name.
func (i *Instance) RegisterCommand(name string, fn rt.Value, restricted bool) error {
	if !commandName.MatchString(name) {
		quoted := text.Truncate(name, maxQuotedName)
		return fmt.Errorf("invalid command name %q: use 1 to 64 letters, digits and _.:-", quoted)
	}
	name = strings.ToLower(name)
	if i.commands[name] != nil {
		return fmt.Errorf("duplicate command %q", name)
	}
	if err := i.checkHandlerQuota(len(i.handlerByID) + len(i.commands)); err != nil {
		return err
	}

	command := &Command{Name: name, Restricted: restricted, Instance: i}
	i.VM.Keep(&command.fn, fn)
	i.commands[name] = command
	i.Effect(func() {
		if first := i.Host.Command(name); first != nil && first != command {
			i.Log.Warn(fmt.Sprintf("the command %s stays with %s, which started first", name, first.Instance.Name()))
		}
	})
	return nil
}

// Command returns the resource's command of a name, in any letter case, or nil.
func (h *Host) Command(name string) *Command {
	name = strings.ToLower(name)
	for _, i := range h.running {
		if command := i.commands[name]; command != nil && i.phase != closed {
			return command
		}
	}
	return nil
}

// Commands lists the resources' commands by name.
func (h *Host) Commands() []*Command {
	all := map[string]*Command{}
	for _, i := range slices.Backward(h.running) {
		maps.Copy(all, i.commands)
	}
	return slices.SortedFunc(maps.Values(all), func(a, b *Command) int { return strings.Compare(a.Name, b.Name) })
}

// Task prepares a run of the command for a player's id, or 0 for the console.
func (c *Command) Task(source int, args []string, line string) *Task {
	list, _ := rt.AsTable(rt.ToValue(args))
	list.SetField("n", rt.Int(len(args)))
	origin := Origin{Kind: "command", Name: c.Name, Source: rt.Int(source)}
	return c.Instance.NewTask(origin, c.fn.Value, origin.Source, list.Value(), rt.String(line))
}

// mayRun reports whether a player may use a command.
func (p *Player) mayRun(c *Command) bool {
	return !c.Restricted || p.host.Rights.Allows(p.Identifier, "command."+c.Name)
}

// CutWord takes the first word off a line. A word that starts with a quote runs
// to the next such quote that ends a word, so that it may hold spaces.
func CutWord(line string) (word, rest string) {
	line = strings.TrimLeft(line, " \t")
	if line != "" && (line[0] == '"' || line[0] == '\'') {
		if quoted, rest, closed := strings.Cut(line[1:]+" ", line[:1]+" "); closed {
			return quoted, strings.TrimSpace(rest)
		}
	}
	if end := strings.IndexAny(line, " \t"); end >= 0 {
		return line[:end], strings.TrimSpace(line[end:])
	}
	return line, ""
}

// SplitWords splits a command line with CutWord.
func SplitWords(line string) (words []string) {
	for line = strings.TrimSpace(line); line != ""; {
		var word string
		word, line = CutWord(line)
		words = append(words, word)
	}
	return words
}
