package bytecode

import (
	"slices"

	"github.com/readyroom/readyroom/internal/lua/syntax"
)

// key is the key of a store: a register, or the index of a name.
type key struct {
	index  int
	isName bool
}

// place is the target of an assignment, with its table and key evaluated.
type place struct {
	target syntax.Expr
	object int
	key    key
}

func (f *function) assign(s *syntax.AssignStmt) {
	if len(s.Targets) == 1 && len(s.Values) == 1 {
		if local, ok := s.Targets[0].(*syntax.LocalExpr); ok && f.owns(local.Variable) {
			f.evaluate(s.Values[0], local.Variable.Slot)
			return
		}
		target := f.locate(s.Targets[0], f.register)
		f.store(target, f.register(s.Values[0]))
		return
	}
	// Tables and keys are copied, since one of the stores may change a local among them.
	places := make([]place, len(s.Targets))
	for i, target := range s.Targets {
		places[i] = f.locate(target, f.push)
	}
	first := f.top
	f.pushList(s.Values, len(places))
	for i, target := range slices.Backward(places) {
		f.store(target, first+i)
	}
}

// locate emits the code that puts a target's table and key into registers, using evaluate for each.
func (f *function) locate(target syntax.Expr, evaluate func(syntax.Expr) int) place {
	switch e := target.(type) {
	case *syntax.IndexExpr:
		return place{e, evaluate(e.Object), f.key(e.Key, evaluate)}
	case *syntax.GlobalExpr:
		if e.Env != nil {
			return f.locate(envField(e), evaluate)
		}
	}
	return place{target: target}
}

func (f *function) key(e syntax.Expr, evaluate func(syntax.Expr) int) key {
	if name, isName := e.(*syntax.StringExpr); isName {
		return key{f.name(name.Value), true}
	}
	return key{evaluate(e), false}
}

func (f *function) set(table int, k key, value int) {
	if k.isName {
		f.emit(SetField, table, value, 0, k.index)
	} else {
		f.emit(Set, table, value, k.index, 0)
	}
}

// store emits the assignment of the register value to a located target.
func (f *function) store(p place, value int) {
	f.at = p.target.Position()
	switch e := p.target.(type) {
	case *syntax.IndexExpr:
		f.set(p.object, p.key, value)
		f.describe(p.object, e.Object)
	case *syntax.GlobalExpr:
		f.emit(SetGlobal, 0, value, 0, f.name(e.Name))
	case *syntax.LocalExpr:
		if f.owns(e.Variable) {
			f.emit(Move, e.Variable.Slot, value, 0, 0)
		} else {
			f.emit(SetUpvalue, value, f.upvalue(e.Variable), 0, 0)
		}
	}
}
