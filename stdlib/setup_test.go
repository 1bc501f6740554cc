package stdlib_test

import (
	"maps"
	"slices"
	"testing"

	"go.uber.org/goleak"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/enginetest"
	"github.com/readyroom/readyroom/stdlib"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type files = enginetest.Files

// setup grants every permission.
var setup = func() enginetest.Setup {
	s := enginetest.Setup{
		Modules:     []engine.Module{stdlib.Install},
		Permissions: []string{"state.write", engine.GatePermission, "acl.grant:shop.*"},
	}
	for binding := range maps.Values(stdlib.Described().Bindings) {
		s.Permissions = append(s.Permissions, binding.Permissions...)
	}
	s.Permissions = slices.Compact(slices.Sorted(slices.Values(s.Permissions)))
	return s
}()

// onGo makes a handler for the client event "go".
func onGo(body string) string { return `RegisterNetEvent("go", function(...) ` + body + ` end) ` }

// play runs Lua in a handler of resource a, for a player who has a body.
func play(t *testing.T, body string, settings ...string) (*enginetest.Host, *enginetest.Client) {
	t.Helper()
	h := setup.Start(t, files{"a": onGo(body)}, settings...)
	ada := h.Join("ada")
	ada.Spawn()
	ada.Received("")
	ada.Emit(`["go"]`)
	return h, ada
}
