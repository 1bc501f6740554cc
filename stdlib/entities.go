package stdlib

import (
	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// entityNamespaces gives, for each kind of entity but a player, the namespace of Open77 that keeps them.
var entityNamespaces = map[string]string{
	"vehicle":  "vehicles",
	"npc":      "npcs",
	"prop":     "props",
	"loot":     "loot",
	"effect":   "effects",
	"elevator": "elevators",
}

// entityExists asks the namespace that a game or a stand-in provides, since the host keeps only players.
func entityExists(t *rt.Thread, i *engine.Instance, kindArg, idArg rt.Value) (bool, error) {
	kind, isString := kindArg.Text()
	namespace := entityNamespaces[kind]
	id, isWhole := rt.ToInt(idArg)
	switch {
	case !isString:
		return false, rt.Reason("kind_required")
	case namespace == "" && kind != "player":
		return false, rt.Reason("unknown_entity_kind")
	case rt.IsNil(idArg):
		return false, rt.Reason("id_required")
	case !isWhole || id < 1:
		return false, rt.Reason("invalid_entity_id")
	case kind == "player":
		return i.Host.Present(int(id)) != nil, nil
	}
	found := i.VM.Globals.Value()
	for _, name := range []string{"Open77", namespace, "get"} {
		found = t.Index(found, rt.String(name))
		if rt.IsNil(found) {
			return false, nil
		}
	}
	return rt.Truthy(t.Apply(found, idArg)), nil
}
