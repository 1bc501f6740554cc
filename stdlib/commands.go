package stdlib

import (
	"maps"
	"slices"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

func defineCommands(a API) {
	a.Define(registerCommand, "RegisterCommand")
	a.Define(registeredCommands, "GetRegisteredCommands", "Open77.runtime.commands")
}

func registerCommand(i *engine.Instance, name string, fn *rt.Function, restricted rt.Value) error {
	return i.RegisterCommand(name, fn.Value(), rt.Truthy(restricted))
}

type commandRow struct {
	Name, Resource string
	Restricted     bool
	Source         string // "resource" or "console"
}

// registeredCommands lists what ExecuteCommand reaches: the resources' commands, and then the console's verbs.
func registeredCommands(i *engine.Instance) (rows []commandRow) {
	for _, command := range i.Host.Commands() {
		rows = append(rows, commandRow{
			Name:       command.Name,
			Resource:   command.Instance.Name(),
			Restricted: command.Restricted,
			Source:     "resource",
		})
	}
	for _, verb := range slices.Sorted(maps.Keys(verbs)) {
		rows = append(rows, commandRow{Name: verb, Restricted: true, Source: "console"})
	}
	return rows
}
