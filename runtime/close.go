package runtime

// deferred is a <close> variable that is in scope.
type deferred struct {
	slot  int
	value Value
}

func (t *Thread) deferClose(variable operand) {
	if IsNil(t.metamethod(variable.Value, closeEvent)) {
		origin, _ := t.frame.originOf(variable.register)
		t.fault("variable '%s' got a non-closable value", origin.Name)
	}
	t.coroutine.deferred = append(t.coroutine.deferred, deferred{t.frame.base + variable.register, variable.Value})
}

// popDeferred takes the innermost <close> value from a slot on, or gives nil.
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

// closeFrom closes the variables from a slot on, as their block ends normally. If values
// that are about to be returned reach up to the top, that stays where it is.
func (t *Thread) closeFrom(slot int, keepTop bool) {
	if !keepTop {
		t.top = t.frame.base + t.frame.function.code.Registers
	}
	for v := t.coroutine.popDeferred(slot); !IsNil(v); v = t.coroutine.popDeferred(slot) {
		t.Apply(t.metamethod(v, closeEvent), v, Nil)
	}
}

// closeAfter closes the variables above start, telling each of err, which may be nil.
// An error in one replaces err.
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

// closeAll is closeAfter for the variables that a coroutine was left with, whose frames are gone.
func (t *Thread) closeAll(err *Error) *Error {
	for at := range t.coroutine.deferred {
		t.coroutine.deferred[at].slot = t.top
	}
	return t.closeAfter(t.checkpoint(t.top), Nil, err)
}
