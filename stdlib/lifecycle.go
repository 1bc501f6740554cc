package stdlib

import (
	"fmt"
	"strings"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/eventloop"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	resourcesControl = "resources.control"
	maxOrdersPerTick = 64
	maxCommandLine   = 8 << 10
	maxCommandTokens = 64

	errQueueFull = rt.Reason("command_queue_full")
)

// verbs are the console's commands that scripts may give too.
var verbs = map[string]func(*engine.Host, *engine.Resource, func(error)){
	"start":   (*engine.Host).StartResource,
	"restart": (*engine.Host).RestartResource,
	"reload":  (*engine.Host).ReloadResource,
	"ensure":  (*engine.Host).ReloadResource,
	"stop":    (*engine.Host).StopResource,
}

func defineLifecycle(a API) {
	control := a.Needing(resourcesControl)
	control.Define(resourceVerb("start"), "Open77.resource.start", "StartResource")
	control.Define(resourceVerb("stop"), "Open77.resource.stop", "StopResource")
	control.Define(resourceVerb("restart"), "Open77.resource.restart")
	a.Needing("runtime.commands").Define(executeCommand, "ExecuteCommand", "Open77.runtime.executeCommand")
	defineRestart(a)
}

func resourceVerb(verb string) func(*engine.Instance, rt.Value) error {
	return func(i *engine.Instance, value rt.Value) error {
		name, err := resourceName(value)
		if err != nil {
			return err
		}
		return orderResource(i, verb, name)
	}
}

// orders wait for the next tick, and outlive the resource that gave them.
type orders struct {
	waiting []func()
	timer   eventloop.Timer
}

func order(i *engine.Instance, carryOut func()) error {
	h := i.Host
	queue := engine.Shared[orders](h)
	if len(queue.waiting) >= maxOrdersPerTick {
		return errQueueFull
	}
	i.Effect(func() {
		queue.waiting = append(queue.waiting, carryOut)
		queue.timer.Fire = func() {
			for _, next := range queue.waiting {
				h.Defer(next)
			}
			queue.waiting = nil
		}
		h.Loop.Set(&queue.timer, h.After(0))
	})
	return nil
}

func orderResource(i *engine.Instance, verb, name string) error {
	if i.Host.Resource(name) == nil {
		return errUnknownResource
	}
	return order(i, func() {
		if r := i.Host.Resource(name); r != nil {
			i.Log.Info(fmt.Sprintf("asked to %s %s", verb, name))
			verbs[verb](i.Host, r, nil)
		}
	})
}

// commandLine reads the argument of ExecuteCommand. There is at least one word.
func commandLine(t *rt.Thread, value rt.Value) (line string, words []string, err error) {
	given, isString := value.Text()
	if !isString {
		return "", nil, rt.Reason("invalid_command_line")
	}
	if len(given) > maxCommandLine {
		return "", nil, rt.Reason("command_line_too_long")
	}
	t.Charge(len(given))
	line = strings.TrimPrefix(strings.TrimSpace(given), "/")
	words = engine.SplitWords(line)
	switch {
	case len(words) == 0:
		return "", nil, rt.Reason("empty_command")
	case len(words) > maxCommandTokens:
		return "", nil, rt.Reason("command_too_many_tokens")
	}
	return line, words, nil
}

// executeCommand accepts a command that nobody has yet, since an earlier order may start its resource.
func executeCommand(t *rt.Thread, i *engine.Instance, value rt.Value) error {
	line, words, err := commandLine(t, value)
	if err != nil {
		return err
	}
	name, args := strings.ToLower(words[0]), words[1:]
	command := i.Host.Command(name)
	if verbs[name] != nil || command != nil && command.Restricted {
		if err := i.Require(t.Site(), resourcesControl); err != nil {
			return err
		}
	}
	if verbs[name] != nil && len(args) == 1 {
		return orderResource(i, name, args[0])
	}
	site := t.Site()
	var run func()
	run = func() {
		command := i.Host.Command(name)
		if command == nil || command.Restricted && !i.Allowed(resourcesControl) {
			i.Log.Warn(fmt.Sprintf("%s: no resource has a command %q that this one may run", site, name))
			return
		}
		if !command.Instance.Postpone(run) {
			command.Task(consoleID, args, line).Start()
		}
	}
	return order(i, run)
}
