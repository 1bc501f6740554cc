package apidoc

import "slices"

// IncludedPermissions returns, for each permission, the others that it includes, sorted. A permission includes
// another if every function that accepts the other accepts it too. An older name for a permission therefore
// includes the newer one.
func (d *Description) IncludedPermissions() map[string][]string {
	// substitutes has, for each permission, those that all of its functions accept.
	substitutes := map[string][]string{}
	for _, binding := range d.Bindings {
		isRefused := func(permission string) bool { return !slices.Contains(binding.Permissions, permission) }
		for _, permission := range binding.Permissions {
			soFar, seen := substitutes[permission]
			if !seen {
				soFar = slices.Clone(binding.Permissions)
			}
			substitutes[permission] = slices.DeleteFunc(soFar, isRefused)
		}
	}

	included := map[string][]string{}
	for _, permission := range d.Permissions {
		for _, substitute := range substitutes[permission] {
			if substitute != permission {
				included[substitute] = append(included[substitute], permission)
			}
		}
	}
	return included
}
