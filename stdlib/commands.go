package stdlib

import (
	"github.com/readyroom/readyroom/host"
	rt "github.com/readyroom/readyroom/runtime"
)

func defineCommands(a api) {
	a.define(func(i *host.Instance, name string, fn *rt.Function, restricted rt.Value) error {
		return i.RegisterCommand(name, fn, rt.Truthy(restricted))
	}, "RegisterCommand")
	a.define(registeredCommands, "GetRegisteredCommands")
}

type commandRow struct {
	Name, Resource string
	Restricted     bool
}

func registeredCommands(i *host.Instance) (rows []commandRow) {
	for _, command := range i.Host.Commands() {
		rows = append(rows, commandRow{command.Name, command.Instance.Name(), command.Restricted})
	}
	return rows
}
