package stub

import (
	"slices"

	"github.com/readyroom/readyroom/internal/lua/syntax"
)

// helper is a function of the scripts, through which they may reach a namespace or an export.
type helper struct {
	parameters []*syntax.Variable
	// result is the first value from the API that the function returns, or nil if it returns none.
	result *shape
	// export is a call of an export whose resource or name is among the function's parameters, or nil.
	export *exportCall
}

// exportCall is a call of Open77.exports.callSync, or with isPromised of Open77.exports.call.
type exportCall struct {
	resource, name syntax.Expr
	isPromised     bool
}

// parameter returns the place of an expression among the helper's parameters, or -1.
func (h *helper) parameter(e syntax.Expr) int {
	local, isLocal := e.(*syntax.LocalExpr)
	if !isLocal {
		return -1
	}
	return slices.Index(h.parameters, local.Variable)
}

// exportFor returns the call of an export that the helper makes for some arguments.
func (h *helper) exportFor(args []syntax.Expr) exportCall {
	given := func(e syntax.Expr) syntax.Expr {
		if at := h.parameter(e); at >= 0 && at < len(args) {
			return args[at]
		}
		return e
	}
	return exportCall{resource: given(h.export.resource), name: given(h.export.name), isPromised: h.export.isPromised}
}

// readFunction reads the body of a function, which is the innermost helper meanwhile.
func (r *reader) readFunction(function *syntax.FunctionExpr) {
	r.within = append(r.within, r.shapeOf(function).helper)
	for _, statement := range function.Body {
		syntax.Walk(statement, r.visit)
	}
	r.within = r.within[:len(r.within)-1]
}

// noteReturn records what the innermost function returns, unless an earlier return has done so.
func (r *reader) noteReturn(statement *syntax.ReturnStmt) {
	function := r.within[len(r.within)-1]
	if function.result == nil && len(statement.Values) > 0 {
		function.result = r.shapeOf(statement.Values[0])
	}
}

// exportResult returns the shape of an export's result. If a parameter names the export, it returns nil, and
// leaves the call to be read where that parameter's function is called.
func (r *reader) exportResult(call exportCall) *shape {
	resource := literal(call.resource)
	name := literal(call.name)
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
