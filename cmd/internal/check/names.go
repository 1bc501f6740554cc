package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/cmd/internal/server"
	"github.com/readyroom/readyroom/host"
	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/runtime/syntax"
	"github.com/readyroom/readyroom/runtime/text"
	"github.com/readyroom/readyroom/stdlib"
)

// names finds the uses of API names that are not there, or not permitted.
type names struct {
	*source
	// probed has the paths that the resource tests for, and so knows may be missing.
	probed map[string]bool
	// anyGlobal says that globals may come from where the source does not show.
	anyGlobal bool
	reported  map[string]bool
}

func (s *source) checkNames() {
	n := names{source: s, probed: map[string]bool{}, reported: map[string]bool{}, anyGlobal: len(s.findings) > 0}
	s.walk(n.noteProbes)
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
		if s.file = s.bundle.Manifest.File; s.values[entry.Value] == nil && !n.anyGlobal {
			s.report(entry.Pos, ruleManifest, "manifest_export_missing:%s (no script defines that global function)", entry.Value)
		}
	}
}

func (n *names) noteProbes(node syntax.Node) {
	probe := func(e syntax.Expr) { n.probed[n.pathOf(e)] = true }
	switch e := node.(type) {
	case *syntax.IfStmt:
		for _, clause := range e.Clauses {
			probe(clause.Condition)
		}
	case *syntax.UnaryExpr:
		probe(e.Operand)
	case *syntax.BinaryExpr:
		if e.Op == syntax.And || e.Op == syntax.Or || e.Op == syntax.Equal || e.Op == syntax.NotEqual {
			probe(e.Left)
			probe(e.Right)
		}
	case *syntax.CallExpr:
		if _, callee := n.calleeOf(e); (callee == "type" || callee == "pcall") && len(e.Args) > 0 {
			probe(e.Args[0])
		}
	case *syntax.GlobalExpr:
		// A shared script that asks which side it is on uses the client's API too.
		n.anyGlobal = n.anyGlobal || e.Name == "_G" || e.Name == "IsDuplicityVersion" || e.Env != nil
	}
}

// checkExists looks at something that is called or indexed.
func (n *names) checkExists(e syntax.Expr) {
	path, known := n.pathOf(e), ""
	for part := range strings.SplitSeq(path, ".") {
		here := strings.TrimPrefix(known+"."+part, ".")
		if path == "" || here == "source" || n.values[here] != nil || n.probed[here] && rt.IsNil(server.Library().Get(here)) {
			return
		}
		v := server.Library().Get(here)
		if rt.IsNil(v) {
			if (known != "" || !n.anyGlobal) && !n.reported[n.file+here] {
				n.reported[n.file+here] = true
				n.report(e, ruleName, "%s does not exist here%s", here, n.hint(known, here))
			}
			return
		}
		if table, isTable := rt.AsTable(v); !isTable || !rt.IsNil(table.Metatable().Field("__index")) {
			return
		}
		known = here
	}
}

func (n *names) hint(within, missing string) string {
	if slices.Contains([]string{"os", "io", "load", "loadfile", "dofile", "package"}, missing) {
		return "; resources have no access to the system, but see Open77.time, Open77.io and require"
	}
	candidates := server.Library().Names(within)
	for name := range n.values {
		if global, ok := name.(string); ok && within == "" && !strings.Contains(global, ".") {
			candidates = append(candidates, global)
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
	if _, event, _ := n.handlerOf(call); event == "playerConnecting" || event == "onPlayerConnecting" {
		n.need(call, "a handler of "+event, host.GatePermission)
	}
	called := []syntax.Expr{call.Callee}
	if _, callee := n.calleeOf(call); (callee == "pcall" || callee == "xpcall") && len(call.Args) > 0 {
		called = call.Args[:1]
	}
	if path := n.pathOf(called[0]); call.Method == "" && n.values[path] == nil {
		n.need(call, path, stdlib.Bindings()[path].Permissions...)
	}
}

// need reports, once for each permission, something that needs one of them and has none.
func (n *names) need(at syntax.Node, what string, permissions ...string) {
	m := n.bundle.Manifest
	if len(permissions) == 0 || n.reported[permissions[0]] ||
		slices.ContainsFunc(m.Values("permission"), func(declared string) bool { return slices.Contains(permissions, declared) }) {
		return
	}
	n.reported[permissions[0]] = true
	n.report(at, rulePermission, "%s needs a permission; add this line to %s: permission %q", what, m.File, permissions[0])
}
