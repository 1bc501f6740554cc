package engine

import rt "github.com/readyroom/readyroom/runtime"

// Loader returns the value of a Go module. It runs for every require of that module, so
// it keeps what it has made for the calling resource, such as in a Local.
type Loader func(t *rt.Thread) rt.Value

// loaders has the Go modules that one instance can require, by name.
type loaders map[string]Loader

// Preload makes require(name) call load, in resources that have no file of that name.
// Of two modules with one name, the later one counts.
func Preload(name string, load Loader) Module {
	return func(library *rt.Library) {
		library.OnNewVM(func(vm *rt.VM) {
			i, isResource := vm.Owner.(*Instance)
			if !isResource {
				return
			}
			known := Local[loaders](i)
			if *known == nil {
				*known = loaders{}
			}
			(*known)[name] = load
		})
	}
}

// Preloaded returns the loader that Preload has set for a name, or nil.
func (i *Instance) Preloaded(name string) Loader { return (*Local[loaders](i))[name] }
