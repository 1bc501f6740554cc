package runtime

import (
	"strings"

	"github.com/readyroom/readyroom/internal/lua/number"
)

func openBase(library *Library) {
	library.Set("_VERSION", "Lua 5.4")
	library.Set("next", Next)
	define(library, "", functions{
		"assert":         baseAssert,
		"collectgarbage": baseCollectGarbage,
		"error":          func(t *Thread) int { return throwAtLevel(t, t.Arg(1), t.OptionalIntArg(2, 1)) },
		"getmetatable":   baseGetMetatable,
		"ipairs":         func(t *Thread) int { return t.Return(ipairsIterator, t.anyArg(1), Int(0)) },
		"pairs":          basePairs,
		"pcall":          func(t *Thread) int { return protectedCall(t, t.anyArg(1), Nil, 1) },
		"rawequal":       baseRawEqual,
		"rawget":         func(t *Thread) int { return t.Return(t.TableArg(1).Get(keyArg(t, 2))) },
		"rawlen":         baseRawLen,
		"rawset":         baseRawSet,
		"select":         baseSelect,
		"setmetatable":   baseSetMetatable,
		"tonumber":       baseToNumber,
		"tostring":       baseToString,
		"type":           baseType,
		"xpcall":         func(t *Thread) int { return protectedCall(t, t.Arg(1), t.FunctionArg(2), 2) },
	})
}

func baseAssert(t *Thread) int {
	if Truthy(t.anyArg(1)) {
		return t.ArgCount()
	}
	if t.ArgCount() < 2 {
		t.Raise("assertion failed!")
	}
	return throwAtLevel(t, t.Arg(2), 1)
}

// throwAtLevel raises v as `error` does: a string gets the position of the function at a level of the stack.
func throwAtLevel(t *Thread, v Value, level int64) int {
	if message, ok := v.Text(); ok && level > 0 {
		t.AllocateString(len(message))
		v = String(t.where(int(level)) + message)
	}
	t.Throw(v)
	return 0
}

// protectedCall is pcall and xpcall. It calls fn with the arguments that follow the first `own`.
func protectedCall(t *Thread, fn, handler Value, own int) int {
	args := t.Args()[own:]
	t.Return(Bool(true), fn)
	results, err := t.PCall(t.Return(args...), handler)
	if err != nil {
		return t.Return(Bool(false), err.Value)
	}
	return results + 1
}

func baseCollectGarbage(t *Thread) int {
	switch option := t.OptionalStringArg(1, "collect"); option {
	case "count":
		bytes := t.measureMemory()
		return t.Return(Float(float64(bytes) / 1024))
	case "collect":
		t.collect()
		return t.Return(Int(0))
	case "step":
		t.collect()
		return t.Return(Bool(true))
	case "isrunning":
		return t.Return(Bool(true))
	case "incremental", "generational":
		return t.Return(String("incremental"))
	case "stop", "restart", "setpause", "setstepmul":
		return t.Return(Int(0))
	default:
		t.ArgError(1, "invalid option '%s'", option)
		return 0
	}
}

func baseGetMetatable(t *Thread) int {
	meta := t.vm.metatableOf(t.anyArg(1))
	if shown := meta.Field("__metatable"); meta == nil || !IsNil(shown) {
		return t.Return(shown)
	}
	return t.Return(meta.Value())
}

func baseSetMetatable(t *Thread) int {
	table := t.TableArg(1)
	meta, ok := AsTable(t.Arg(2))
	if !ok && (t.ArgCount() < 2 || !IsNil(t.Arg(2))) {
		t.TypeError(2, "nil or table")
	}
	if !IsNil(table.Metatable().Field("__metatable")) {
		t.Raise("cannot change a protected metatable")
	}
	table.SetMetatable(meta)
	return t.Return(table.Value())
}

func basePairs(t *Thread) int {
	v := t.anyArg(1)
	if method := t.Metamethod(v, "__pairs"); !IsNil(method) {
		t.Return(method, v)
		return t.Call(1, 3)
	}
	return t.Return(Next, v, Nil)
}

func baseRawEqual(t *Thread) int {
	return t.Return(Bool(RawEqual(keyArg(t, 1), t.anyArg(2))))
}

func baseRawLen(t *Thread) int {
	if s, ok := t.Arg(1).Text(); ok {
		return t.Return(Int(len(s)))
	}
	table, ok := AsTable(t.Arg(1))
	if !ok {
		t.TypeError(1, "table or string")
	}
	return t.Return(Int(table.Len()))
}

func baseRawSet(t *Thread) int {
	t.RawSet(t.TableArg(1), t.anyArg(2), t.anyArg(3))
	return t.Return(t.Arg(1))
}

func baseSelect(t *Thread) int {
	count := int64(t.ArgCount() - 1)
	if s, ok := t.Arg(1).Text(); ok && s == "#" {
		return t.Return(Int(count))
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

func baseToNumber(t *Thread) int {
	if IsNil(t.Arg(2)) {
		n, _ := t.coerceNumber(t.anyArg(1))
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
	const digitsPerInstruction = 4
	t.Charge(len(s) / digitsPerInstruction)
	digits, negative := number.CutSign(strings.Trim(s, number.Spaces))
	if n, ok := number.ParseDigits(digits, int(base), negative); ok {
		return t.Return(Int(n))
	}
	return t.Return(Nil)
}

func baseToString(t *Thread) int {
	const toStringCost = 12
	t.Charge(toStringCost)
	return returnString(t, t.ToString(t.anyArg(1)))
}

// typeNames holds each name as a value already, so that `type` allocates nothing.
var typeNames = func() (names [CoroutineKind + 1]Value) {
	for kind := range names {
		names[kind] = Name(kindNames[kind])
	}
	return names
}()

func baseType(t *Thread) int { return t.Return(typeNames[t.anyArg(1).Kind()]) }
