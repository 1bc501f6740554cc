package stdlib

import (
	"fmt"
	"strings"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/loop"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	resourcesControl = "resources.control"
	maxOrdersPerTick = 64
	maxCommandLine   = 8 << 10

	errQueueFull = rt.Reason("command_queue_full")
)

// verbs are the console's commands that scripts may give too.
var verbs = map[string]func(*host.Host, *host.Resource) error{
	"start":   (*host.Host).StartResource,
	"restart": (*host.Host).RestartResource,
	"reload":  (*host.Host).ReloadResource,
	"ensure":  (*host.Host).ReloadResource,
	"stop": func(h *host.Host, r *host.Resource) error {
		h.StopResource(r)
		return nil
	},
}

func defineLifecycle(a api) {
	for _, names := range [][]string{{"start", "StartResource"}, {"stop", "StopResource"}, {"restart"}} {
		verb := names[0]
		names[0] = "Open77.resource." + verb
		a.needing(resourcesControl).define(func(i *host.Instance, name string) error { return orderResource(i, verb, name) }, names...)
	}
	a.needing("runtime.commands").define(executeCommand, "ExecuteCommand")
}

// orders wait for the next tick, and outlive the resource that gave them.
type orders struct {
	waiting []func()
	timer   loop.Timer
}

func order(i *host.Instance, carryOut func()) error {
	h := i.Host
	queue := host.Service(h, func(*host.Host) *orders { return &orders{} })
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

func orderResource(i *host.Instance, verb, name string) error {
	if i.Host.Resource(name) == nil {
		return errUnknownResource
	}
	return order(i, func() {
		if r := i.Host.Resource(name); r != nil {
			i.Log.Info(fmt.Sprintf("asked to %s %s", verb, name))
			_ = verbs[verb](i.Host, r) // the host logs it
		}
	})
}

func executeCommand(t *rt.Thread, i *host.Instance, line string) error {
	if len(line) > maxCommandLine {
		return host.ErrArgument
	}
	t.Charge(len(line))
	line = strings.TrimPrefix(strings.TrimSpace(line), "/")
	words := append(host.SplitWords(line), "")
	name, args := strings.ToLower(words[0]), words[min(1, len(words)-1):len(words)-1]
	command := i.Host.Command(name)
	if verbs[name] != nil || command != nil && command.Restricted {
		if err := i.Require(t.Site(), resourcesControl); err != nil {
			return err
		}
	}
	switch {
	case verbs[name] != nil && len(args) == 1:
		return orderResource(i, name, args[0])
	case command == nil && !i.Loading():
		return rt.Reason("unknown_command")
	}
	return order(i, func() {
		if command := i.Host.Command(name); command == nil || command.Restricted && !i.Allowed(resourcesControl) {
			i.Log.Warn(fmt.Sprintf("ExecuteCommand: no resource has a command %q that this one may run", name))
		} else {
			command.Task(consoleID, args, line).Start()
		}
	})
}
