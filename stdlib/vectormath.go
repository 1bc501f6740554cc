package stdlib

import (
	"math"

	"github.com/readyroom/readyroom/internal/engine"
)

// vector is up to four components. In Lua it is a plain table with a metatable.
type vector struct {
	// of has the components x, y, z and w, of which the first size count.
	of   [4]float64
	size int
	// typeName names the metatable of the table that the vector was read from. It is empty for a plain table.
	typeName string
}

// first returns the leading components, and reports whether there are that many and all are finite.
func (v vector) first(size int) (vector, bool) {
	part := vector{size: size}
	copy(part.of[:size], v.of[:])
	return part, v.size >= size && part.isFinite()
}

func (v vector) isFinite() bool {
	for _, component := range v.of[:v.size] {
		if !engine.IsFinite(component) {
			return false
		}
	}
	return true
}

// repeated returns a vector with one number for every component.
func repeated(number float64, size int) vector {
	return vector{of: [4]float64{number, number, number, number}, size: size}
}

func (v vector) dot(w vector) (sum float64) {
	for n := range v.size {
		sum += v.of[n] * w.of[n]
	}
	return sum
}

// with applies an operator to each component of v and the same component of w.
func (v vector) with(w vector, op func(a, b float64) float64) vector {
	for n := range v.size {
		v.of[n] = op(v.of[n], w.of[n])
	}
	return v
}

func (v vector) scaled(by float64) vector {
	return v.with(v, func(a, _ float64) float64 { return a * by })
}

// unit returns v with a length of 1, or zeros for zeros.
func (v vector) unit() vector {
	size := length(v)
	if size == 0 {
		return v
	}
	return v.with(v, func(a, _ float64) float64 { return a / size })
}

func (v vector) cross(w vector) vector {
	a, b := v.of, w.of
	return vector{size: 3, of: [4]float64{
		a[1]*b[2] - a[2]*b[1],
		a[2]*b[0] - a[0]*b[2],
		a[0]*b[1] - a[1]*b[0],
	}}
}

func add(a, b float64) float64 { return a + b }

func subtract(a, b float64) float64 { return a - b }

func multiply(a, b float64) float64 { return a * b }

func divide(a, b float64) float64 { return a / b }

func lengthSquared(v vector) float64 { return v.dot(v) }

func length(v vector) float64 { return math.Sqrt(lengthSquared(v)) }

func squaredDistance(v, w vector) float64 { return lengthSquared(v.with(w, subtract)) }

func distance(v, w vector) float64 { return math.Sqrt(squaredDistance(v, w)) }

// hamilton returns the product of two quaternions.
func hamilton(p, q vector) vector {
	px, py, pz, pw := p.of[0], p.of[1], p.of[2], p.of[3]
	qx, qy, qz, qw := q.of[0], q.of[1], q.of[2], q.of[3]
	return vector{size: 4, of: [4]float64{
		pw*qx + px*qw + py*qz - pz*qy,
		pw*qy - px*qz + py*qw + pz*qx,
		pw*qz + px*qy - py*qx + pz*qw,
		pw*qw - px*qx - py*qy - pz*qz,
	}}
}
