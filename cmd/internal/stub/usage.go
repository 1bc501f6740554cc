package stub

import (
	"maps"
	"slices"

	"github.com/readyroom/readyroom/internal/apidoc"
	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/lua/syntax"
	"github.com/readyroom/readyroom/internal/manifest"
)

// usage is what the scripts of a server do with the API, and with other resources.
type usage struct {
	open77  shape
	exports shape // has a field for each resource
	// shared has the paths, such as "@lib/util.lua", that scripts require.
	shared []string
}

// read adds what one resource's server-side files do.
func (u *usage) read(b *catalog.Bundle) {
	r := reader{usage: u, globals: map[string]*shape{"Open77": &u.open77, "exports": &u.exports}}
	// The scripts come first, in their order, since they define the globals.
	for _, name := range slices.Concat(b.Scripts, slices.Sorted(maps.Keys(b.Files))) {
		if !b.IsServerSide(name) {
			continue
		}
		file := b.File(name)
		chunk, err := syntax.Parse(file.Name, file.Source)
		if err != nil {
			continue // It cannot run either, and the host and check say why.
		}
		r.locals = map[*syntax.Variable]*shape{}
		r.known = map[syntax.Expr]*shape{}
		syntax.Walk(chunk.Main, r.visit)
	}
	for _, choice := range r.choices {
		for _, namespace := range choice.choices {
			namespace.absorb(choice)
		}
	}
}

// reader follows values through the variables of one resource, in source order.
type reader struct {
	*usage
	globals map[string]*shape
	locals  map[*syntax.Variable]*shape
	// known remembers the answers of shapeOf, so that a long chain is followed once.
	known map[syntax.Expr]*shape
	// within has the functions around the node that is being read, the innermost last.
	within []*helper
	// choices has the values that may be any of several namespaces.
	choices []*shape
}

// use returns the shape on which to mark a use of an expression. For a value of no interest it is a throwaway.
func (r *reader) use(e syntax.Expr) *shape {
	if s := r.shapeOf(e); s != nil {
		return s
	}
	return &shape{}
}

// visit records what one node does with values. It is a visitor for syntax.Walk.
func (r *reader) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.LocalStmt:
		for at, value := range r.valuesOf(n.Values, len(n.Variables)) {
			r.locals[n.Variables[at]] = value
		}
	case *syntax.AssignStmt:
		for at, value := range r.valuesOf(n.Values, len(n.Targets)) {
			r.assign(n.Targets[at], value)
		}
	case *syntax.FunctionExpr:
		r.readFunction(n)
		return false
	case *syntax.ReturnStmt:
		r.noteReturn(n)
	case *syntax.IfStmt:
		for _, clause := range n.Clauses {
			r.use(clause.Condition).tested = true
		}
	case *syntax.UnaryExpr:
		operand := r.use(n.Operand)
		operand.tested = operand.tested || n.Op == syntax.Not
		operand.isList = operand.isList || n.Op == syntax.Hash
		operand.isNumber = operand.isNumber || n.Op == syntax.Minus
	case *syntax.BinaryExpr:
		r.operand(n.Op, n.Left, n.Right)
		r.operand(n.Op, n.Right, n.Left)
	default:
		r.shapeOf(node)
	}
	return true
}

// assign makes a variable stand for a value from now on, unless the value is of no interest.
func (r *reader) assign(target syntax.Expr, value *shape) {
	if value == nil {
		return
	}
	switch target := target.(type) {
	case *syntax.LocalExpr:
		r.locals[target.Variable] = value
	case *syntax.GlobalExpr:
		r.globals[target.Name] = value
	}
}

// valuesOf returns the shapes that a list of expressions assigns to a number of variables.
func (r *reader) valuesOf(values []syntax.Expr, variables int) (shapes []*shape) {
	for _, value := range values {
		shapes = append(shapes, r.shapeOf(value))
		if call, isCall := value.(*syntax.CallExpr); isCall && globalName(call.Callee) == "pcall" {
			shapes = append(shapes, r.protectedResult(call))
		}
	}
	return shapes[:min(len(shapes), variables)]
}

// protectedResult returns the shape of the second result of pcall(f) or pcall(function() return f() end).
func (r *reader) protectedResult(call *syntax.CallExpr) *shape {
	if len(call.Args) == 0 {
		return nil
	}
	body, isLiteral := call.Args[0].(*syntax.FunctionExpr)
	if !isLiteral {
		return r.resultOf(r.shapeOf(call.Args[0]), call.Args[1:])
	}
	if len(body.Body) != 1 {
		return nil
	}
	if only, returns := body.Body[0].(*syntax.ReturnStmt); returns && len(only.Values) > 0 {
		return r.shapeOf(only.Values[0])
	}
	return nil
}

// operand notes what a binary operator says of one of its operands.
func (r *reader) operand(op syntax.Kind, own, other syntax.Expr) {
	s := r.use(own)
	switch op {
	case syntax.And, syntax.Or:
		s.tested = true
	case syntax.Concat:
		s.isText = true
	case syntax.Equal, syntax.NotEqual:
		s.tested = true
		if literal, isText := other.(*syntax.StringExpr); isText && s.sample == "" {
			s.sample = literal.Value
		}
	default:
		s.isNumber = true
	}
}

// shapeOf returns the shape of an expression, or nil if its value does not come from the API.
func (r *reader) shapeOf(e syntax.Expr) *shape {
	s, isKnown := r.known[e]
	if !isKnown {
		s = r.follow(e)
		r.known[e] = s
	}
	return s
}

// follow works out the shape of an expression that shapeOf has not seen before.
func (r *reader) follow(e syntax.Expr) *shape {
	switch e := e.(type) {
	case *syntax.GlobalExpr:
		return r.globals[e.Name]
	case *syntax.LocalExpr:
		return r.locals[e.Variable]
	case *syntax.FunctionExpr:
		return &shape{helper: &helper{parameters: e.Params}}
	case *syntax.ParenExpr:
		return r.shapeOf(e.Inner)
	case *syntax.IndexExpr:
		if key, named := e.Key.(*syntax.StringExpr); named {
			return r.shapeOf(e.Object).field(key.Value)
		}
		r.use(e.Object).isList = true
	case *syntax.BinaryExpr:
		if e.Op == syntax.Or {
			return r.either(r.shapeOf(e.Left), r.shapeOf(e.Right))
		}
		if e.Op == syntax.And {
			return r.shapeOf(e.Right)
		}
	case *syntax.CallExpr:
		return r.followCall(e)
	}
	return nil
}

// followCall records a call, also one through pcall or xpcall, and returns the shape of its result.
func (r *reader) followCall(call *syntax.CallExpr) *shape {
	callee := r.shapeOf(call.Callee)
	switch {
	case call.Method == "await" || call.Method == "next":
		return callee.await()
	case call.Method != "":
		return callee.field(call.Method).call()
	case len(call.Args) == 0:
		return callee.call()
	}

	first := call.Args[0]
	switch globalName(call.Callee) {
	case "pcall":
		r.resultOf(r.shapeOf(first), call.Args[1:])
	case "xpcall":
		r.resultOf(r.shapeOf(first), call.Args[min(2, len(call.Args)):])
	case "ipairs", "pairs":
		r.use(first).isList = true
	case "require":
		if _, _, shared := manifest.CutShared(literal(first)); shared {
			r.shared = append(r.shared, literal(first))
		}
	}
	return r.resultOf(callee, call.Args)
}

// resultOf returns the shape of what a function returns for some arguments.
func (r *reader) resultOf(callee *shape, args []syntax.Expr) *shape {
	api := r.open77.field("exports")
	switch {
	case callee == nil:
		return nil
	case callee.helper != nil && callee.helper.export != nil:
		return r.exportResult(callee.helper.exportFor(args))
	case len(args) >= 2 && (callee == api.field("callSync") || callee == api.field("call")):
		return r.exportResult(exportCall{resource: args[0], name: args[1], isPromised: callee == api.field("call")})
	}
	return callee.call()
}

// either returns the shape of `left or right`. That is left's, unless they are different namespaces.
func (r *reader) either(left, right *shape) *shape {
	first := r.namespacesOf(left)
	second := r.namespacesOf(right)
	if len(first) == 0 || len(second) == 0 {
		return left
	}
	choice := &shape{choices: slices.Clone(first)}
	for _, namespace := range second {
		if !slices.Contains(first, namespace) {
			choice.choices = append(choice.choices, namespace)
		}
	}
	r.choices = append(r.choices, choice)
	return choice
}

// namespacesOf lists the game's namespaces that a value may be.
func (r *reader) namespacesOf(s *shape) []*shape {
	if s == nil {
		return nil
	}
	for _, name := range apidoc.GameNamespaces() {
		if r.open77.fields[name] == s {
			return []*shape{s}
		}
	}
	return s.choices
}

// globalName returns the name of a global, and "" for any other expression.
func globalName(e syntax.Expr) string {
	if global, isGlobal := e.(*syntax.GlobalExpr); isGlobal {
		return global.Name
	}
	return ""
}

// literal returns the text of a string literal, and "" for any other expression.
func literal(e syntax.Expr) string {
	if text, isText := e.(*syntax.StringExpr); isText {
		return text.Value
	}
	return ""
}
