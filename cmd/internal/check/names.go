package check

import (
	"cmp"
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
const stubAdvice = "; readyroom stub writes a stand-in for it"

// names finds the uses of API names that are not there, or not permitted.
type names struct {
	*source
	probes
	others *neighbours
	// anyGlobal says that globals may come from where the source does not show.
	anyGlobal bool
	reported  map[string]bool
}

func (s *source) checkNames(others *neighbours) {
	n := names{source: s, probes: s.findProbes(), others: others, reported: map[string]bool{}}
	n.anyGlobal = s.isIncomplete
	s.walk(func(node syntax.Node) {
		// A shared script that asks which side it is on uses the client's API too.
		if e, ok := node.(*syntax.GlobalExpr); ok && (e.Name == "_G" || e.Name == "IsDuplicityVersion" || e.Env != nil) {
			n.anyGlobal = true
		}
	})
	s.walk(func(node syntax.Node) {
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
	})
	for _, entry := range s.bundle.Manifest.Entries["server_export"] {
		s.file = s.bundle.Manifest.File
		if s.values[entry.Value] == nil && !n.anyGlobal {
			s.report(entry.Pos, ruleManifest, "manifest_export_missing:%s (no script defines that global function)", entry.Value)
		}
	}
}

// checkExists looks at something that is called or indexed.
func (n *names) checkExists(e syntax.Expr) {
	path, known := n.pathOf(e), ""
	for part := range strings.SplitSeq(path, ".") {
		here := strings.TrimPrefix(known+"."+part, ".")
		if path == "" || here == "source" || n.values[here] != nil {
			return
		}
		v := n.api.Library.Get(here)
		if rt.IsNil(v) {
			n.reportMissing(e, known, here)
			return
		}
		if table, isTable := rt.AsTable(v); !isTable || !rt.IsNil(table.Metatable().Field("__index")) {
			return
		}
		known = here
	}
}

func (n *names) reportMissing(e syntax.Expr, within, missing string) {
	if n.others.provided[missing] || n.tested[missing] || within == "" && n.anyGlobal || n.reported[n.file+missing] {
		return
	}
	// Under pcall a script is ready for a name to be missing, but not for a slip of its own.
	if n.protected[e] && !isSlip(strings.TrimPrefix(missing, within+"."), n.api.Library.Names(within)) {
		return
	}
	n.reported[n.file+missing] = true
	n.report(e, ruleName, "%s does not exist here%s", missing, n.hint(within, missing))
}

// isSlip reports a name that is one letter more, less or off from one of some others.
func isSlip(name string, others []string) bool {
	const shortest = 5 // shorter names are all near one another
	return len(name) >= shortest && slices.ContainsFunc(others, func(other string) bool {
		return levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(other)) <= 1
	})
}

func (n *names) hint(within, missing string) string {
	if within == "os" {
		return "; resources have no access to the system, and os has only clock, date, difftime and time"
	}
	if slices.Contains([]string{"io", "load", "loadfile", "dofile", "package"}, missing) {
		return "; resources have no access to the system, but see Open77.io and require"
	}
	if within == "Open77" && slices.Contains(apidoc.GameNamespaces(), strings.TrimPrefix(missing, "Open77.")) {
		return ", as it is a part of the game" + stubAdvice
	}
	candidates := n.api.Library.Names(within)
	for name := range n.values {
		if global, ok := name.(string); ok && within == "" && !strings.Contains(global, ".") {
			candidates = append(candidates, global)
		}
	}
	if within == "Open77" {
		candidates = append(candidates, apidoc.GameNamespaces()...)
		for path := range n.others.provided {
			candidates = append(candidates, strings.TrimPrefix(path, "Open77."))
		}
	}
	slices.Sort(candidates)
	prefix := strings.TrimSuffix(missing, missing[strings.LastIndexByte(missing, '.')+1:])
	return cmp.Or(strings.Replace(text.Suggest(strings.TrimPrefix(missing, prefix), candidates), `"`, `"`+prefix, 1),
		"; if it is the game's own, test for it first")
}

func (n *names) isBag(e syntax.Expr) bool {
	if index, ok := e.(*syntax.IndexExpr); ok && n.pathOf(e) == "" {
		e = index.Object
	}
	_, callee := n.calleeOf(e)
	return slices.Contains([]string{"Player", "Entity", "Open77.state.player", "Open77.state.entity"}, callee) ||
		n.pathOf(e) == "GlobalState" || n.pathOf(e) == "Open77.state.global"
}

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

// need reports, once for each permission, something that needs one of them and has none.
func (n *names) need(at syntax.Node, what string, permissions ...string) {
	m := n.bundle.Manifest
	// A dependency's file may have much that this resource never calls.
	if len(permissions) == 0 || !n.isOwnFile() || n.reported[permissions[0]] ||
		slices.ContainsFunc(m.Values("permission"), func(declared string) bool { return slices.Contains(permissions, declared) }) {
		return
	}
	n.reported[permissions[0]] = true
	n.report(at, rulePermission, "%s needs a permission; add this line to %s: permission %q", what, m.File, permissions[0])
}
