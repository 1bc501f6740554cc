package engine

import (
	"maps"
	"slices"

	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/manifest"
	rt "github.com/readyroom/readyroom/runtime"
)

// Namespace returns the field of Open77 that the resource provides, or "".
func (i *Instance) Namespace() string { return i.bundle.Manifest.Namespace.Value }

// Provider returns the running generation that provides a namespace, or nil.
func (h *Host) Provider(namespace string) *Instance { return h.providers[namespace] }

// Namespaces lists the namespaces that running resources provide, sorted.
func (h *Host) Namespaces() []string { return slices.Sorted(maps.Keys(h.providers)) }

// providesNamespace reports whether the resource's latest manifest names a namespace.
func (r *Resource) providesNamespace() bool {
	return r.Bundle.Manifest != nil && r.Bundle.Manifest.Namespace.Value != ""
}

// checkNamespace refuses to load a resource whose namespace is the host's own, or another resource's.
func (h *Host) checkNamespace(r *Resource, m *manifest.Manifest) error {
	name := m.Namespace.Value
	if name == "" {
		return nil
	}
	if !rt.IsNil(h.library.Get("Open77." + name)) {
		return m.Fault(m.Namespace.Pos, "Open77.%s is the host's own, and no resource can replace it", name)
	}
	if other := h.providers[name]; other != nil && other.Resource != r {
		return m.Fault(m.Namespace.Pos, "the resource %s provides Open77.%s already", other.Name(), name)
	}
	return nil
}

// replaceProvider moves a resource's namespace from one generation to the next.
// Either may be nil, for a start or a stop.
func (h *Host) replaceProvider(old, next *Instance) {
	var before, after string
	if old != nil {
		before = old.Namespace()
		delete(h.providers, before)
	}
	if next != nil {
		after = next.Namespace()
	}
	if before != "" && before != after {
		h.Hooks.NamespaceChanged.Notify(before)
	}
	if after == "" {
		return
	}
	h.providers[after] = next
	h.Hooks.NamespaceChanged.Notify(after)
	h.forgetFailedLoads()
}

// forgetFailedLoads has the next Sync try again the resources that did not load,
// since a namespace or a function of one may be all that they lacked.
func (h *Host) forgetFailedLoads() {
	for _, r := range h.resources {
		if r.loadFailed {
			r.tried = catalog.Hash{}
		}
	}
}
