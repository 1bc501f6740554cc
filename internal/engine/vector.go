package engine

import "math"

// Vector is a place or a direction; z is up.
type Vector struct {
	X float64 `json:"x" lua:",required"`
	Y float64 `json:"y" lua:",required"`
	Z float64 `json:"z" lua:",required"`
}

// IsFinite reports whether the vector is free of infinities and NaN.
func (v Vector) IsFinite() bool { return IsFinite(v.X + v.Y + v.Z) }

// IsFinite reports whether a number is neither infinite nor NaN.
func IsFinite(f float64) bool { return !math.IsNaN(f - f) }

// Plus returns v + w.
func (v Vector) Plus(w Vector) Vector { return Vector{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Minus returns v - w.
func (v Vector) Minus(w Vector) Vector { return Vector{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Times returns v scaled.
func (v Vector) Times(f float64) Vector { return Vector{v.X * f, v.Y * f, v.Z * f} }

// Dot returns the dot product.
func (v Vector) Dot(w Vector) float64 { return v.X*w.X + v.Y*w.Y + v.Z*w.Z }

// Length returns the distance from the origin.
func (v Vector) Length() float64 { return math.Sqrt(v.Dot(v)) }
