package check

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/readyroom/readyroom/internal/apidoc"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/lua/syntax"
	"github.com/readyroom/readyroom/internal/text"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

// stubAdvice ends a finding about a game's namespace or a dependency that is missing.
const stubAdvice = "readyroom stub writes a stand-in for it"

// names finds the uses of API names that are not there, or not permitted.
type names struct {
	*source
	probes
	others *neighbours
	// anyGlobal says that globals may be defined in ways that the source does not show, so none is reported.
	anyGlobal bool
	// reported has each permission, and each file with a missing name, that has a finding already.
	reported map[string]bool
}

// checkNames finds names that do not exist, calls that lack a permission, and exports that no script defines.
func (s *source) checkNames(others *neighbours) {
	n := names{
		source:    s,
		probes:    s.findProbes(),
		others:    others,
		anyGlobal: s.isIncomplete || s.hasHiddenGlobals(),
		reported:  map[string]bool{},
	}
	s.walk(n.checkNode)

	s.file = s.bundle.Manifest.File
	for _, entry := range s.bundle.Manifest.Entries["server_export"] {
		if s.values[entry.Value] == nil && !n.anyGlobal {
			s.report(entry.Pos, ruleManifest,
				"manifest_export_missing:%s (no script defines that global function)", entry.Value)
		}
	}
}

// hasHiddenGlobals reports whether the resource uses _G or its own _ENV, or asks which side it is on.
// A shared script that asks for its side uses the client's API too.
func (s *source) hasHiddenGlobals() (found bool) {
	s.walk(func(node syntax.Node) {
		if e, isGlobal := node.(*syntax.GlobalExpr); isGlobal {
			found = found || e.Name == "_G" || e.Name == "IsDuplicityVersion" || e.Env != nil
		}
	})
	return found
}

func (n *names) checkNode(node syntax.Node) {
	switch e := node.(type) {
	case *syntax.IndexExpr:
		n.checkExists(e.Object)
	case *syntax.CallExpr:
		n.checkExists(e.Callee)
		n.checkCall(e)
	case *syntax.AssignStmt:
		for _, target := range e.Targets {
			if index, ok := target.(*syntax.IndexExpr); ok && n.isBag(index.Object) {
				n.need(target, "writing a state bag", "state.write")
			}
		}
	}
}

// checkExists follows the path of something that is called or indexed, and reports the first part that is missing.
func (n *names) checkExists(e syntax.Expr) {
	path := n.pathOf(e)
	if path == "" {
		return
	}

	within := ""
	for part := range strings.SplitSeq(path, ".") {
		here := strings.TrimPrefix(within+"."+part, ".")
		if here == "source" || n.values[here] != nil {
			return
		}

		value := n.api.Library.Get(here)
		if rt.IsNil(value) {
			n.reportMissing(e, within, here)
			return
		}
		table, isTable := rt.AsTable(value)
		hasFixedFields := isTable && rt.IsNil(table.Metatable().Field("__index"))
		if !hasFixedFields {
			return
		}
		within = here
	}
}

// reportMissing reports the path missing, once for each file, unless the resource is ready for its absence.
// The path of its table is within, which is "" for a global.
func (n *names) reportMissing(e syntax.Expr, within, missing string) {
	mayExist := n.others.provided[missing] || within == "" && n.anyGlobal
	if mayExist || n.tested[missing] || n.reported[n.file+missing] {
		return
	}
	// Under pcall a script is ready for a name to be missing, but not for a typo of its own.
	if n.protected[e] && !isTypo(strings.TrimPrefix(missing, within+"."), n.api.Library.Names(within)) {
		return
	}

	n.reported[n.file+missing] = true
	n.report(e, ruleName, "%s does not exist here%s", missing, n.hint(within, missing))
}

// isTypo reports whether a name differs from a known name by one letter at most.
func isTypo(name string, known []string) bool {
	const shortest = 5 // Shorter names are all close to one another.
	isClose := func(other string) bool { return editDistance(name, other) <= 1 }
	return len(name) >= shortest && slices.ContainsFunc(known, isClose)
}

// editDistance counts the letters to add, remove or change to turn one name into another, ignoring their case.
func editDistance(a, b string) int {
	return levenshtein.ComputeDistance(strings.ToLower(a), strings.ToLower(b))
}

// hint returns the advice that ends the message about a missing name.
func (n *names) hint(within, missing string) string {
	name := strings.TrimPrefix(missing, within+".")
	switch {
	case within == "os":
		return "; resources have no access to the system, and os has only clock, date, difftime and time"
	case slices.Contains([]string{"io", "load", "loadfile", "dofile", "package"}, missing):
		return "; resources have no access to the system, but see Open77.io and require"
	case within == "Open77" && slices.Contains(apidoc.GameNamespaces(), name):
		return ", as it is a part of the game; " + stubAdvice
	}

	suggestion := text.Suggest(name, n.namesWithin(within))
	if suggestion == "" {
		return "; if it is the game's own, test for it first"
	}
	// The suggestion quotes a bare name, and the reader needs the whole path.
	return strings.Replace(suggestion, `"`, `"`+strings.TrimSuffix(missing, name), 1)
}

// namesWithin returns, sorted, the names that a script might have meant in a table, or among the globals for "".
func (n *names) namesWithin(table string) []string {
	candidates := n.api.Library.Names(table)
	switch table {
	case "":
		for name := range n.values {
			if path, isPath := name.(string); isPath && !strings.Contains(path, ".") {
				candidates = append(candidates, path)
			}
		}
	case "Open77":
		candidates = append(candidates, apidoc.GameNamespaces()...)
		for path := range n.others.provided {
			candidates = append(candidates, strings.TrimPrefix(path, "Open77."))
		}
	}
	slices.Sort(candidates)
	return candidates
}

// isBag reports whether an expression is a state bag, such as GlobalState or Player(id).state.
func (n *names) isBag(e syntax.Expr) bool {
	if index, ok := e.(*syntax.IndexExpr); ok && n.pathOf(e) == "" {
		e = index.Object
	}
	_, callee := n.calleeOf(e)
	return slices.Contains([]string{"Player", "Entity", "Open77.state.player", "Open77.state.entity"}, callee) ||
		n.pathOf(e) == "GlobalState" || n.pathOf(e) == "Open77.state.global"
}

// checkCall finds a call that needs a permission which the manifest lacks.
func (n *names) checkCall(call *syntax.CallExpr) {
	if (call.Method == "set" || call.Method == "clear") && n.isBag(call.Callee) {
		n.need(call, "writing a state bag", "state.write")
	}
	if _, event, _ := n.handlerOf(call); event == wire.PlayerConnecting || event == wire.OnPlayerConnecting {
		n.need(call, "a handler of "+event, engine.GatePermission)
	}
	if path := n.calledPath(call); n.values[path] == nil {
		n.need(call, path, n.api.Bindings[path].Permissions...)
	}
}

// need reports something that needs one of some permissions, if the manifest declares none of them.
// It reports each permission once.
func (n *names) need(at syntax.Node, what string, permissions ...string) {
	// A dependency's file is skipped, since it may have much that this resource never calls.
	if len(permissions) == 0 || !n.isOwnFile() || n.reported[permissions[0]] {
		return
	}
	m := n.bundle.Manifest
	for _, declared := range m.Values("permission") {
		if slices.Contains(permissions, declared) {
			return
		}
	}

	n.reported[permissions[0]] = true
	n.report(at, rulePermission, "%s needs a permission; add this line to %s: permission %q",
		what, m.File, permissions[0])
}
