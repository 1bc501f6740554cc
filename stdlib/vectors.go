package stdlib

import (
	"math"
	"strings"

	"github.com/readyroom/readyroom/host"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	vectorType, quatType = "vector", "quat"
	axes                 = "xyzw"
	errVector            = rt.Reason("invalid_vector")
)

var axisKeys = [...]rt.Value{rt.String("x"), rt.String("y"), rt.String("z"), rt.String("w")}

// vector is two to four components. In Lua it is a plain table with a metatable.
type vector struct {
	of   [4]float64
	size int
	quat bool
}

// readVector takes a table with x, y and so on, or a list of numbers.
func readVector(t *rt.Thread, value rt.Value) (v vector, ok bool) {
	table, isTable := rt.AsTable(value)
	for ; isTable && v.size < len(axes); v.size++ {
		component := table.Get(axisKeys[v.size])
		if v.size < table.Len() {
			component = table.Items()[v.size]
		}
		if v.of[v.size], ok = rt.ToFloat(component); !ok {
			break
		}
	}
	v.quat = t.Metamethod(value, "__metatable") == rt.String(quatType)
	return v, v.size >= 2
}

func (v vector) plain(t *rt.Thread) *rt.Table {
	t.Allocate(256)
	table := rt.NewTable(0, v.size)
	for n := range v.size {
		table.Set(axisKeys[n], t.Float(v.of[n]))
	}
	return table
}

func (v vector) typeName() string {
	if v.quat {
		return quatType
	}
	return vectorType
}

func (v vector) push(t *rt.Thread) int {
	table := v.plain(t)
	table.SetMetatable(t.VM().Metatable(v.typeName()))
	return t.Return(table.Value())
}

func (v vector) dot(w vector) (sum float64) {
	for n := range v.size {
		sum += v.of[n] * w.of[n]
	}
	return sum
}

func (v vector) with(w vector, op func(a, b float64) float64) vector {
	for n := range v.size {
		v.of[n] = op(v.of[n], w.of[n])
	}
	return v
}

func (v vector) scaled(by float64) vector {
	return v.with(v, func(a, _ float64) float64 { return a * by })
}

func (v vector) minus(w vector) vector { return v.with(w, func(a, b float64) float64 { return a - b }) }

// construct makes a vector of one table, of one number for all components, or of
// a number for each. With a size of 0 there may be any count.
func construct(size int, quat bool) rt.GoFunction {
	return func(t *rt.Thread) int {
		v, ok := readVector(t, t.Arg(1))
		if !ok {
			v, ok = vector{size: t.ArgCount()}, t.ArgCount() <= len(axes)
			if v.size == 1 {
				v.size = size
			}
			for n := 0; n < v.size && ok; n++ {
				v.of[n], ok = rt.ToFloat(t.Arg(min(n+1, t.ArgCount())))
			}
		} else if size > 0 {
			v.size = min(v.size, size)
		}
		if v.quat = quat; !ok || v.size < 2 || size > 0 && v.size != size || !host.IsFinite(v.dot(vector{})) {
			return t.Fail(rt.Nil, errVector)
		}
		return v.push(t)
	}
}

func vectorArg(t *rt.Thread, n int) vector {
	v, ok := readVector(t, t.Arg(n))
	if !ok {
		t.TypeError(n, vectorType)
	}
	return v
}

// operands gives the first two arguments as vectors of one size. Either may be a number.
func operands(t *rt.Thread) (v, w vector) {
	if f, isNumber := rt.ToFloat(t.Arg(1)); isNumber {
		w = vectorArg(t, 2)
		return w.with(w, func(_, _ float64) float64 { return f }), w
	}
	v = vectorArg(t, 1)
	if f, isNumber := rt.ToFloat(t.Arg(2)); isNumber {
		return v, v.with(v, func(_, _ float64) float64 { return f })
	}
	if w = vectorArg(t, 2); v.size != w.size {
		t.Raise("%s: one vector has %d components and the other %d", errVector, v.size, w.size)
	}
	return v, w
}

func componentwise(op func(a, b float64) float64) rt.GoFunction {
	return func(t *rt.Thread) int {
		v, w := operands(t)
		return v.with(w, op).push(t)
	}
}

// measure makes a method that gives a number, from one vector or two.
func measure(binary bool, of func(v, w vector) float64) rt.GoFunction {
	return func(t *rt.Thread) int {
		v, w := vectorArg(t, 1), vector{}
		if binary {
			v, w = operands(t)
		}
		return t.Return(t.Float(of(v, w)))
	}
}

func squaredDistance(v, w vector) float64 { return v.minus(w).dot(v.minus(w)) }
func distanceOf(v, w vector) float64      { return math.Sqrt(squaredDistance(v, w)) }

var vectorMethods = map[string]rt.GoFunction{
	"length": measure(false, distanceOf), "lengthSquared": measure(false, squaredDistance),
	"distance": measure(true, distanceOf), "distanceSquared": measure(true, squaredDistance), "dot": measure(true, vector.dot),
	"table": func(t *rt.Thread) int { return t.Return(vectorArg(t, 1).plain(t).Value()) },
	"normalize": func(t *rt.Thread) int {
		v := vectorArg(t, 1)
		if length := distanceOf(v, vector{}); length > 0 {
			v = v.with(v, func(a, _ float64) float64 { return a / length })
		}
		return v.push(t)
	},
	"cross": func(t *rt.Thread) int {
		v, w := operands(t)
		if v.size != 3 {
			t.Raise("%s: cross takes two of vector3", errVector)
		}
		a, b := v.of, w.of
		v.of = [4]float64{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
		return v.push(t)
	},
	"lerp": func(t *rt.Thread) int {
		v, w := operands(t)
		share := t.FloatArg(3)
		return v.with(w, func(a, b float64) float64 { return a + (b-a)*share }).push(t)
	},
	"unpack": func(t *rt.Thread) int {
		v := vectorArg(t, 1)
		for _, component := range v.of[:v.size] {
			t.Push(t.Float(component))
		}
		return v.size
	},
}

// indexVector gives a method, or a swizzle such as v.xy.
func indexVector(t *rt.Thread) int {
	name, _ := t.Arg(2).(rt.String)
	if method := t.VM().Metatable(vectorType).Field(string(name)); vectorMethods[string(name)] != nil {
		return t.Return(method)
	}
	v, picked := vectorArg(t, 1), vector{size: len(name)}
	if len(name) < 2 || len(name) > len(axes) || strings.Trim(string(name), axes[:v.size]) != "" {
		return t.Return(rt.Nil)
	}
	for n := range len(name) {
		picked.of[n] = v.of[strings.IndexByte(axes, name[n])]
	}
	return picked.push(t)
}

func vectorText(t *rt.Thread) int {
	v := vectorArg(t, 1)
	parts, name := make([]string, v.size), v.typeName()
	for n := range parts {
		parts[n], _ = rt.AsString(rt.Float(v.of[n]))
	}
	if t.AllocateString(128); !v.quat {
		name += rt.Int(v.size).String()
	}
	return t.Return(rt.String(name + "(" + strings.Join(parts, ", ") + ")"))
}

func defineVectors(a api) {
	a.define(construct(2, false), "vector2", "vec2")
	a.define(construct(3, false), "vector3", "vec3")
	a.define(construct(4, false), "vector4", "vec4")
	a.define(construct(0, false), "vec")
	a.define(construct(4, true), "quat")
	for name, method := range vectorMethods {
		a.SetMeta(vectorType, name, method)
	}
	for _, kind := range []string{vectorType, quatType} {
		a.SetMeta(kind, "__metatable", kind)
		a.SetMeta(kind, "__index", indexVector)
		a.SetMeta(kind, "__tostring", vectorText)
		a.SetMeta(kind, "__len", vectorMethods["length"])
		a.SetMeta(kind, "__add", componentwise(func(a, b float64) float64 { return a + b }))
		a.SetMeta(kind, "__sub", componentwise(func(a, b float64) float64 { return a - b }))
		a.SetMeta(kind, "__mul", componentwise(func(a, b float64) float64 { return a * b }))
		a.SetMeta(kind, "__div", componentwise(func(a, b float64) float64 { return a / b }))
		a.SetMeta(kind, "__unm", func(t *rt.Thread) int { return vectorArg(t, 1).scaled(-1).push(t) })
		a.SetMeta(kind, "__eq", func(t *rt.Thread) int {
			v, _ := readVector(t, t.Arg(1))
			w, _ := readVector(t, t.Arg(2))
			return t.Return(rt.Bool(v.size == w.size && v.of == w.of))
		})
	}
}
