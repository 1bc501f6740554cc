package runtime

import (
	"errors"
	"reflect"
)

// Reason is an expected failure, such as "unknown_player". Returned from a
// bound function, it reaches Lua as a result and raises nothing.
type Reason string

func (r Reason) Error() string { return string(r) }

// Results is a return type with which a bound function returns any number of Lua results.
type Results []Value

// boundCallCost is what a call through Bind spends, in instructions.
const boundCallCost = 48

// Bind adapts a plain Go function so that Lua can call it. Library.Set applies it by itself.
//
// Leading parameters of type *Thread, or of a type that implements Owner, are filled in. The others take the
// Lua arguments, converted as Thread.FromValue does. A pointer makes an argument optional, and the last
// parameter may be variadic. A wrong argument raises "bad argument #n".
//
// Results are converted as ToValue does. The last result may be an error, and when it is the only result, Lua
// gets `true` on success. For an error that wraps a Reason, Lua gets `nil, reason`, or `false, reason` if
// success would have returned a boolean. Any other error is raised.
//
// A GoFunction is returned unchanged.
func Bind(fn any) GoFunction {
	if raw, ok := fn.(GoFunction); ok {
		return raw
	}
	return newBinding(reflect.ValueOf(fn)).call
}

// binding is what Bind has learnt from the signature of a Go function.
type binding struct {
	fn       reflect.Value
	injected []Owner // the zero value of each leading parameter, or nil for the thread
	params   []reflect.Type
	variadic bool
	fallible bool  // whether the last result is an error
	failure  Value // what Lua gets before a Reason: nil or false
}

func newBinding(fn reflect.Value) *binding {
	signature := fn.Type()
	b := &binding{fn: fn, variadic: signature.IsVariadic(), failure: Nil}
	for param := range signature.Ins() {
		owner, isOwner := reflect.Zero(param).Interface().(Owner)
		if len(b.params) == 0 && (isOwner || param == reflect.TypeFor[*Thread]()) {
			b.injected = append(b.injected, owner)
		} else {
			b.params = append(b.params, param)
		}
	}
	if n := signature.NumOut(); n > 0 && signature.Out(n-1) == reflect.TypeFor[error]() {
		b.fallible = true
		if n == 1 || signature.Out(0).Kind() == reflect.Bool {
			b.failure = Bool(false)
		}
	}
	return b
}

func (b *binding) call(t *Thread) int {
	t.Charge(boundCallCost + t.ArgCount())
	results := b.fn.Call(b.arguments(t, make([]reflect.Value, 0, 8)))
	if b.fallible {
		last := len(results) - 1
		if err, _ := results[last].Interface().(error); err != nil {
			return t.Fail(b.failure, err)
		}
		results = results[:last]
		if last == 0 {
			return t.Return(Bool(true))
		}
	}
	if len(results) == 1 && results[0].Type() == reflect.TypeFor[Results]() {
		values := results[0].Interface().(Results)
		t.vm.Adopt(values...)
		return t.Return(values...)
	}
	for _, result := range results {
		t.Push(t.convert(result))
	}
	return len(results)
}

// Fail reports err to the script, and is used as `return t.Fail(Nil, err)`. If err wraps a Reason, it pushes
// the two results `first, reason`. Any other error is raised.
func (t *Thread) Fail(first Value, err error) int {
	reason, expected := errors.AsType[Reason](err)
	if !expected {
		t.Raise("%s", err)
	}
	if adviser, listens := t.vm.Owner.(Adviser); listens && t.resultsDropped() {
		adviser.Dropped(t.Site(), t.calleeName(), err)
	}
	return t.Return(first, String(reason))
}

// arguments appends the Go arguments for the running call to args, or raises "bad argument".
func (b *binding) arguments(t *Thread, args []reflect.Value) []reflect.Value {
	for _, owner := range b.injected {
		if owner == nil {
			args = append(args, reflect.ValueOf(t))
		} else {
			args = append(args, reflect.ValueOf(owner.OwnerOf(t.vm)))
		}
	}
	count := len(b.params)
	if b.variadic {
		count = max(count-1, t.ArgCount())
	}
	for i := range count {
		param := b.params[min(i, len(b.params)-1)]
		if b.variadic && i >= len(b.params)-1 {
			param = param.Elem()
		}
		arg := reflect.New(param).Elem()
		if err := t.decode(t.Arg(i+1), arg); err != nil {
			t.ArgError(i+1, "%s", err)
		}
		args = append(args, arg)
	}
	return args
}
