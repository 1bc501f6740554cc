package stdlib

import (
	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// entityNamespaces maps each kind of entity, apart from players, to the namespace of Open77 that keeps that kind.
var entityNamespaces = map[string]string{
	"vehicle":  "vehicles",
	"npc":      "npcs",
	"prop":     "props",
	"loot":     "loot",
	"effect":   "effects",
	"elevator": "elevators",
}

const (
	playerKind = "player"

	errIDRequired = rt.Reason("id_required")
	errEntityID   = rt.Reason("invalid_entity_id")
)

// readEntityKind reads "player", or a key of entityNamespaces.
func readEntityKind(given rt.Value) (string, error) {
	kind, isString := given.Text()
	switch {
	case !isString:
		return "", rt.Reason("kind_required")
	case kind != playerKind && entityNamespaces[kind] == "":
		return "", rt.Reason("unknown_entity_kind")
	}
	return kind, nil
}

// entityExists asks the namespace that a game or a stand-in provides, since the host keeps only players.
func entityExists(t *rt.Thread, i *engine.Instance, givenKind, givenID rt.Value) (bool, error) {
	kind, err := readEntityKind(givenKind)
	if err != nil {
		return false, err
	}
	id := idOf(givenID)
	switch {
	case rt.IsNil(givenID):
		return false, errIDRequired
	case id < 1:
		return false, errEntityID
	case kind == playerKind:
		return i.Host.Present(id) != nil, nil
	}

	get := namespaceMember(t, entityNamespaces[kind], "get")
	return !rt.IsNil(get) && rt.Truthy(t.Apply(get, givenID)), nil
}

// namespaceMember returns Open77[namespace][name] as the running script sees it, or nil if any part is missing.
func namespaceMember(t *rt.Thread, namespace, name string) rt.Value {
	found := t.VM().Globals.Value()
	for _, key := range []string{"Open77", namespace, name} {
		found = t.Index(found, rt.String(key))
		if rt.IsNil(found) {
			break
		}
	}
	return found
}
