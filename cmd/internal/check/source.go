package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/lua/syntax"
	"github.com/readyroom/readyroom/internal/luamodule"
	"github.com/readyroom/readyroom/internal/text"
	"github.com/readyroom/readyroom/internal/wire"
)

// source is the server-side Lua of one resource, with what its names stand for.
type source struct {
	api      *API
	bundle   *catalog.Bundle
	chunks   []*syntax.Chunk
	findings []Finding
	// file is the file that is being walked, as RESOURCE/FILE. A finding is placed in it.
	file string
	// isIncomplete says that some of the resource's Lua could not be read.
	isIncomplete bool

	// values has the first value that was assigned to each name. The keys are results of nameOf.
	values map[any]syntax.Expr
	// changed has the variables that are assigned to after their declaration.
	changed map[*syntax.Variable]bool
	// files has the file in which each function is written.
	files map[*syntax.FunctionExpr]string
	// requiresGoModule says that some file requires a module that the program has written in Go.
	requiresGoModule bool
}

// check runs every rule about one resource. The findings have their files as RESOURCE/FILE.
func (s *source) check(others *neighbours) []Finding {
	if s.bundle.Manifest != nil {
		s.checkPermissionNames()
		s.checkNames(others)
		s.checkOptions()
		s.checkTraps(others)
		s.checkIDs()
		s.checkAudience(others)
	}
	return s.findings
}

// read parses a resource's scripts and the files that they require. It checks the tests for their syntax alone.
func (api *API) read(b *catalog.Bundle) *source {
	s := &source{
		api:     api,
		bundle:  b,
		values:  map[any]syntax.Expr{},
		changed: map[*syntax.Variable]bool{},
		files:   map[*syntax.FunctionExpr]string{},
	}

	var files []*catalog.File
	for _, script := range b.Scripts {
		files = append(files, b.File(script))
	}
	for n := 0; n < len(files); n++ { // The list grows as requires are found.
		for _, required := range s.parse(files[n]) {
			if !slices.Contains(files, required) {
				files = append(files, required)
			}
		}
	}
	s.isIncomplete = len(s.findings) > 0

	for _, name := range slices.Sorted(maps.Keys(b.Files)) {
		file := b.Files[name]
		if strings.HasPrefix(name, "tests/") && !slices.Contains(files, file) {
			s.checkSyntax(file)
		}
	}
	return s
}

// parse adds a file to the source, and returns the files that it requires.
func (s *source) parse(file *catalog.File) (required []*catalog.File) {
	s.file = file.Name
	if !s.checkSyntax(file) {
		return nil
	}
	chunk, _ := syntax.Parse(file.Name, file.Source) // It has just compiled.
	s.chunks = append(s.chunks, chunk)

	walkAll(chunk.Main, func(node syntax.Node) {
		s.noteValues(node)

		// Whether a local changes is not known yet, so only a literal counts as a module's name.
		call, name := s.callWithText(node, "require")
		if call == nil || !isLiteral(call.Args[0]) {
			return
		}
		module, err := luamodule.Find(name, s.file, s.bundle, s.bundle.File)
		switch {
		case err == nil:
			required = append(required, module)
		case slices.Contains(s.api.GoModules, name):
			s.requiresGoModule = true
		default:
			s.reportMissingModule(call, name, err)
		}
	})
	return required
}

// reportMissingModule reports a require that finds no file. It suggests a Go module if one has a similar name.
func (s *source) reportMissingModule(call syntax.Node, name string, noFile error) {
	if hint := text.Suggest(name, s.api.GoModules); hint != "" {
		s.report(call, ruleName, "module '%s' not found%s", name, hint)
	} else {
		s.report(call, ruleName, "%s", noFile)
	}
}

func isLiteral(e syntax.Expr) bool {
	_, isString := e.(*syntax.StringExpr)
	return isString
}

// checkSyntax reports whether a file compiles, and adds a finding if it does not.
func (s *source) checkSyntax(file *catalog.File) bool {
	_, err := file.Chunk()
	if err != nil {
		s.findings = append(s.findings, findingOf(err, ruleSyntax, file.Name))
	}
	return err == nil
}

// report adds a finding where a node starts, in the file that is being walked.
func (s *source) report(at syntax.Node, rule, format string, args ...any) {
	s.findings = append(s.findings, findingAt(s.file, startOf(at), rule, fmt.Sprintf(format, args...)))
}

// startOf returns the position of the first name in a chain of indexes and calls.
func startOf(node syntax.Node) syntax.Pos {
	for {
		switch n := node.(type) {
		case *syntax.IndexExpr:
			node = n.Object
		case *syntax.CallExpr:
			node = n.Callee
		default:
			return node.Position()
		}
	}
}

// walk visits every node of every file.
func (s *source) walk(visit func(syntax.Node)) {
	for _, chunk := range s.chunks {
		s.file = chunk.File
		walkAll(chunk.Main, visit)
	}
}

// walkAll visits a node and every node inside it.
func walkAll(root syntax.Node, visit func(syntax.Node)) {
	syntax.Walk(root, func(node syntax.Node) bool {
		visit(node)
		return true
	})
}

// walkOwn visits the nodes of a function, but not those of the functions in it.
func walkOwn(fn *syntax.FunctionExpr, visit func(syntax.Node)) {
	syntax.Walk(fn, func(node syntax.Node) bool {
		inner, isFunction := node.(*syntax.FunctionExpr)
		visit(node)
		return !isFunction || inner == fn
	})
}

// noteValues records what a node declares or assigns.
func (s *source) noteValues(node syntax.Node) {
	switch n := node.(type) {
	case *syntax.FunctionExpr:
		s.files[n] = s.file
	case *syntax.LocalStmt:
		for at, variable := range n.Variables[:min(len(n.Variables), len(n.Values))] {
			s.values[variable] = n.Values[at]
		}
	case *syntax.AssignStmt:
		for at, target := range n.Targets {
			if local, isLocal := target.(*syntax.LocalExpr); isLocal {
				s.changed[local.Variable] = true
			} else if name := s.nameOf(target); name != nil && s.values[name] == nil {
				s.values[name] = n.Values[min(at, len(n.Values)-1)]
			}
		}
	}
}

// pathOf returns a chain of fields from a global, such as "Open77.ready.hold", also
// through locals that stand for a part of it. For anything else it returns "".
func (s *source) pathOf(e syntax.Expr) string {
	switch e := e.(type) {
	case *syntax.ParenExpr:
		return s.pathOf(e.Inner)
	case *syntax.GlobalExpr:
		if e.Env == nil {
			return e.Name
		}
	case *syntax.LocalExpr:
		if !s.changed[e.Variable] {
			return s.pathOf(s.values[e.Variable])
		}
	case *syntax.IndexExpr:
		if key, named := e.Key.(*syntax.StringExpr); named {
			if outer := s.pathOf(e.Object); outer != "" {
				return outer + "." + key.Value
			}
		}
	}
	return ""
}

// field is the name of a field of something that has a name.
type field struct {
	of   any
	name string
}

// nameOf returns a key that is equal for expressions that name the same place. The key is a path such as
// "Open77.ready", a *syntax.Variable or a field. It is nil for an expression that names no place.
func (s *source) nameOf(e syntax.Expr) any {
	if path := s.pathOf(e); path != "" {
		return path
	}
	switch e := e.(type) {
	case *syntax.LocalExpr:
		return e.Variable
	case *syntax.IndexExpr:
		if key, named := e.Key.(*syntax.StringExpr); named {
			if outer := s.nameOf(e.Object); outer != nil {
				return field{outer, key.Value}
			}
		}
	}
	return nil
}

// valueOf returns the value of a local that never changes, and any other expression as it is.
func (s *source) valueOf(e syntax.Expr) syntax.Expr {
	switch e := e.(type) {
	case *syntax.ParenExpr:
		return s.valueOf(e.Inner)
	case *syntax.LocalExpr:
		if value := s.values[e.Variable]; value != nil && !s.changed[e.Variable] {
			return s.valueOf(value)
		}
	}
	return e
}

// functionOf returns the function that an expression is, or names.
func (s *source) functionOf(e syntax.Expr) *syntax.FunctionExpr {
	if name := s.nameOf(e); name != nil {
		e = s.values[name]
	}
	fn, _ := e.(*syntax.FunctionExpr)
	return fn
}

// calleeOf returns a node as a call, with the path of the function that it calls. An alias in the API is replaced
// by the function's first name. The call is nil for a method call, and for a node that is no call.
func (s *source) calleeOf(node syntax.Node) (*syntax.CallExpr, string) {
	call, isCall := node.(*syntax.CallExpr)
	if !isCall || call.Method != "" {
		return nil, ""
	}
	path := s.pathOf(call.Callee)
	if binding, known := s.api.Bindings[path]; known {
		return call, binding.Name
	}
	return call, path
}

// calledPath returns the path of the function that a call runs, also through pcall, or "".
func (s *source) calledPath(call *syntax.CallExpr) string {
	if call.Method != "" {
		return ""
	}
	if s.isProtected(call) {
		return s.pathOf(call.Args[0])
	}
	return s.pathOf(call.Callee)
}

// isProtected reports a call of pcall or xpcall that has a function to run.
func (s *source) isProtected(call *syntax.CallExpr) bool {
	_, callee := s.calleeOf(call)
	return (callee == "pcall" || callee == "xpcall") && len(call.Args) > 0
}

// callWithText returns a node as a call, with its first argument, if it calls one of some functions with a constant
// string. Otherwise it returns nil.
func (s *source) callWithText(node syntax.Node, functions ...string) (*syntax.CallExpr, string) {
	if call, callee := s.calleeOf(node); call != nil && len(call.Args) > 0 && slices.Contains(functions, callee) {
		if literal, ok := s.valueOf(call.Args[0]).(*syntax.StringExpr); ok {
			return call, literal.Value
		}
	}
	return nil, ""
}

// handlerOf returns a node as a call if it registers a handler of an event, and otherwise nil.
// The handler fn is nil if the source does not show which function it is.
func (s *source) handlerOf(node syntax.Node) (call *syntax.CallExpr, event string, fn *syntax.FunctionExpr) {
	if call, callee := s.calleeOf(node); callee == "Open77.chat.onMessage" && len(call.Args) > 0 {
		return call, wire.ChatAccepted, s.functionOf(call.Args[0])
	}
	call, event = s.callWithText(node, "AddEventHandler", "RegisterNetEvent")
	if call != nil && len(call.Args) > 1 {
		fn = s.functionOf(call.Args[1])
	}
	return call, event, fn
}

// isOwnFile reports that the file being walked is not one that a dependency shares.
func (s *source) isOwnFile() bool { return strings.HasPrefix(s.file, s.bundle.Name+"/") }
