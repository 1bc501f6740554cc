package console

import (
	"fmt"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/tunables"
	rt "github.com/readyroom/readyroom/runtime"
)

var tunablesCommands = []Command{
	{Usage: "tunables [RESOURCE]", Help: "list the settings that resources have declared", Run: listTunables},
	{Usage: "tunables set RESOURCE KEY VALUE...", Help: "change one, and store it", Run: func(c *Call) error { return changeTunable(c, rt.String(c.Text(2))) }},
	{Usage: "tunables reset RESOURCE KEY", Help: "go back to its declared value", Run: func(c *Call) error { return changeTunable(c, rt.Nil) }},
}

// instance gives the running resource that argument n names.
func (c *Call) instance(n int) (*engine.Instance, error) {
	r, err := c.engine.FindResource(c.Args[n])
	if err != nil {
		return nil, err
	} else if r.Instance == nil {
		return nil, fmt.Errorf("%s is not running", r.Name)
	}
	return r.Instance, nil
}

func valueOf(t *tunables.Tunable) string {
	if !rt.IsNil(t.Pending) {
		return fmt.Sprintf("%s (%s at %s)", tunables.Text(t.Value), tunables.Text(t.Pending), t.Apply)
	}
	return tunables.Text(t.Value)
}

func listTunables(c *Call) error {
	instances := c.engine.Instances()
	if len(c.Args) > 0 {
		i, err := c.instance(0)
		if err != nil {
			return err
		}
		instances = []*engine.Instance{i}
	}
	rows := []string{"resource\tkey\tvalue\tdefault\tmeaning"}
	for _, i := range instances {
		for _, t := range tunables.Of(i).All {
			rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%s\t%s", i.Name(), t.Key, valueOf(t), tunables.Text(t.Default), t.Meaning()))
		}
	}
	c.TableOr(rows, "no tunables are declared")
	return nil
}

// changeTunable takes nil for the declared value.
func changeTunable(c *Call, v rt.Value) error {
	i, err := c.instance(0)
	if err != nil {
		return err
	}
	set := tunables.Of(i)
	t, err := set.Find(c.Args[1])
	if err == nil && rt.IsNil(v) {
		set.Reset(t)
	} else if err == nil {
		err = set.Change(t, v)
	}
	if err == nil {
		c.Printf("%s %s = %s", i.Name(), t.Key, valueOf(t))
	}
	return err
}
