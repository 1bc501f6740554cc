package check

import (
	"strings"

	"github.com/readyroom/readyroom/internal/lua/syntax"
)

// probes are the ways in which a resource shows that it knows a name may be missing.
type probes struct {
	// tested has the paths that it tests for somewhere.
	tested map[string]bool
	// protected has the nodes that run under pcall.
	protected map[syntax.Node]bool
}

// findProbes collects the names that the resource tests for, and the code that it runs under pcall.
func (s *source) findProbes() probes {
	p := probes{tested: map[string]bool{}, protected: map[syntax.Node]bool{}}
	seen := map[*syntax.FunctionExpr]bool{}
	s.walk(func(node syntax.Node) {
		for _, tested := range s.testedBy(node) {
			p.tested[s.pathOf(tested)] = true
		}

		call, callee := s.calleeOf(node)
		switch {
		case callee == "rawget" && len(call.Args) == 2:
			p.tested[s.pathOf(&syntax.IndexExpr{Object: call.Args[0], Key: call.Args[1]})] = true
		case call != nil && s.isProtected(call):
			p.tested[s.pathOf(call.Args[0])] = true
			if fn := s.functionOf(call.Args[0]); fn != nil && !seen[fn] {
				seen[fn] = true
				p.protect(s, fn)
			}
		}
	})
	return p
}

// protect notes a function that pcall runs. A name that it returns without calling it, as in
// `pcall(function() return Open77.vehicles.flags end)`, is tested for with every table on the way.
func (p probes) protect(s *source, fn *syntax.FunctionExpr) {
	walkOwn(fn, func(node syntax.Node) {
		p.protected[node] = true
		result, isReturn := node.(*syntax.ReturnStmt)
		if !isReturn {
			return
		}
		for _, value := range result.Values {
			parts := strings.Split(s.pathOf(value), ".")
			for n := range parts {
				p.tested[strings.Join(parts[:n+1], ".")] = true
			}
		}
	})
}

// testedBy returns the expressions that a node tests for being there.
func (s *source) testedBy(node syntax.Node) (tested []syntax.Expr) {
	switch e := node.(type) {
	case *syntax.IfStmt:
		for _, clause := range e.Clauses {
			tested = append(tested, clause.Condition)
		}
	case *syntax.WhileStmt:
		tested = append(tested, e.Condition)
	case *syntax.RepeatStmt:
		tested = append(tested, e.Condition)
	case *syntax.UnaryExpr:
		if e.Op == syntax.Not {
			tested = append(tested, e.Operand)
		}
	case *syntax.BinaryExpr:
		isComparison := e.Op == syntax.Equal || e.Op == syntax.NotEqual
		switch {
		case e.Op == syntax.And || e.Op == syntax.Or:
			tested = append(tested, e.Left, e.Right)
		case isComparison && isKeyword(e.Right, syntax.Nil):
			tested = append(tested, e.Left)
		case isComparison && isKeyword(e.Left, syntax.Nil):
			tested = append(tested, e.Right)
		}
	case *syntax.CallExpr:
		if _, callee := s.calleeOf(e); callee == "type" {
			tested = e.Args
		}
	}
	return tested
}

func isKeyword(e syntax.Expr, kind syntax.Kind) bool {
	keyword, ok := e.(*syntax.KeywordExpr)
	return ok && keyword.Kind == kind
}
