package stdlib

import (
	"slices"
	"testing"

	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// A misspelt name would let its function pretend to succeed on every game.
func TestEveryFunctionThatNeedsAnAbilityExists(t *testing.T) {
	library := standardLibrary()
	for name := range abilitiesByFunction() {
		if rt.IsNil(library.Get(name)) {
			t.Errorf("there is no function %s", name)
		}
	}
}

func TestASimulatedGameHasAllAbilitiesByDefault(t *testing.T) {
	got := config.Default().Simulation.GameAbilities
	if want := engine.OutsideAbilities.Names(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
