package stub

import (
	"slices"

	"github.com/readyroom/readyroom/internal/lua/syntax"
)

// helper is a function of the scripts, through which they may reach a namespace or an export.
type helper struct {
	parameters []*syntax.Variable
	// gives is the first value of the API that it returns.
	gives *shape
	// export is a call in it whose resource or name is among its parameters.
	export *exportCall
}

// exportCall is a call of Open77.exports.callSync, or with isPromised of Open77.exports.call.
type exportCall struct {
	resource, name syntax.Expr
	isPromised     bool
}

// parameter gives the place of an expression among the helper's parameters, or -1.
func (h *helper) parameter(e syntax.Expr) int {
	local, isLocal := e.(*syntax.LocalExpr)
	if !isLocal {
		return -1
	}
	return slices.Index(h.parameters, local.Variable)
}

// exportFor gives the call of an export that the helper makes for some arguments.
func (h *helper) exportFor(args []syntax.Expr) exportCall {
	given := func(e syntax.Expr) syntax.Expr {
		if at := h.parameter(e); at >= 0 && at < len(args) {
			return args[at]
		}
		return e
	}
	return exportCall{resource: given(h.export.resource), name: given(h.export.name), isPromised: h.export.isPromised}
}

func (r *reader) readFunction(function *syntax.FunctionExpr) {
	r.within = append(r.within, r.shapeOf(function).helper)
	for _, statement := range function.Body {
		syntax.Walk(statement, r.visit)
	}
	r.within = r.within[:len(r.within)-1]
}

func (r *reader) noteReturn(statement *syntax.ReturnStmt) {
	if function := r.within[len(r.within)-1]; function.gives == nil && len(statement.Values) > 0 {
		function.gives = r.shapeOf(statement.Values[0])
	}
}

// exportResult gives the shape of what a call of an export gives. If the export is named
// by a parameter it gives nil, and leaves the call to the callers of that parameter's function.
func (r *reader) exportResult(call exportCall) *shape {
	resource, name := literal(call.resource), literal(call.name)
	if resource == "" || name == "" {
		for _, function := range r.within {
			if function.parameter(call.resource) >= 0 || function.parameter(call.name) >= 0 {
				function.export = &call
			}
		}
		return nil
	}
	result := r.exports.field(resource).field(name).call()
	if call.isPromised {
		return &shape{awaited: result}
	}
	return result
}
