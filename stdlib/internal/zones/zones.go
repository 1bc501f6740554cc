// Package zones is the geometry of areas in the world. [Read] checks a script's definition and returns a [Zone],
// and [Zone.Contains] tests a point against that. The package knows no players.
//
// Every shape is closed, so a point on its surface is inside. Angles are in
// degrees, and turn anticlockwise as seen from above.
package zones

import (
	"math"

	"github.com/readyroom/readyroom/internal/engine"
)

// The shapes of a Zone.
const (
	cylinder = "cylinder"
	sphere   = "sphere"
	box      = "box"
	poly     = "poly"
	combo    = "combo"
)

// shapeTestCost is what testing a point against one shape spends, in Lua instructions.
const shapeTestCost = 8

// rounding is how far outside a point may be found when it is really on a slanted or turned surface.
const rounding = 1e-9

// Zone is a checked definition. Converted to a Lua table it is a definition again, which Read returns unchanged.
type Zone struct {
	Shape string
	// Position is the anchor: the point that Site.Origin moves, and that the zone turns about.
	Position engine.Vector
	// Rotation turns a box. Other shapes are given as they stand, at this heading.
	Rotation float64

	// Each shape has only some of these fields. MaxHeight is how far a cylinder reaches both above and below
	// its position. MinZ and MaxZ limit a polygon, and Zones are the parts of a combo.
	Radius, MaxHeight float64 `lua:",omitzero"`
	Size              *engine.Vector
	Points            []Point `lua:",omitzero"`
	MinZ, MaxZ        *float64
	Zones             []*Zone `lua:",omitzero"`

	// Attach is nil for a zone that stays where it is.
	Attach *Attachment
	Bounds Bounds
}

// Point is a corner of a polygon.
type Point struct{ X, Y float64 }

// Bounds are an upright cylinder around a zone. A nil height is no limit on that side.
type Bounds struct {
	X, Y, Z, Radius float64
	MinZ, MaxZ      *float64
}

// Site is where a zone stands at the moment. A nil field keeps the value from the zone's definition.
type Site struct {
	Origin   *engine.Vector
	Rotation *float64
}

// Anchor returns where the zone's Position is at a site.
func (z *Zone) Anchor(site Site) engine.Vector {
	if site.Origin != nil {
		return *site.Origin
	}
	return z.Position
}

// Contains reports whether a point is inside the zone at a site, or at most grace metres from it.
// It calls charge with the work that it does, in Lua instructions.
func (z *Zone) Contains(point engine.Vector, site Site, grace float64, charge func(int)) bool {
	if site != (Site{}) {
		// Moving the point the other way costs less than moving every corner.
		offset := point.Minus(z.Anchor(site))
		if site.Rotation != nil {
			offset = turned(offset, z.Rotation-*site.Rotation)
		}
		point = z.Position.Plus(offset)
	}
	return z.isWithin(point, grace+rounding, charge)
}

// isWithin reports whether a point is at most reach from the zone, as the zone was defined.
func (z *Zone) isWithin(point engine.Vector, reach float64, charge func(int)) bool {
	charge(shapeTestCost)
	if z.Bounds.distance(point) > reach {
		return false
	}
	offset := point.Minus(z.Position)
	switch z.Shape {
	case sphere:
		return offset.Length() <= z.Radius+reach
	case box:
		offset = turned(offset, -z.Rotation)
		outside := engine.Vector{
			X: max(0, math.Abs(offset.X)-z.Size.X/2),
			Y: max(0, math.Abs(offset.Y)-z.Size.Y/2),
			Z: max(0, math.Abs(offset.Z)-z.Size.Z/2),
		}
		return outside.Length() <= reach
	case poly:
		charge(len(z.Points))
		planar := ringDistance(z.Points, Point{point.X, point.Y})
		return math.Hypot(planar, z.Bounds.heightDistance(point.Z)) <= reach
	case combo:
		for _, part := range z.Zones {
			if part.isWithin(point, reach, charge) {
				return true
			}
		}
		return false
	}
	return true // A cylinder is its own bounds.
}

// Reach returns a distance from the anchor that no point of the zone is beyond, at any site. It may be infinite.
func (z *Zone) Reach() float64 {
	b := z.Bounds
	if b.MinZ == nil || b.MaxZ == nil {
		return math.Inf(1)
	}
	planar := math.Hypot(b.X-z.Position.X, b.Y-z.Position.Y) + b.Radius
	return math.Hypot(planar, max(*b.MaxZ-z.Position.Z, z.Position.Z-*b.MinZ)) + 2*rounding
}

// turned rotates a vector about the upright axis.
func turned(v engine.Vector, degrees float64) engine.Vector {
	sin, cos := math.Sincos(math.Mod(degrees, 360) * math.Pi / 180)
	return engine.Vector{X: v.X*cos - v.Y*sin, Y: v.X*sin + v.Y*cos, Z: v.Z}
}

// distance returns how far a point is outside the bounds, and 0 inside.
func (b Bounds) distance(point engine.Vector) float64 {
	planar := max(0, math.Hypot(point.X-b.X, point.Y-b.Y)-b.Radius)
	return math.Hypot(planar, b.heightDistance(point.Z))
}

func (b Bounds) heightDistance(z float64) float64 {
	switch {
	case b.MinZ != nil && z < *b.MinZ:
		return *b.MinZ - z
	case b.MaxZ != nil && z > *b.MaxZ:
		return z - *b.MaxZ
	}
	return 0
}

// ringDistance returns how far a point is outside a polygon, which may be concave, and 0 inside.
func ringDistance(ring []Point, p Point) float64 {
	inside := false
	nearestSquared := math.Inf(1)
	a := ring[len(ring)-1]
	for _, b := range ring {
		// A ray from inside crosses an odd number of edges.
		spansRay := (a.Y > p.Y) != (b.Y > p.Y)
		if spansRay && p.X < a.X+(p.Y-a.Y)/(b.Y-a.Y)*(b.X-a.X) {
			inside = !inside
		}
		nearestSquared = min(nearestSquared, squaredEdgeDistance(a, b, p))
		a = b
	}
	if inside {
		return 0
	}
	return math.Sqrt(nearestSquared)
}

func squaredEdgeDistance(a, b, p Point) float64 {
	edge := engine.Vector{X: b.X - a.X, Y: b.Y - a.Y}
	offset := engine.Vector{X: p.X - a.X, Y: p.Y - a.Y}
	if squaredLength := edge.Dot(edge); squaredLength > 0 {
		along := min(max(offset.Dot(edge)/squaredLength, 0), 1)
		offset = offset.Minus(edge.Times(along))
	}
	return offset.Dot(offset)
}

func ringArea(ring []Point) float64 {
	twice := 0.0
	first := ring[0] // Measuring from a corner keeps the precision far from the world's origin.
	for n := 2; n < len(ring); n++ {
		a, b := ring[n-1], ring[n]
		twice += (a.X-first.X)*(b.Y-first.Y) - (b.X-first.X)*(a.Y-first.Y)
	}
	return math.Abs(twice) / 2
}

func boundsAround(centre engine.Vector, radius, halfHeight float64) Bounds {
	return Bounds{
		X: centre.X, Y: centre.Y, Z: centre.Z, Radius: radius,
		MinZ: new(centre.Z - halfHeight), MaxZ: new(centre.Z + halfHeight),
	}
}

// enclose returns bounds around some others. Their centre is that of the box around them all.
func enclose(parts []Bounds) Bounds {
	low := Point{math.Inf(1), math.Inf(1)}
	high := Point{math.Inf(-1), math.Inf(-1)}
	all := Bounds{MinZ: parts[0].MinZ, MaxZ: parts[0].MaxZ}
	for _, part := range parts {
		low = Point{min(low.X, part.X-part.Radius), min(low.Y, part.Y-part.Radius)}
		high = Point{max(high.X, part.X+part.Radius), max(high.Y, part.Y+part.Radius)}
		if all.MinZ != nil && (part.MinZ == nil || *part.MinZ < *all.MinZ) {
			all.MinZ = part.MinZ
		}
		if all.MaxZ != nil && (part.MaxZ == nil || *part.MaxZ > *all.MaxZ) {
			all.MaxZ = part.MaxZ
		}
	}

	all.X = (low.X + high.X) / 2
	all.Y = (low.Y + high.Y) / 2
	for _, part := range parts {
		all.Radius = max(all.Radius, math.Hypot(part.X-all.X, part.Y-all.Y)+part.Radius)
	}

	switch {
	case all.MinZ != nil && all.MaxZ != nil:
		all.Z = (*all.MinZ + *all.MaxZ) / 2
	case all.MinZ != nil:
		all.Z = *all.MinZ
	case all.MaxZ != nil:
		all.Z = *all.MaxZ
	}
	return all
}
