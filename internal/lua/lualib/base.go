package lualib

import (
	"strings"

	"github.com/readyroom/readyroom/internal/lua/number"
	rt "github.com/readyroom/readyroom/runtime"
)

func openBase(library *rt.Library) {
	library.Set("_VERSION", "Lua 5.4")
	library.Set("next", rt.Next)
	define(library, "", functions{
		"assert":         assert,
		"collectgarbage": collectGarbage,
		"error":          func(t *rt.Thread) int { return throw(t, t.Arg(1), t.OptionalIntArg(2, 1)) },
		"getmetatable":   getMetatable,
		"ipairs":         func(t *rt.Thread) int { return t.Return(rt.NextItem, t.AnyArg(1), rt.Int(0)) },
		"pairs":          pairs,
		"pcall":          func(t *rt.Thread) int { return protectedCall(t, t.AnyArg(1), rt.Nil, 1) },
		"rawequal":       func(t *rt.Thread) int { return t.Return(rt.Bool(rt.RawEqual(keyArg(t, 1), t.AnyArg(2)))) },
		"rawget":         func(t *rt.Thread) int { return t.Return(t.TableArg(1).Get(keyArg(t, 2))) },
		"rawlen":         rawLength,
		"rawset":         rawSet,
		"select":         selectArguments,
		"setmetatable":   setMetatable,
		"tonumber":       toNumber,
		"tostring":       toString,
		"type":           typeName,
		"xpcall":         func(t *rt.Thread) int { return protectedCall(t, t.Arg(1), t.FunctionArg(2), 2) },
	})
}

// Printed gives the arguments as `print` shows them, joined by tabs.
func Printed(t *rt.Thread) string {
	var line strings.Builder
	for i := range t.ArgCount() {
		if i > 0 {
			line.WriteByte('\t')
		}
		part := t.ToString(t.Arg(i + 1))
		t.CheckResult(line.Len() + len(part))
		line.WriteString(part)
	}
	t.ChargeBytes(line.Len())
	return line.String()
}

func assert(t *rt.Thread) int {
	if rt.Truthy(t.AnyArg(1)) {
		return t.ArgCount()
	}
	if t.ArgCount() < 2 {
		t.Raise("assertion failed!")
	}
	return throw(t, t.Arg(2), 1)
}

func throw(t *rt.Thread, v rt.Value, level int64) int {
	if message, ok := v.Text(); ok && level > 0 {
		t.AllocateString(len(message))
		v = rt.String(t.Where(int(level)) + message)
	}
	t.Throw(v)
	return 0
}

// protectedCall calls fn with the arguments after the first `own`.
func protectedCall(t *rt.Thread, fn, handler rt.Value, own int) int {
	args := t.Args()[own:]
	t.Return(rt.Bool(true), fn)
	results, err := t.PCall(t.Return(args...), handler)
	if err != nil {
		return t.Return(rt.Bool(false), err.Value)
	}
	return results + 1
}

func collectGarbage(t *rt.Thread) int {
	switch option := t.OptionalStringArg(1, "collect"); option {
	case "count":
		bytes := t.Memory()
		return t.Return(rt.Float(float64(bytes) / 1024))
	case "collect":
		t.Collect()
		return t.Return(rt.Int(0))
	case "step":
		t.Collect()
		return t.Return(rt.Bool(true))
	case "isrunning":
		return t.Return(rt.Bool(true))
	case "incremental", "generational":
		return t.Return(rt.String("incremental"))
	case "stop", "restart", "setpause", "setstepmul":
		return t.Return(rt.Int(0))
	default:
		t.ArgError(1, "invalid option '%s'", option)
		return 0
	}
}

func getMetatable(t *rt.Thread) int {
	meta := t.VM().MetatableOf(t.AnyArg(1))
	if shown := meta.Field("__metatable"); meta == nil || !rt.IsNil(shown) {
		return t.Return(shown)
	}
	return t.Return(meta.Value())
}

func setMetatable(t *rt.Thread) int {
	table := t.TableArg(1)
	meta, ok := rt.AsTable(t.Arg(2))
	if !ok && (t.ArgCount() < 2 || !rt.IsNil(t.Arg(2))) {
		t.TypeError(2, "nil or table")
	}
	if !rt.IsNil(table.Metatable().Field("__metatable")) {
		t.Raise("cannot change a protected metatable")
	}
	table.SetMetatable(meta)
	return t.Return(table.Value())
}

func pairs(t *rt.Thread) int {
	v := t.AnyArg(1)
	if method := t.Metamethod(v, "__pairs"); !rt.IsNil(method) {
		t.Return(method, v)
		return t.Call(1, 3)
	}
	return t.Return(rt.Next, v, rt.Nil)
}

func rawLength(t *rt.Thread) int {
	if s, ok := t.Arg(1).Text(); ok {
		return t.Return(rt.Int(len(s)))
	}
	table, ok := rt.AsTable(t.Arg(1))
	if !ok {
		t.TypeError(1, "table or string")
	}
	return t.Return(rt.Int(table.Len()))
}

func rawSet(t *rt.Thread) int {
	t.RawSet(t.TableArg(1), t.AnyArg(2), t.AnyArg(3))
	return t.Return(t.Arg(1))
}

func selectArguments(t *rt.Thread) int {
	count := int64(t.ArgCount() - 1)
	if s, ok := t.Arg(1).Text(); ok && s == "#" {
		return t.Return(rt.Int(count))
	}
	switch n := t.IntArg(1); {
	case n > 0:
		return int(max(count-n+1, 0))
	case n < 0 && n >= -count:
		return int(-n)
	}
	t.ArgError(1, "index out of range")
	return 0
}

func toNumber(t *rt.Thread) int {
	if rt.IsNil(t.Arg(2)) {
		n, _ := t.ToNumber(t.AnyArg(1))
		return t.Return(n)
	}
	base := t.IntArg(2)
	s, ok := t.Arg(1).Text()
	if !ok {
		t.TypeError(1, "string")
	}
	if base < 2 || base > 36 {
		t.ArgError(2, "base out of range")
	}
	t.Charge(len(s) / 4)
	digits, negative := number.CutSign(strings.Trim(s, number.Spaces))
	if n, ok := number.ParseDigits(digits, int(base), negative); ok {
		return t.Return(rt.Int(n))
	}
	return t.Return(rt.Nil)
}

func toString(t *rt.Thread) int {
	t.Charge(12)
	return returnString(t, t.ToString(t.AnyArg(1)))
}

// typeNames holds each name as a value already, so that `type` allocates nothing.
var typeNames = func() (names [rt.CoroutineKind + 1]rt.Value) {
	for kind := range names {
		names[kind] = rt.Name(rt.Kind(kind).String())
	}
	return names
}()

func typeName(t *rt.Thread) int { return t.Return(typeNames[t.AnyArg(1).Kind()]) }
