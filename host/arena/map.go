package arena

import (
	_ "embed" // The built-in map is embedded.
	"errors"
	"fmt"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/internal/jsonc"
)

// These are the limits of a map.
const (
	maxBoxes       = 1024
	maxSpawns      = 256
	maxExtent      = 100_000       // of the floor's width and depth, and of a body's height above it
	maxBoxDistance = 2 * maxExtent // of a box's corners from the origin
)

// Map is a walled floor at z = 0, centred on the origin, with boxes on it. A map file is its JSON form.
type Map struct {
	// Version is that of the file format, which is 1.
	Version int    `json:"version" range:"1,1"`
	Name    string `json:"name"`
	// Width is the size of the floor along x.
	Width float64 `json:"width" range:"64,100000"`
	// Depth is the size of the floor along y.
	Depth float64 `json:"depth" range:"64,100000"`
	// Boxes stop bodies and rays. A body can stand on one.
	Boxes []Box `json:"boxes"`
	// Spawns are for a gamemode to choose from. The arena does not use them itself.
	Spawns []Spawn `json:"spawns"`
}

// Box is an obstacle between two corners. Min is below Max in x, y and z.
type Box struct {
	Min host.Vector `json:"min"`
	Max host.Vector `json:"max"`
}

// Spawn is a place for a player to start.
type Spawn struct {
	// Position is where the player's feet go.
	Position host.Vector `json:"position"`
	// Yaw is the way that the player faces, in degrees: 0 is +x, and 90 is +y.
	Yaw float64 `json:"yaw"`
}

//go:embed courtyard.json
var courtyard []byte

// DefaultMap returns a new copy of the built-in map, a courtyard.
func DefaultMap() *Map {
	m := &Map{}
	if err := jsonc.Decode("courtyard.json", courtyard, m); err != nil {
		panic(err) // The file is in the binary, and the tests load it.
	}
	return m
}

// LoadMap reads a map file and checks it. The file is JSON, and may have comments and trailing commas. An error
// names the file and what is wrong in it.
func LoadMap(path string) (*Map, error) {
	m := &Map{Version: 1, Name: "arena"}
	if err := jsonc.Load(path, m); err != nil {
		return nil, err
	}
	if err := m.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func (m *Map) check() error {
	switch {
	case m.Width == 0 || m.Depth == 0:
		return errors.New("width and depth: give the size of the floor")
	case len(m.Boxes) > maxBoxes:
		return fmt.Errorf("boxes: the limit is %d", maxBoxes)
	case len(m.Spawns) == 0 || len(m.Spawns) > maxSpawns:
		return fmt.Errorf("spawns: give 1 to %d", maxSpawns)
	}

	for n, box := range m.Boxes {
		size := box.Max.Minus(box.Min)
		isEmpty := min(size.X, size.Y, size.Z) <= 0
		isTooFar := max(box.Min.Length(), box.Max.Length()) > maxBoxDistance
		if isEmpty || isTooFar {
			return fmt.Errorf("boxes[%d]: min must be below max in x, y and z, and both within %d of the origin",
				n, maxBoxDistance)
		}
	}
	for n, spawn := range m.Spawns {
		if m.nearestFree(spawn.Position) != spawn.Position {
			return fmt.Errorf("spawns[%d]: a player there would be in a box, in a wall or under the floor", n)
		}
	}
	return nil
}
