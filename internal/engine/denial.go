package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/access"
	"github.com/readyroom/readyroom/internal/apidoc"
	"github.com/readyroom/readyroom/internal/manifest"
	"github.com/readyroom/readyroom/internal/text"
)

const (
	denialSetting = "resources.deniedPermissions"
	// everyResource is the key of denialSetting whose list applies to all resources.
	everyResource = "*"
)

// A manifest declares these permissions with a scope after a colon. The scope is a pattern of rights.
const (
	GrantPermission  = "acl.grant"
	DefinePermission = "acl.define"
)

// permissionIndex is what the host's library says about permissions. Only a host with denials needs it.
type permissionIndex struct {
	api *apidoc.Description
	// includes has, for each permission, the other permissions whose functions it also opens.
	includes map[string][]string
}

func (h *Host) indexPermissions() *permissionIndex {
	if h.permissionIndex == nil {
		api := apidoc.Of(h.library)
		h.permissionIndex = &permissionIndex{api: api, includes: api.IncludedPermissions()}
	}
	return h.permissionIndex
}

// CheckDenials returns an error, at its line of the manifest, for the first permission that a resource declares
// and may not have. The error names the others too. No generation is made from such a manifest.
func (h *Host) CheckDenials(resource string, m *manifest.Manifest) error {
	var denied []manifest.Entry
	var reasons []string
	for _, entry := range m.Entries["permission"] {
		if reason := h.Denial(resource, entry.Value); reason != "" {
			denied = append(denied, entry)
			reasons = append(reasons, fmt.Sprintf("%.128q, since %s", entry.Value, reason))
		}
	}
	if len(denied) == 0 {
		return nil
	}
	return m.Fault(denied[0].Pos, "%s forbids the permission %s", denialSetting, strings.Join(reasons, "; and "))
}

// Denial returns why the settings deny a permission to a resource, or "" if they do not.
func (h *Host) Denial(resource, permission string) (reason string) {
	for _, key := range []string{resource, everyResource} {
		for _, rule := range h.Config.Resources.DeniedPermissions[key] {
			if denies(rule, permission) {
				return fmt.Sprintf("it lists %q for %q", rule, key)
			}
			for _, included := range h.indexPermissions().includes[permission] {
				if denies(rule, included) {
					return fmt.Sprintf("it lists %q for %q, and this one allows all that %s does", rule, key, included)
				}
			}
		}
	}
	return ""
}

// denies reports whether a rule of the setting covers a permission. A rule without a scope covers every scope.
// A rule with a scope covers each scope that shares a right with it, whether that scope is wider or narrower.
func denies(rule, permission string) bool {
	ruleName, ruleScope, ruleHasScope := strings.Cut(rule, ":")
	name, scope, _ := strings.Cut(permission, ":")
	if !access.Covers(ruleName, name) {
		return false
	}
	return !ruleHasScope || access.Covers(ruleScope, scope) || access.Covers(scope, ruleScope)
}

// DenialProblems describes each entry of the setting that can have no effect, such as a misspelt name. These are
// not errors, since the resource, or a module that knows the permission, may be installed later.
func (h *Host) DenialProblems() (problems []string) {
	setting := h.Config.Resources.DeniedPermissions
	if len(setting) == 0 || h.catalog == nil {
		return nil
	}

	known := h.knownPermissions()
	for _, key := range slices.Sorted(maps.Keys(setting)) {
		if key != everyResource && h.catalog.Bundles[key] == nil {
			hint := text.Suggest(key, h.catalog.Names())
			problems = append(problems, fmt.Sprintf("%s: there is no resource %.128q%s", denialSetting, key, hint))
		}
		for _, rule := range setting[key] {
			if problem := h.ruleProblem(rule, known); problem != "" {
				problems = append(problems, fmt.Sprintf("%s.%s: %s", denialSetting, key, problem))
			}
		}
	}
	return problems
}

// knownPermissions lists, sorted, the permissions that the API needs or some manifest declares, without scopes.
func (h *Host) knownPermissions() []string {
	known := []string{GatePermission, GrantPermission, DefinePermission}
	known = append(known, h.indexPermissions().api.Permissions...)
	for _, b := range h.catalog.Bundles {
		if b.Manifest == nil {
			continue
		}
		for _, permission := range b.Manifest.Values("permission") {
			name, _, _ := strings.Cut(permission, ":")
			known = append(known, name)
		}
	}
	slices.Sort(known)
	return slices.Compact(known)
}

// ruleProblem returns why a rule denies nothing, or "" if it can deny something.
func (h *Host) ruleProblem(rule string, known []string) string {
	name, scope, hasScope := strings.Cut(rule, ":")
	isNamed := func(permission string) bool { return access.Covers(name, permission) }
	isDescribed := func(topic string) bool { return strings.Contains(topic, "permission `"+name+"`") }
	if !slices.ContainsFunc(known, isNamed) && !slices.ContainsFunc(h.indexPermissions().api.Topics, isDescribed) {
		return fmt.Sprintf("unknown permission %.128q%s", name, text.Suggest(name, known))
	}

	isPattern := scope == "*" || scope != "" && !strings.ContainsAny(strings.TrimSuffix(scope, ".*"), "* ")
	switch {
	case hasScope && !isNamed(GrantPermission) && !isNamed(DefinePermission):
		return fmt.Sprintf("%.128q denies nothing, since %s takes no scope", rule, name)
	case hasScope && !isPattern:
		return fmt.Sprintf("%.128q needs a right or a pattern after the colon, such as shop.*", rule)
	}
	return ""
}
