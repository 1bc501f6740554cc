package arena

import (
	"math"

	"github.com/readyroom/readyroom/host"
)

type vector = host.Vector

// clamp limits a number to the range from -limit to limit. NaN becomes 0.
func clamp(f, limit float64) float64 {
	if math.IsNaN(f) {
		return 0
	}
	return min(max(f, -limit), limit)
}

// normalYaw returns the same angle as one from -180 to 180 degrees.
func normalYaw(degrees float64) float64 { return clamp(math.Remainder(degrees, 360), 180) }

// direction returns the vector of length 1 for angles in degrees. A yaw of 0 is +x and 90 is +y, and a positive
// pitch is up.
func direction(yaw, pitch float64) vector {
	sinYaw, cosYaw := math.Sincos(yaw * math.Pi / 180)
	sinPitch, cosPitch := math.Sincos(pitch * math.Pi / 180)
	return vector{X: cosYaw * cosPitch, Y: sinYaw * cosPitch, Z: sinPitch}
}

// between returns the point that lies a share of the way from one point to another.
func between(from, to vector, share float64) vector { return from.Plus(to.Minus(from).Times(share)) }

// contains reports whether a point is inside the box. A point on its surface is not.
func (b Box) contains(p vector) bool {
	return p.X > b.Min.X && p.X < b.Max.X &&
		p.Y > b.Min.Y && p.Y < b.Max.Y &&
		p.Z > b.Min.Z && p.Z < b.Max.Z
}

// padded returns the space in which a body's feet cannot be, because the body would overlap the box.
func (b Box) padded() Box {
	return Box{
		Min: b.Min.Minus(vector{X: halfWidth, Y: halfWidth, Z: bodyHeight}),
		Max: b.Max.Plus(vector{X: halfWidth, Y: halfWidth}),
	}
}

// span returns the distances at which a ray enters and leaves the box. If the ray misses, enter is not below leave.
func (b Box) span(from, heading vector) (enter, leave float64) {
	axes := [...]struct{ start, speed, low, high float64 }{
		{from.X, heading.X, b.Min.X, b.Max.X},
		{from.Y, heading.Y, b.Min.Y, b.Max.Y},
		{from.Z, heading.Z, b.Min.Z, b.Max.Z},
	}
	enter, leave = math.Inf(-1), math.Inf(1)
	for _, axis := range axes {
		switch {
		case axis.speed != 0:
			toLow := (axis.low - axis.start) / axis.speed
			toHigh := (axis.high - axis.start) / axis.speed
			enter = max(enter, min(toLow, toHigh))
			leave = min(leave, max(toLow, toHigh))
		case axis.start <= axis.low || axis.start >= axis.high:
			return 0, 0 // The ray runs beside the box.
		}
	}
	return enter, leave
}

// reach returns how far a ray goes before it is in the box, up to a limit.
func (b Box) reach(from, heading vector, limit float64) float64 {
	if enter, leave := b.span(from, heading); enter < leave && leave > 0 {
		return min(max(enter, 0), limit)
	}
	return limit
}

// reachInside returns how far a ray goes before it leaves the box, up to a limit.
func (b Box) reachInside(from, heading vector, limit float64) float64 {
	const slack = 1e-6 // This keeps a ray along a wall or the floor inside.
	b.Min = b.Min.Minus(vector{X: slack, Y: slack, Z: slack})
	b.Max = b.Max.Plus(vector{X: slack, Y: slack})
	_, leave := b.span(from, heading)
	return max(min(limit, leave), 0)
}

// walkable returns the space between the walls in which a body's feet may be.
func (m *Map) walkable() Box {
	x := m.Width/2 - halfWidth
	y := m.Depth/2 - halfWidth
	return Box{Min: vector{X: -x, Y: -y}, Max: vector{X: x, Y: y, Z: maxExtent}}
}

// nearestFree returns a place for feet that is inside the walls, and on top of any box that they were in.
func (m *Map) nearestFree(feet vector) vector {
	inside := m.walkable()
	feet.X = min(max(feet.X, inside.Min.X), inside.Max.X)
	feet.Y = min(max(feet.Y, inside.Min.Y), inside.Max.Y)
	feet.Z = min(max(feet.Z, inside.Min.Z), inside.Max.Z)

	// The top of one box may be inside another.
	for lifted := true; lifted; {
		lifted = false
		for _, box := range m.Boxes {
			if box.padded().contains(feet) {
				feet.Z = box.Max.Z
				lifted = true
			}
		}
	}
	return feet
}

// rayReach returns how far a ray goes before it meets a wall, the floor or a box, up to a limit. The heading has
// the length 1.
func (m *Map) rayReach(from, heading vector, limit float64) float64 {
	room := Box{
		Min: vector{X: -m.Width / 2, Y: -m.Depth / 2},
		Max: vector{X: m.Width / 2, Y: m.Depth / 2, Z: maxBoxDistance},
	}
	limit = room.reachInside(from, heading, limit)
	for _, box := range m.Boxes {
		limit = box.reach(from, heading, limit)
	}
	return limit
}

// walkReach is rayReach for the feet of a body, which stops earlier because of its size.
func (m *Map) walkReach(feet, heading vector, limit float64) float64 {
	limit = m.walkable().reachInside(feet, heading, limit)
	for _, box := range m.Boxes {
		limit = box.padded().reach(feet, heading, limit)
	}
	return limit
}
