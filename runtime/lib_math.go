package runtime

import (
	"math"
	"math/rand/v2"

	"github.com/readyroom/readyroom/internal/lua/number"
)

func openMath(library *Library) {
	library.Set("math.pi", math.Pi)
	library.Set("math.huge", math.Inf(1))
	library.Set("math.maxinteger", int64(math.MaxInt64))
	library.Set("math.mininteger", int64(math.MinInt64))
	define(library, "math.", functions{
		"abs":        mathAbs,
		"acos":       floatFunction(math.Acos),
		"asin":       floatFunction(math.Asin),
		"atan":       mathAtan,
		"ceil":       rounding(math.Ceil),
		"cos":        floatFunction(math.Cos),
		"deg":        floatFunction(func(x float64) float64 { return x * (180 / math.Pi) }),
		"exp":        floatFunction(math.Exp),
		"floor":      rounding(math.Floor),
		"fmod":       mathFmod,
		"log":        mathLog,
		"max":        extreme(func(t *Thread, best, v Value) bool { return t.lessThan(best, v) }),
		"min":        extreme(func(t *Thread, best, v Value) bool { return t.lessThan(v, best) }),
		"modf":       mathModf,
		"rad":        floatFunction(func(x float64) float64 { return x * (math.Pi / 180) }),
		"random":     mathRandom,
		"randomseed": mathRandomSeed,
		"sin":        floatFunction(math.Sin),
		"sqrt":       floatFunction(math.Sqrt),
		"tan":        floatFunction(math.Tan),
		"tointeger":  mathToInteger,
		"type":       mathType,
		"ult":        func(t *Thread) int { return t.Return(Bool(uint64(t.IntArg(1)) < uint64(t.IntArg(2)))) },

		// Gone from the manual, but in the stock build of Lua 5.4 and so in use.
		"cosh":  floatFunction(math.Cosh),
		"frexp": mathFrexp,
		"ldexp": mathLdexp,
		"sinh":  floatFunction(math.Sinh),
		"tanh":  floatFunction(math.Tanh),
		"log10": floatFunction(log10),
		"pow":   func(t *Thread) int { return t.Return(Float(number.Pow(t.FloatArg(1), t.FloatArg(2)))) },
	})
}

func mathFrexp(t *Thread) int {
	fraction, exponent := math.Frexp(t.FloatArg(1))
	return t.Return(Float(fraction), Int(exponent))
}

func mathLdexp(t *Thread) int {
	return t.Return(Float(math.Ldexp(t.FloatArg(1), int(int32(t.IntArg(2))))))
}

// floatFunction adapts a Go function of one float.
func floatFunction(fn func(float64) float64) GoFunction {
	return func(t *Thread) int { return t.Return(Float(fn(t.FloatArg(1)))) }
}

func integerIfExact(f float64) Value {
	if n, ok := number.ToInt(f); ok {
		return Int(n)
	}
	return Float(f)
}

// rounding adapts math.Floor or math.Ceil. The result is an integer if it fits one.
func rounding(round func(float64) float64) GoFunction {
	return func(t *Thread) int {
		if _, ok := t.Arg(1).Int(); ok {
			return t.Return(t.Arg(1))
		}
		return t.Return(integerIfExact(round(t.FloatArg(1))))
	}
}

// extreme returns math.min or math.max, where beats reports whether v should replace the best value so far.
func extreme(beats func(t *Thread, best, v Value) bool) GoFunction {
	return func(t *Thread) int {
		if t.ArgCount() == 0 {
			t.ArgError(1, "value expected")
		}
		best := t.Arg(1)
		for i := 2; i <= t.ArgCount(); i++ {
			if beats(t, best, t.Arg(i)) {
				best = t.Arg(i)
			}
		}
		return t.Return(best)
	}
}

func mathAbs(t *Thread) int {
	if n, ok := t.Arg(1).Int(); ok {
		return t.Return(Int(max(n, -n)))
	}
	return t.Return(Float(math.Abs(t.FloatArg(1))))
}

func mathAtan(t *Thread) int {
	y := t.FloatArg(1)
	x := 1.0
	if !IsNil(t.Arg(2)) {
		x = t.FloatArg(2)
	}
	return t.Return(Float(math.Atan2(y, x)))
}

func mathFmod(t *Thread) int {
	a, leftIsInt := t.Arg(1).Int()
	b, rightIsInt := t.Arg(2).Int()
	if !leftIsInt || !rightIsInt {
		x, y := t.FloatArg(1), t.FloatArg(2)
		t.Charge(number.ModCost(x, y))
		return t.Return(Float(number.Fmod(x, y)))
	}
	if b == 0 {
		t.ArgError(2, "zero")
	}
	return t.Return(Int(a % b))
}

// log10 is exact at powers of ten, where math.Log10 can fall just short and so
// make a count of digits one too low.
func log10(x float64) float64 {
	result := math.Log10(x)
	if whole := math.Round(result); number.Pow(10, whole) == x {
		return whole
	}
	return result
}

func mathLog(t *Thread) int {
	x := t.FloatArg(1)
	if IsNil(t.Arg(2)) {
		return t.Return(Float(math.Log(x)))
	}
	switch base := t.FloatArg(2); base {
	case 2:
		return t.Return(Float(math.Log2(x)))
	case 10:
		return t.Return(Float(log10(x)))
	default:
		return t.Return(Float(math.Log(x) / math.Log(base)))
	}
}

func mathModf(t *Thread) int {
	if _, ok := t.Arg(1).Int(); ok {
		return t.Return(t.Arg(1), Float(0))
	}
	x := t.FloatArg(1)
	whole := math.Trunc(x)
	fraction := 0.0
	if whole != x {
		fraction = x - whole
	}
	return t.Return(integerIfExact(whole), Float(fraction))
}

func mathRandom(t *Thread) int {
	source := rand.New(t.vm.random)
	low := int64(1)
	high := int64(0)
	switch t.ArgCount() {
	case 0:
		return t.Return(Float(source.Float64()))
	case 1:
		high = t.IntArg(1)
		if high == 0 {
			low, high = math.MinInt64, math.MaxInt64
		}
	case 2:
		low, high = t.IntArg(1), t.IntArg(2)
	default:
		t.Raise("wrong number of arguments")
	}
	if low > high {
		t.ArgError(1, "interval is empty")
	}
	if span := uint64(high-low) + 1; span != 0 {
		return t.Return(Int(low + int64(source.Uint64N(span))))
	}
	return t.Return(Int(source.Uint64()))
}

func mathRandomSeed(t *Thread) int {
	source := t.vm.random
	first := int64(source.Uint64())
	second := t.OptionalIntArg(2, 0)
	if t.ArgCount() > 0 {
		var whole bool
		first, whole = ToInt(t.numberArg(1))
		if !whole {
			first = int64(math.Float64bits(t.FloatArg(1)))
		}
	}
	source.Seed(uint64(first), uint64(second))
	return t.Return(Int(first), Int(second))
}

func mathToInteger(t *Thread) int {
	v, _ := t.coerceNumber(t.anyArg(1))
	if n, ok := ToInt(v); ok {
		return t.Return(Int(n))
	}
	return t.Return(Nil)
}

func mathType(t *Thread) int {
	switch t.anyArg(1).Kind() {
	case IntKind:
		return t.Return(String("integer"))
	case FloatKind:
		return t.Return(String("float"))
	}
	return t.Return(Nil)
}
