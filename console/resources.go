package console

import (
	"errors"
	"fmt"

	"github.com/readyroom/readyroom/host"
)

var resourceCommands = []Command{
	{Usage: "resources", Help: "list the resources", Run: listResources},
	{Usage: "refresh", Help: "look for resources that came or went", Rescans: true, Run: func(c *Call) error {
		c.Host.AnnounceRefresh()
		c.Printf("%d resources found", len(c.Host.Resources()))
		return nil
	}},
	{Usage: "ensure RESOURCE...", Help: "start a resource, or reload it if it is running", Rescans: true, Run: each(ensure)},
	{Usage: "start RESOURCE...", Help: "start a resource, and first what it depends on", Rescans: true, Run: each(start)},
	{Usage: "stop RESOURCE...", Help: "stop a resource, and first what depends on it", Run: each(stop)},
	{Usage: "restart RESOURCE...", Help: "stop and start it and its dependants, clearing saved state", Rescans: true, Run: each(restart)},
	{Usage: "reload RESOURCE...", Help: "swap in the files on disk; a failure changes nothing", Rescans: true, Run: each(reload)},
}

// each makes a command that does something to every resource named.
func each(act func(h *host.Host, r *host.Resource) (outcome string, err error)) func(*Call) error {
	return func(c *Call) (failures error) {
		for _, name := range c.Args {
			r, err := c.Host.FindResource(name)
			if err != nil {
				failures = errors.Join(failures, err)
			} else if outcome, err := act(c.Host, r); err != nil {
				failures = errors.Join(failures, fmt.Errorf("%s was not %s: %w", name, outcome, err))
			} else {
				c.Printf("%s %s", name, outcome)
			}
		}
		return failures
	}
}

func ensure(h *host.Host, r *host.Resource) (string, error) {
	if r.Instance == nil {
		return start(h, r)
	}
	return reload(h, r)
}

func start(h *host.Host, r *host.Resource) (string, error) {
	if r.Instance != nil {
		return "is running already", nil
	}
	return "started", h.StartResource(r)
}

func stop(h *host.Host, r *host.Resource) (string, error) {
	h.StopResource(r)
	return "stopped", nil
}

func restart(h *host.Host, r *host.Resource) (string, error) {
	return "restarted", h.RestartResource(r)
}

func reload(h *host.Host, r *host.Resource) (string, error) {
	if r.State == host.Stopped || r.State == host.Discovered {
		return "reloaded", errors.New("it is not running; ensure starts it")
	}
	return "reloaded", h.ReloadResource(r)
}

func listResources(c *Call) error {
	rows := []string{"name\tversion\tstate\tgeneration\tnote"}
	for _, r := range c.Host.Resources() {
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
