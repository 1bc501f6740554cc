package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/lua/syntax"
	"github.com/readyroom/readyroom/internal/luamodule"
	"github.com/readyroom/readyroom/internal/wire"
)

// source is the server-side Lua of one resource, with what its names stand for.
type source struct {
	api      *API
	bundle   *catalog.Bundle
	chunks   []*syntax.Chunk
	findings []Finding
	file     string // that is being walked
	// isIncomplete says that some of the resource's Lua could not be read.
	isIncomplete bool

	// values has what a name was first given. A name is a *syntax.Variable, or a path such as "Open77.ready".
	values map[any]syntax.Expr
	// changed has the variables that are assigned to after that.
	changed map[*syntax.Variable]bool
	// files has the one that each function is in.
	files map[*syntax.FunctionExpr]string
}

// check runs every rule about one resource. The findings have their files as RESOURCE/FILE.
func (s *source) check(others *neighbours) []Finding {
	if s.bundle.Manifest != nil {
		s.checkPermissionNames()
		s.checkNames(others)
		s.checkOptions()
		s.checkTraps()
		s.checkIDs()
		s.checkAudience(others)
	}
	return s.findings
}

// read parses the scripts and what they require, and the tests for their syntax alone.
func (api *API) read(b *catalog.Bundle) *source {
	s := &source{api: api, bundle: b, values: map[any]syntax.Expr{}, changed: map[*syntax.Variable]bool{}, files: map[*syntax.FunctionExpr]string{}}
	var files []*catalog.File
	for _, script := range b.Scripts {
		files = append(files, b.File(script))
	}
	for n := 0; n < len(files); n++ {
		s.file = files[n].Name
		if !s.compiles(files[n]) {
			continue
		}
		chunk, _ := syntax.Parse(files[n].Name, files[n].Source)
		s.chunks = append(s.chunks, chunk)
		syntax.Walk(chunk.Main, func(node syntax.Node) bool {
			s.noteValues(node)
			// Whether a local changes is not known yet, so only a literal counts as a module's name.
			if call, name := s.callWithText(node, "require"); call != nil && isLiteral(call.Args[0]) {
				if file, err := luamodule.Find(name, s.file, b, b.File); err != nil {
					s.report(call, ruleName, "%s", err)
				} else if !slices.Contains(files, file) {
					files = append(files, file)
				}
			}
			return true
		})
	}
	s.isIncomplete = len(s.findings) > 0
	for _, name := range slices.Sorted(maps.Keys(b.Files)) {
		if file := b.Files[name]; strings.HasPrefix(name, "tests/") && !slices.Contains(files, file) {
			s.compiles(file)
		}
	}
	return s
}

func isLiteral(e syntax.Expr) bool {
	_, isString := e.(*syntax.StringExpr)
	return isString
}

func (s *source) compiles(file *catalog.File) bool {
	_, err := file.Chunk()
	if err != nil {
		s.findings = append(s.findings, findingOf(err, ruleSyntax, file.Name))
	}
	return err == nil
}

// report places a finding where an expression starts.
func (s *source) report(at syntax.Node, rule, format string, args ...any) {
	for {
		if index, ok := at.(*syntax.IndexExpr); ok {
			at = index.Object
		} else if call, ok := at.(*syntax.CallExpr); ok {
			at = call.Callee
		} else {
			break
		}
	}
	s.findings = append(s.findings, Finding{s.file, int(at.Position().Line), int(at.Position().Column), rule, fmt.Sprintf(format, args...)})
}

// walk visits every node of every file.
func (s *source) walk(visit func(syntax.Node)) {
	for _, chunk := range s.chunks {
		s.file = chunk.File
		walkAll(chunk.Main, visit)
	}
}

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

// pathOf gives a chain of fields from a global, such as "Open77.ready.hold", also
// through locals that stand for a part of it. For anything else it gives "".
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

// nameOf gives something that is equal for expressions that name the same place, or nil.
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

// valueOf gives what a local that never changes was given, and any other expression as it is.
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

// functionOf gives the function that an expression is, or names.
func (s *source) functionOf(e syntax.Expr) *syntax.FunctionExpr {
	if name := s.nameOf(e); name != nil {
		e = s.values[name]
	}
	fn, _ := e.(*syntax.FunctionExpr)
	return fn
}

// calleeOf gives the first name of the API function that a node calls, or else the callee's path.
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

// calledPath gives the path of the function that a call runs, also through pcall, or "".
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

// callWithText finds a call of one of some functions whose first argument is a constant string.
func (s *source) callWithText(node syntax.Node, functions ...string) (*syntax.CallExpr, string) {
	if call, callee := s.calleeOf(node); call != nil && len(call.Args) > 0 && slices.Contains(functions, callee) {
		if literal, ok := s.valueOf(call.Args[0]).(*syntax.StringExpr); ok {
			return call, literal.Value
		}
	}
	return nil, ""
}

// handlerOf finds a registration of an event's handler. The function is nil if it is not to be seen.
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
