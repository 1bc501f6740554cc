package console

import (
	"errors"
	"fmt"

	"github.com/readyroom/readyroom/internal/engine"
)

var resourceCommands = []Command{
	{Usage: "resources", Help: "list the resources", Run: listResources},
	{Usage: "refresh", Help: "look for resources that came or went", Rescans: true, Run: func(c *Call) error {
		c.engine.AnnounceRefresh()
		c.Printf("%d resources found", len(c.engine.Resources()))
		return nil
	}},
	{Usage: "ensure RESOURCE...", Help: "start a resource, or reload it if it is running", Rescans: true, Run: each(ensure)},
	{Usage: "start RESOURCE...", Help: "start a resource, and first what it depends on", Rescans: true, Run: each(start)},
	{Usage: "stop RESOURCE...", Help: "stop a resource, and first what depends on it", Run: each(stop)},
	{Usage: "restart RESOURCE...", Help: "stop and start it and its dependants, clearing saved state", Rescans: true, Run: each(restart)},
	{Usage: "reload RESOURCE...", Help: "swap in the files on disk; a failure changes nothing", Rescans: true, Run: each(reload)},
}

// change is a verb for one resource. It gives the word for its outcome, and calls done once that is known.
type change func(h *engine.Host, r *engine.Resource, done func(error)) (outcome string)

// each makes a command that does something to every resource named, one after another.
func each(act change) func(*Call) error {
	return func(c *Call) error {
		c.goOn()
		var next func(names []string)
		next = func(names []string) {
			if len(names) == 0 {
				c.finish()
				return
			}
			c.change(names[0], act, func() { next(names[1:]) })
		}
		next(c.Args)
		return nil
	}
}

// change acts on one resource, adds the outcome to the reply, and then calls after.
func (c *Call) change(name string, act change, after func()) {
	r, err := c.engine.FindResource(name)
	if err != nil {
		c.failure = errors.Join(c.failure, err)
		after()
		return
	}
	var outcome string
	outcome = act(c.engine, r, func(err error) {
		c.engine.Defer(func() {
			if err != nil {
				c.failure = errors.Join(c.failure, fmt.Errorf("%s was not %s: %w", name, outcome, err))
			} else {
				c.Printf("%s %s", name, outcome)
			}
			after()
		})
	})
}

func ensure(h *engine.Host, r *engine.Resource, done func(error)) string {
	if r.Instance == nil {
		return start(h, r, done)
	}
	return reload(h, r, done)
}

func start(h *engine.Host, r *engine.Resource, done func(error)) string {
	if r.State == engine.Running {
		done(nil)
		return "is running already"
	}
	h.StartResource(r, done)
	return "started"
}

func stop(h *engine.Host, r *engine.Resource, done func(error)) string {
	h.StopResource(r, done)
	return "stopped"
}

func restart(h *engine.Host, r *engine.Resource, done func(error)) string {
	h.RestartResource(r, done)
	return "restarted"
}

func reload(h *engine.Host, r *engine.Resource, done func(error)) string {
	if r.State == engine.Stopped || r.State == engine.Discovered {
		done(errors.New("it is not running; ensure starts it"))
	} else {
		h.ReloadResource(r, done)
	}
	return "reloaded"
}

func listResources(c *Call) error {
	rows := []string{"name\tversion\tstate\tgeneration\tnote"}
	for _, r := range c.engine.Resources() {
		generation, note := "-", ""
		if r.Instance != nil {
			generation = fmt.Sprint(r.Instance.Generation)
		}
		if r.Err != nil {
			note = r.Err.Error()
		} else if r.Bundle.BuiltIn {
			note = "bundled"
		} else if r.Bundle.IsStandIn() {
			note = "stand-in"
		}
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%s\t%s", r.Name, r.Version(), r.State, generation, note))
	}
	c.Table(rows)
	return nil
}
