package arena

import (
	_ "embed" // for the built-in map
	"fmt"
	"math"
	"sync"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/jsonc"
)

const (
	maxBoxes, maxSpawns = 1024, 256
	maxExtent           = 100_000
)

// Map is a walled floor at z = 0, centred on the origin.
type Map struct {
	Version int     `json:"version" range:"1,1"`
	Name    string  `json:"name"`
	Width   float64 `json:"width" range:"64,100000"` // along x
	Depth   float64 `json:"depth" range:"64,100000"` // along y
	Boxes   []Box   `json:"boxes"`
	Spawns  []Spawn `json:"spawns"`
}

// Box is an obstacle, by two corners.
type Box struct {
	Min engine.Vector `json:"min"`
	Max engine.Vector `json:"max"`
}

// Spawn is where a player's feet go, and which way they face.
type Spawn struct {
	Position engine.Vector `json:"position"`
	Yaw      float64       `json:"yaw"`
}

//go:embed courtyard.json
var courtyard []byte

// DefaultMap gives the built-in map. Do not change it.
var DefaultMap = sync.OnceValue(func() *Map {
	m := &Map{}
	if err := jsonc.Decode("courtyard.json", courtyard, m); err != nil {
		panic(err)
	}
	return m
})

// LoadMap reads and checks a map file.
func LoadMap(path string) (*Map, error) {
	m := &Map{Version: 1, Name: "arena"}
	if err := jsonc.Load(path, m); err != nil {
		return nil, err
	}
	if problem := m.problem(); problem != "" {
		return nil, fmt.Errorf("%s: %s", path, problem)
	}
	return m, nil
}

func (m *Map) problem() string {
	switch {
	case m.Width == 0 || m.Depth == 0:
		return "width and depth: give the size of the floor"
	case len(m.Boxes) > maxBoxes:
		return fmt.Sprintf("boxes: the limit is %d", maxBoxes)
	case len(m.Spawns) == 0 || len(m.Spawns) > maxSpawns:
		return fmt.Sprintf("spawns: give 1 to %d", maxSpawns)
	}
	for n, box := range m.Boxes {
		if size := box.Max.Minus(box.Min); min(size.X, size.Y, size.Z) <= 0 || max(box.Min.Length(), box.Max.Length()) > 2*maxExtent {
			return fmt.Sprintf("boxes[%d]: min must be below max in x, y and z, and both within %d of the origin", n, 2*maxExtent)
		}
	}
	for n, spawn := range m.Spawns {
		if m.nearestFree(spawn.Position) != spawn.Position {
			return fmt.Sprintf("spawns[%d]: a player there would be in a box, in a wall or under the floor", n)
		}
	}
	return ""
}

// bounds gives where feet may be, between the walls.
func (m *Map) bounds() Box {
	x, y := m.Width/2-halfWidth, m.Depth/2-halfWidth
	return Box{engine.Vector{X: -x, Y: -y}, engine.Vector{X: x, Y: y, Z: maxExtent}}
}

// padded gives where feet would put a body in the box.
func (b Box) padded() Box {
	return Box{b.Min.Minus(engine.Vector{X: halfWidth, Y: halfWidth, Z: height}), b.Max.Plus(engine.Vector{X: halfWidth, Y: halfWidth})}
}

func (b Box) contains(p engine.Vector) bool {
	return p.X > b.Min.X && p.X < b.Max.X && p.Y > b.Min.Y && p.Y < b.Max.Y && p.Z > b.Min.Z && p.Z < b.Max.Z
}

// nearestFree moves feet inside the walls, and on top of any box that they are in.
func (m *Map) nearestFree(p engine.Vector) engine.Vector {
	inside := m.bounds()
	p = engine.Vector{X: min(max(p.X, inside.Min.X), inside.Max.X), Y: min(max(p.Y, inside.Min.Y), inside.Max.Y), Z: min(max(p.Z, 0), inside.Max.Z)}
	for lifted := true; lifted; {
		lifted = false
		for _, box := range m.Boxes {
			if box.padded().contains(p) {
				p.Z, lifted = box.Max.Z, true
			}
		}
	}
	return p
}

// span gives the distances at which a ray enters and leaves the box. If it misses, the first is not below the second.
func (b Box) span(from, direction engine.Vector) (enter, leave float64) {
	enter, leave = math.Inf(-1), math.Inf(1)
	for _, axis := range [...][4]float64{{from.X, direction.X, b.Min.X, b.Max.X}, {from.Y, direction.Y, b.Min.Y, b.Max.Y}, {from.Z, direction.Z, b.Min.Z, b.Max.Z}} {
		if start, speed, low, high := axis[0], axis[1], axis[2], axis[3]; speed != 0 {
			near, far := (low-start)/speed, (high-start)/speed
			enter, leave = max(enter, min(near, far)), min(leave, max(near, far))
		} else if start <= low || start >= high {
			return 0, 0
		}
	}
	return enter, leave
}

// reach gives how far a ray goes, up to a limit, before it is in the box.
func (b Box) reach(from, direction engine.Vector, limit float64) float64 {
	if enter, leave := b.span(from, direction); enter < leave && leave > 0 {
		return min(max(enter, 0), limit)
	}
	return limit
}

// Reach gives how far a ray, or with asBody a player's feet, can go in a direction of length 1.
func (m *Map) Reach(from, direction engine.Vector, limit float64, asBody bool) float64 {
	room := Box{engine.Vector{X: -m.Width / 2, Y: -m.Depth / 2}, engine.Vector{X: m.Width / 2, Y: m.Depth / 2, Z: 2 * maxExtent}}
	if asBody {
		room = m.bounds()
	}
	const slack = 1e-6 // so that a ray along a wall or the floor is inside
	room.Min, room.Max = room.Min.Minus(engine.Vector{X: slack, Y: slack, Z: slack}), room.Max.Plus(engine.Vector{X: slack, Y: slack})
	_, wall := room.span(from, direction)
	limit = max(min(limit, wall), 0)
	for _, box := range m.Boxes {
		if asBody {
			box = box.padded()
		}
		limit = box.reach(from, direction, limit)
	}
	return limit
}
