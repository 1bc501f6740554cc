package runtime

import (
	"strings"
)

func openDebug(library *Library) {
	define(library, "debug.", functions{"getinfo": debugGetInfo, "traceback": debugTraceback})
}

// optionalCoroutine returns the coroutine that a debug function is asked about, and the number of the
// argument that follows it.
func optionalCoroutine(t *Thread) (co *coroutine, next int) {
	if given, ok := t.Arg(1).ref.(*coroutine); ok {
		return given, 2
	}
	return t.coroutine, 1
}

func debugTraceback(t *Thread) int {
	co, first := optionalCoroutine(t)
	message, ok := AsString(t.Arg(first))
	if ok {
		message += "\n"
	} else if !IsNil(t.Arg(first)) {
		return t.Return(t.Arg(first))
	}
	if co == t.coroutine {
		return returnString(t, message+t.traceback(int(t.OptionalIntArg(first+1, 1))))
	}
	return returnString(t, message+co.traceback(int(t.OptionalIntArg(first+1, 0))))
}

func debugGetInfo(t *Thread) int {
	co, first := optionalCoroutine(t)
	options := t.OptionalStringArg(first+1, "flnSrtu")
	t.Charge(len(options))
	if strings.Trim(options, "flnSrtuL") != "" {
		t.ArgError(first+1, "invalid option")
	}
	if subject := t.Arg(first); subject.Kind() == FunctionKind {
		return returnInfo(t, functionInfo(subject), options)
	}
	info, exists := co.callInfo(int(t.IntArg(first)))
	if !exists {
		return t.Return(Nil)
	}
	if info.what == "C" {
		// A Go function on the stack may be one of the host's own, which no script is meant to call.
		options = strings.ReplaceAll(options, "f", "")
	}
	return returnInfo(t, info, options)
}

// returnInfo returns a table of the fields that the option letters ask for.
func returnInfo(t *Thread, info debugInfo, options string) int {
	fields := newPaidTable(t)
	t.Push(fields.Value())
	set := func(name string, v Value) {
		const fieldCost = 8
		t.Charge(fieldCost)
		t.RawSet(fields, String(name), v)
	}
	wants := func(option byte) bool { return strings.IndexByte(options, option) >= 0 }
	if wants('S') {
		set("source", String(info.source))
		set("short_src", String(info.file))
		set("linedefined", Int(info.firstLine))
		set("lastlinedefined", Int(info.lastLine))
		set("what", String(info.what))
	}
	if wants('l') {
		set("currentline", Int(info.line))
	}
	if wants('u') {
		set("nups", Int(t.upvalueCount(info.function)))
		set("nparams", Int(info.parameters))
		set("isvararg", Bool(info.variadic))
	}
	if wants('n') {
		set("namewhat", String(info.nameKind))
		if info.nameKind != "" {
			set("name", String(info.name))
		}
	}
	if wants('r') {
		// Values are in transfer only during a hook, and scripts cannot set one.
		set("ftransfer", Int(0))
		set("ntransfer", Int(0))
	}
	if wants('t') {
		set("istailcall", Bool(info.isTailCall))
	}
	if wants('L') && info.what != "C" {
		set("activelines", activeLines(t, info.function))
	}
	if wants('f') {
		set("func", info.function)
	}
	return 1
}

func activeLines(t *Thread, fn Value) Value {
	lines := newPaidTable(t)
	for _, line := range codeLines(fn) {
		const lineCost = 4
		t.Charge(lineCost)
		t.RawSet(lines, Int(line), Bool(true))
	}
	return lines.Value()
}
