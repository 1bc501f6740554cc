package stub

import (
	"maps"
	"slices"

	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/manifest"
	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/runtime/syntax"
)

// shape is what scripts do with a value, from which follows what it should be.
// Its methods take a nil shape, which is a value of no interest, and give nil for it.
type shape struct {
	fields  map[string]*shape // that are read
	result  *shape            // of a call, if it is called
	awaited *shape            // what it gives, if it is awaited as a promise

	isList, isNumber, isText bool
	// tested says that scripts check for nil or false, and so can do without it.
	tested bool
	// sample is the first string that it is compared with.
	sample string
}

func (s *shape) field(name string) *shape {
	if s == nil {
		return nil
	}
	if s.fields == nil {
		s.fields = map[string]*shape{}
	}
	if s.fields[name] == nil {
		s.fields[name] = &shape{}
	}
	return s.fields[name]
}

func (s *shape) call() *shape {
	if s == nil {
		return nil
	}
	if s.result == nil {
		s.result = &shape{}
	}
	return s.result
}

func (s *shape) await() *shape {
	if s == nil {
		return nil
	}
	if s.awaited == nil {
		s.awaited = &shape{}
	}
	return s.awaited
}

func (s *shape) fieldNames() []string { return slices.Sorted(maps.Keys(s.fields)) }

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
		chunk, err := rt.Parse(file.Name, file.Source)
		if err != nil {
			continue // It cannot run either, and the host and check say why.
		}
		r.locals = map[*syntax.Variable]*shape{}
		r.known = map[syntax.Expr]*shape{}
		syntax.Walk(chunk.Main, r.visit)
	}
}

// reader follows values through the variables of one resource, in source order.
type reader struct {
	*usage
	globals map[string]*shape
	locals  map[*syntax.Variable]*shape
	// known remembers the answers of shapeOf, so that a long chain is followed once.
	known map[syntax.Expr]*shape
}

// use gives the shape of an expression for marking, or a spare one.
func (r *reader) use(e syntax.Expr) *shape {
	if s := r.shapeOf(e); s != nil {
		return s
	}
	return &shape{}
}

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

// valuesOf gives the shapes that a list of expressions gives to so many variables.
func (r *reader) valuesOf(values []syntax.Expr, variables int) (shapes []*shape) {
	for _, value := range values {
		shapes = append(shapes, r.shapeOf(value))
		if call, isCall := value.(*syntax.CallExpr); isCall && globalName(call.Callee) == "pcall" {
			shapes = append(shapes, r.protectedResult(call))
		}
	}
	return shapes[:min(len(shapes), variables)]
}

// protectedResult gives the shape of the second result of pcall(f) or pcall(function() return f() end).
func (r *reader) protectedResult(call *syntax.CallExpr) *shape {
	if len(call.Args) == 0 {
		return nil
	}
	body, isLiteral := call.Args[0].(*syntax.FunctionExpr)
	if !isLiteral {
		return r.shapeOf(call.Args[0]).call()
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

// shapeOf gives the shape of an expression, or nil if it does not come of the API.
func (r *reader) shapeOf(e syntax.Expr) *shape {
	s, isKnown := r.known[e]
	if !isKnown {
		s = r.follow(e)
		r.known[e] = s
	}
	return s
}

func (r *reader) follow(e syntax.Expr) *shape {
	switch e := e.(type) {
	case *syntax.GlobalExpr:
		return r.globals[e.Name]
	case *syntax.LocalExpr:
		return r.locals[e.Variable]
	case *syntax.ParenExpr:
		return r.shapeOf(e.Inner)
	case *syntax.IndexExpr:
		if key, named := e.Key.(*syntax.StringExpr); named {
			return r.shapeOf(e.Object).field(key.Value)
		}
		r.use(e.Object).isList = true
	case *syntax.BinaryExpr:
		if e.Op == syntax.Or {
			return r.shapeOf(e.Left)
		}
		if e.Op == syntax.And {
			return r.shapeOf(e.Right)
		}
	case *syntax.CallExpr:
		return r.followCall(e)
	}
	return nil
}

func (r *reader) followCall(call *syntax.CallExpr) *shape {
	callee := r.shapeOf(call.Callee)
	switch call.Method {
	case "":
	case "await", "next":
		return callee.await()
	default:
		return callee.field(call.Method).call()
	}
	if len(call.Args) == 0 {
		return callee.call()
	}
	switch name, first := globalName(call.Callee), call.Args[0]; {
	case name == "pcall" || name == "xpcall":
		r.shapeOf(first).call()
	case name == "ipairs" || name == "pairs":
		r.use(first).isList = true
	case name == "require":
		if _, _, shared := manifest.CutShared(literal(first)); shared {
			r.shared = append(r.shared, literal(first))
		}
	case callee == r.open77.field("exports").field("callSync"):
		return r.export(call).call()
	case callee == r.open77.field("exports").field("call"):
		return &shape{awaited: r.export(call).call()}
	}
	return callee.call()
}

// export gives the export that the first two arguments of a call name, if they are literal.
func (r *reader) export(call *syntax.CallExpr) *shape {
	if len(call.Args) < 2 || literal(call.Args[0]) == "" || literal(call.Args[1]) == "" {
		return nil
	}
	return r.exports.field(literal(call.Args[0])).field(literal(call.Args[1]))
}

// globalName gives the name of a global, and "" for any other expression.
func globalName(e syntax.Expr) string {
	if global, isGlobal := e.(*syntax.GlobalExpr); isGlobal {
		return global.Name
	}
	return ""
}

// literal gives the text of a string literal, and "" for any other expression.
func literal(e syntax.Expr) string {
	if text, isText := e.(*syntax.StringExpr); isText {
		return text.Value
	}
	return ""
}
