package engine

import "reflect"

// moduleState is the state that modules keep in a host or an instance. Each module has its own type for its
// state, which is the key, so the engine need not know the modules and they cannot reach each other's state.
type moduleState map[reflect.Type]any

func stateIn[T any](all moduleState) (state *T, isNew bool) {
	state, exists := all[reflect.TypeFor[T]()].(*T)
	if !exists {
		state = new(T)
		all[reflect.TypeFor[T]()] = state
	}
	return state, !exists
}

// Local returns a module's state for one generation of a resource. It starts as the zero value.
func Local[T any](i *Instance) *T {
	state, _ := stateIn[T](i.modules)
	return state
}

// Shared returns a module's state for a whole host. It starts as the zero value.
func Shared[T any](h *Host) *T {
	state, _ := stateIn[T](h.modules)
	return state
}

// SharedFrom is Shared for state that needs setting up. The first call makes it with create.
func SharedFrom[T any](h *Host, create func(*Host) T) T {
	state, isNew := stateIn[T](h.modules)
	if isNew {
		*state = create(h)
	}
	return *state
}
