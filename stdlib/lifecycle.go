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

// resourceVerb makes a Lua function that asks for one of the verbs to be applied to a resource.
func resourceVerb(verb string) func(*engine.Instance, rt.Value) error {
	return func(i *engine.Instance, value rt.Value) error {
		name, err := resourceName(value)
		if err != nil {
			return err
		}
		return orderResource(i, verb, name)
	}
}

// orderQueue holds the commands that scripts have given. They run on the next tick, even if the resource that
// gave them has ended by then.
type orderQueue struct {
	waiting []func()
	timer   eventloop.Timer
}

// queueOrder has carryOut run on the next tick, when no script is running. It refuses if the queue is full.
func queueOrder(i *engine.Instance, carryOut func()) error {
	h := i.Host
	queue := engine.Shared[orderQueue](h)
	if len(queue.waiting) >= maxOrdersPerTick {
		return errQueueFull
	}
	i.Effect(func() {
		queue.waiting = append(queue.waiting, carryOut)
		queue.timer.Fire = func() { queue.flush(h) }
		h.Loop.Set(&queue.timer, h.After(0))
	})
	return nil
}

func (queue *orderQueue) flush(h *engine.Host) {
	for _, carryOut := range queue.waiting {
		h.Defer(carryOut)
	}
	queue.waiting = nil
}

func orderResource(i *engine.Instance, verb, name string) error {
	if i.Host.Resource(name) == nil {
		return errUnknownResource
	}
	return queueOrder(i, func() {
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

// executeCommand queues a command line. It accepts a command that no resource has yet, since an earlier order
// may start the resource that has it.
func executeCommand(t *rt.Thread, i *engine.Instance, value rt.Value) error {
	line, words, err := commandLine(t, value)
	if err != nil {
		return err
	}
	name := strings.ToLower(words[0])
	args := words[1:]

	isVerb := verbs[name] != nil
	command := i.Host.Command(name)
	isRestricted := command != nil && command.Restricted
	if isVerb || isRestricted {
		if err := i.Require(t.Site(), resourcesControl); err != nil {
			return err
		}
	}

	if isVerb && len(args) == 1 {
		return orderResource(i, name, args[0])
	}
	order := commandOrder{sender: i, site: t.Site(), name: name, args: args, line: line}
	return queueOrder(i, order.run)
}

// commandOrder is a script's request to run a resource's command as the console.
type commandOrder struct {
	sender     *engine.Instance
	site       rt.Site
	name, line string
	args       []string
}

// run looks the command up and starts it. If the command's resource is being replaced, it tries again later.
func (order commandOrder) run() {
	sender := order.sender
	command := sender.Host.Command(order.name)
	if command == nil || (command.Restricted && !sender.Allowed(resourcesControl)) {
		sender.Log.Warn(fmt.Sprintf("%s: no resource has a command %q that this one may run", order.site, order.name))
		return
	}
	if !command.Instance.Postpone(order.run) {
		command.Task(consoleID, order.args, order.line).Start()
	}
}
