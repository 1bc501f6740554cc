package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/cmd/internal/annotations"
	"github.com/readyroom/readyroom/internal/lua/syntax"
	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

// misfit is a literal that the API's description does not allow.
type misfit struct {
	at      syntax.Node
	problem string
}

// checkOptions compares the literal tables and strings that a resource passes to the API with the API's description.
func (s *source) checkOptions() {
	s.walk(func(node syntax.Node) {
		call, callee := s.calleeOf(node)
		if call == nil {
			return
		}
		path := s.calledPath(call)
		if s.values[path] != nil { // The resource has replaced the function.
			return
		}

		args := call.Args
		switch callee {
		case "pcall":
			args = args[min(1, len(args)):]
		case "xpcall":
			args = args[min(2, len(args)):]
		}

		// A call is right if it fits any of the function's overloads.
		var attempts [][]misfit
		for _, parameters := range s.api.types().Functions[s.api.Bindings[path].Name] {
			attempts = append(attempts, s.fitArguments(args, parameters))
		}
		for _, wrong := range fewest(attempts) {
			s.report(wrong.at, ruleOption, "%s: %s", path, wrong.problem)
		}
	})
}

// fewest returns the misfits of the attempt that went best.
func fewest(attempts [][]misfit) []misfit {
	if len(attempts) == 0 {
		return nil
	}
	return slices.MinFunc(attempts, func(a, b []misfit) int { return len(a) - len(b) })
}

// fitArguments compares arguments with one list of parameters. It skips an argument whose type is not its
// parameter's at all, since many functions let a caller leave out an argument in the middle.
func (s *source) fitArguments(args []syntax.Expr, parameters []annotations.Field) (wrong []misfit) {
	for n, parameter := range parameters[:min(len(parameters), len(args))] {
		value := s.valueOf(args[n])
		choices := s.api.types().Choices(parameter.Type)
		if slices.ContainsFunc(choices, func(t *annotations.Type) bool { return hasForm(value, t) }) {
			wrong = append(wrong, s.fit(args[n], parameter.Type, parameter.Name)...)
		}
	}
	return wrong
}

// fit returns the ways in which an expression breaks a type, and nothing for an expression that is no literal.
// Messages call the expression name.
func (s *source) fit(e syntax.Expr, t *annotations.Type, name string) []misfit {
	value := s.valueOf(e)
	if literalType(value) == "" {
		return nil
	}
	table, isTable := value.(*syntax.TableExpr)
	choices := s.api.types().Choices(t)

	var attempts [][]misfit
	var allowed []string
	for _, choice := range choices {
		switch {
		case !hasForm(value, choice):
			continue
		case choice.Kind == annotations.Literal:
			allowed = append(allowed, choice.Text)
		case isTable && choice.Kind != annotations.Named:
			attempts = append(attempts, s.fitTable(s.lastingFields(e, table), choice, name))
		default:
			return nil
		}
	}
	switch {
	case len(attempts) > 0:
		return fewest(attempts)
	case len(allowed) > 0:
		return fitChoice(value.(*syntax.StringExpr), allowed, name)
	}

	var wanted []string
	for _, choice := range choices {
		if word := typeWord(choice); word != "nil" && !slices.Contains(wanted, word) {
			wanted = append(wanted, word)
		}
	}
	problem := fmt.Sprintf("%s: %s expected, got %s", name, strings.Join(wanted, " or "), literalType(value))
	return []misfit{{e, problem}}
}

// fitChoice returns a misfit unless a string is one of those allowed, in any letter case.
func fitChoice(given *syntax.StringExpr, allowed []string, name string) []misfit {
	if slices.ContainsFunc(allowed, func(choice string) bool { return strings.EqualFold(choice, given.Value) }) {
		return nil
	}
	problem := fmt.Sprintf("%s cannot be %.64q; it is one of %s", name, given.Value, strings.Join(allowed, ", "))
	return []misfit{{given, problem}}
}

// lastingFields returns the fields of a table, which e names, that are not given another value later.
func (s *source) lastingFields(e syntax.Expr, table *syntax.TableExpr) []syntax.Field {
	return slices.DeleteFunc(slices.Clone(table.Fields), func(f syntax.Field) bool {
		name := s.nameOf(&syntax.IndexExpr{Object: e, Key: f.Key})
		return name != nil && s.values[name] != nil
	})
}

// fitTable returns the ways in which the fields of a literal table break a List or Record type.
func (s *source) fitTable(fields []syntax.Field, t *annotations.Type, name string) (wrong []misfit) {
	var known []string
	// As when the call runs, a table whose fields are all required is data, and may have more.
	isOptions := false
	for _, field := range t.Fields {
		known = append(known, field.Name)
		isOptions = isOptions || field.Optional
	}
	for _, field := range fields {
		key, isNamed := field.Key.(*syntax.StringExpr)
		switch {
		case !isNamed && t.Kind == annotations.List:
			wrong = append(wrong, s.fit(field.Value, t.Item, "an item of "+name)...)
		case !isNamed:
			continue
		case t.Kind == annotations.List:
			wrong = append(wrong, misfit{key, fmt.Sprintf("%s is a list, and has no field %.64q", name, key.Value)})
		case slices.Contains(known, key.Value):
			wrong = append(wrong, s.fit(field.Value, t.Fields[slices.Index(known, key.Value)].Type, key.Value)...)
		case t.Item != nil:
			wrong = append(wrong, s.fit(field.Value, t.Item, key.Value)...)
		case isOptions:
			hint := text.Suggest(key.Value, known)
			if hint == "" {
				hint = "; the fields are " + strings.Join(known, ", ")
			}
			wrong = append(wrong, misfit{key, fmt.Sprintf("unknown field %.64q%s", key.Value, hint)})
		}
	}
	return wrong
}

// literalType returns the Lua type of a literal. It returns "" for nil, and for an expression that is no literal.
func literalType(e syntax.Expr) string {
	switch e.(type) {
	case *syntax.StringExpr:
		return "string"
	case *syntax.NumberExpr:
		return "number"
	case *syntax.TableExpr:
		return "table"
	case *syntax.FunctionExpr:
		return "function"
	}
	if isKeyword(e, syntax.True) || isKeyword(e, syntax.False) {
		return "boolean"
	}
	return ""
}

// typeWord returns the word that messages use for a type.
func typeWord(t *annotations.Type) string {
	switch t.Kind {
	case annotations.Literal:
		return "string"
	case annotations.List, annotations.Record:
		return "table"
	case annotations.Function:
		return "function"
	default:
		return t.Text
	}
}

// hasForm reports whether a literal suits a type, without looking inside a table. Numbers and strings convert
// as they do in a call.
func hasForm(value syntax.Expr, t *annotations.Type) bool {
	given, wanted := literalType(value), typeWord(t)
	switch wanted {
	case "string":
		return given == "string" || given == "number" && t.Kind != annotations.Literal
	case "number":
		_, isNumber := rt.ToFloat(constantOf(value))
		return isNumber
	case "integer":
		_, isWhole := rt.ToInt(constantOf(value))
		return isWhole
	case "true", "false":
		return given == "boolean"
	case "table", "function", "boolean", "nil":
		return given == wanted
	}
	return true
}

// constantOf returns the value of a literal string or number, or Nil.
func constantOf(e syntax.Expr) rt.Value {
	switch e := e.(type) {
	case *syntax.StringExpr:
		return rt.String(e.Value)
	case *syntax.NumberExpr:
		if e.Value.IsFloat {
			return rt.Float(e.Value.Float)
		}
		return rt.Int(e.Value.Int)
	}
	return rt.Nil
}
