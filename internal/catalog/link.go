package catalog

import (
	"crypto/sha256"
	"slices"
)

// link joins each bundle to those that it depends on, whose files it may load.
// A scanner reuses the bundles that it has read, so the catalog gets copies.
func (c *Catalog) link() {
	visited := map[string]bool{}
	for _, name := range c.Names() {
		c.linkOne(name, visited)
	}
}

// linkOne links a bundle after its dependencies. In a cycle, which the host refuses
// to start, one of them is left as it was read.
func (c *Catalog) linkOne(name string, visited map[string]bool) {
	read := c.Bundles[name]
	if visited[name] || read == nil || read.Manifest == nil || len(read.Manifest.Dependencies) == 0 {
		return
	}
	visited[name] = true

	linked := *read
	sum := sha256.New()
	sum.Write(read.Hash[:])
	for _, declared := range read.Manifest.Dependencies {
		c.linkOne(declared.Name, visited)
		if dependency := c.Bundles[declared.Name]; dependency != nil {
			linked.dependencies = append(linked.dependencies, dependency)
			sum.Write(dependency.Hash[:])
		}
	}
	linked.Hash = Hash(sum.Sum(nil))

	if linked.Err == nil && slices.ContainsFunc(read.Manifest.Scripts, isShared) {
		linked.Err = linked.expandScripts()
	}
	c.Bundles[name] = &linked
}

// Dependency returns the resource of a name if the bundle depends on it, directly or through others. Otherwise
// it returns nil.
func (b *Bundle) Dependency(name string) *Bundle {
	if name == b.Name {
		return nil
	}
	seen := map[*Bundle]bool{}
	queue := slices.Clone(b.dependencies)
	for at := 0; at < len(queue); at++ {
		next := queue[at]
		if next.Name == name {
			return next
		}
		if !seen[next] {
			seen[next] = true
			queue = append(queue, next.dependencies...)
		}
	}
	return nil
}
