package lualib

import (
	"strings"

	rt "github.com/readyroom/readyroom/runtime"
)

func openDebug(library *rt.Library) {
	define(library, "debug.", functions{"getinfo": getInfo, "traceback": traceback})
}

// optionalCoroutine gives the coroutine that a debug function is asked about, and the number of its next argument.
func optionalCoroutine(t *rt.Thread) (co *rt.Coroutine, next int) {
	if given, ok := t.Arg(1).Coroutine(); ok {
		return given, 2
	}
	return t.Coroutine(), 1
}

func traceback(t *rt.Thread) int {
	co, first := optionalCoroutine(t)
	message, ok := rt.AsString(t.Arg(first))
	if ok {
		message += "\n"
	} else if !rt.IsNil(t.Arg(first)) {
		return t.Return(t.Arg(first))
	}
	if co == t.Coroutine() {
		return returnString(t, message+t.Traceback(int(t.OptionalIntArg(first+1, 1))))
	}
	return returnString(t, message+co.Traceback(int(t.OptionalIntArg(first+1, 0))))
}

func getInfo(t *rt.Thread) int {
	co, first := optionalCoroutine(t)
	options := t.OptionalStringArg(first+1, "flnSrtu")
	t.Charge(len(options))
	if strings.Trim(options, "flnSrtuL") != "" {
		t.ArgError(first+1, "invalid option")
	}
	if subject := t.Arg(first); subject.Kind() == rt.FunctionKind {
		return returnInfo(t, rt.FunctionInfo(subject), options)
	}
	info, exists := co.CallInfo(int(t.IntArg(first)))
	if !exists {
		return t.Return(rt.Nil)
	}
	if info.What == "C" {
		// A Go function on the stack may be one of the host's own, which no script is meant to call.
		options = strings.ReplaceAll(options, "f", "")
	}
	return returnInfo(t, info, options)
}

// returnInfo returns a table of the fields that the option letters ask for.
func returnInfo(t *rt.Thread, info rt.Info, options string) int {
	fields := newTable(t)
	t.Push(fields.Value())
	set := func(name string, v rt.Value) {
		t.Charge(8)
		t.RawSet(fields, rt.String(name), v)
	}
	wants := func(option byte) bool { return strings.IndexByte(options, option) >= 0 }
	if wants('S') {
		set("source", rt.String(info.Source))
		set("short_src", rt.String(info.File))
		set("linedefined", rt.Int(info.FirstLine))
		set("lastlinedefined", rt.Int(info.LastLine))
		set("what", rt.String(info.What))
	}
	if wants('l') {
		set("currentline", rt.Int(info.Line))
	}
	if wants('u') {
		set("nups", rt.Int(t.UpvalueCount(info.Function)))
		set("nparams", rt.Int(info.Parameters))
		set("isvararg", rt.Bool(info.Variadic))
	}
	if wants('n') {
		set("namewhat", rt.String(info.NameKind))
		if info.NameKind != "" {
			set("name", rt.String(info.Name))
		}
	}
	if wants('r') {
		// Values are in transfer only during a hook, and scripts cannot set one.
		set("ftransfer", rt.Int(0))
		set("ntransfer", rt.Int(0))
	}
	if wants('t') {
		set("istailcall", rt.Bool(info.IsTailCall))
	}
	if wants('L') && info.What != "C" {
		set("activelines", activeLines(t, info.Function))
	}
	if wants('f') {
		set("func", info.Function)
	}
	return 1
}

func activeLines(t *rt.Thread, fn rt.Value) rt.Value {
	lines := newTable(t)
	for _, line := range rt.CodeLines(fn) {
		t.Charge(4)
		t.RawSet(lines, rt.Int(line), rt.Bool(true))
	}
	return lines.Value()
}
