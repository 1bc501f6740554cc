package runtime

// deferred is a <close> variable that is in scope.
type deferred struct {
	slot  int
	value Value
}

// deferClose registers a <close> variable, or raises an error if its value has no __close.
func (t *Thread) deferClose(variable operand) {
	if IsNil(t.metamethod(variable.Value, closeEvent)) {
		origin, _ := t.frame.originOf(variable.register)
		t.fault("variable '%s' got a non-closable value", origin.Name)
	}
	t.coroutine.deferred = append(t.coroutine.deferred, deferred{t.frame.base + variable.register, variable.Value})
}

// popDeferred removes and returns the innermost <close> value at or above a slot. It returns Nil if there is
// none.
func (co *coroutine) popDeferred(slot int) Value {
	last := len(co.deferred) - 1
	if last < 0 || co.deferred[last].slot < slot {
		return Nil
	}
	v := co.deferred[last].value
	co.deferred[last] = deferred{}
	co.deferred = co.deferred[:last]
	return v
}

// closeFrom closes the variables at or above a slot when their block ends normally. keepTop protects values
// that are about to be returned and reach up to the top of the stack.
func (t *Thread) closeFrom(slot int, keepTop bool) {
	if !keepTop {
		t.top = t.frame.base + t.frame.function.code.Registers
	}
	for v := t.coroutine.popDeferred(slot); !IsNil(v); v = t.coroutine.popDeferred(slot) {
		t.Apply(t.metamethod(v, closeEvent), v, Nil)
	}
}

// closeAfter closes the variables above start, and passes err, which may be nil, to each __close. An error in
// a __close replaces err. It returns the error that is left at the end.
func (t *Thread) closeAfter(start checkpoint, handler Value, err *Error) *Error {
	for v := t.coroutine.popDeferred(start.top); !IsNil(v); v = t.coroutine.popDeferred(start.top) {
		cause := Nil
		if err != nil {
			cause = err.Value
		}
		failed := t.try(func() { t.Apply(t.metamethod(v, closeEvent), v, cause) })
		if failed != nil {
			err = t.recoverTo(start, handler, failed)
		}
	}
	return err
}

// closeAll is like closeAfter for the variables that a coroutine was left with, whose frames are gone.
func (t *Thread) closeAll(err *Error) *Error {
	for at := range t.coroutine.deferred {
		t.coroutine.deferred[at].slot = t.top
	}
	return t.closeAfter(t.checkpoint(t.top), Nil, err)
}
