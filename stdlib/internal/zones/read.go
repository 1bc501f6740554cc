package zones

import (
	"fmt"
	"math"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	// MaxReach limits a radius, a height and a grace, in metres.
	MaxReach = 2000

	defaultMaxHeight = 6
	maxPoints        = 512
	maxParts         = 64
	maxNesting       = 4
	minArea          = 1e-6

	// zoneBytes and pointBytes are about what reading takes of a script's memory and budget.
	zoneBytes  = 400
	pointBytes = 64
)

// Why a definition is refused.
const (
	// ErrRotation refuses an angle that is not a finite number.
	ErrRotation = rt.Reason("invalid_rotation")

	errDefinition    = rt.Reason("invalid_definition")
	errShape         = rt.Reason("unknown_shape")
	errPosition      = rt.Reason("invalid_position")
	errRadius        = rt.Reason("invalid_radius")
	errMaxHeight     = rt.Reason("invalid_max_height")
	errSphereHeight  = rt.Reason("max_height_unsupported")
	errSize          = rt.Reason("invalid_size")
	errPoints        = rt.Reason("invalid_points")
	errTooManyPoints = rt.Reason("too_many_points")
	errDegenerate    = rt.Reason("degenerate_polygon")
	errHeightRange   = rt.Reason("invalid_height_range")
	errParts         = rt.Reason("invalid_zones")
	errTooManyParts  = rt.Reason("too_many_zones")
	errNesting       = rt.Reason("zone_nesting_too_deep")
	errAttach        = rt.Reason("invalid_attach")
)

// Attachment says what a zone follows. Finding that is left to the script, which passes a Site.
type Attachment struct {
	Entity, Player rt.Value
	Offset         *engine.Vector
	FollowHeading  bool
}

// Read checks a script's definition, and calls spend with the bytes of each piece that it builds.
// It ignores other fields, since one table often describes a zone to a client as well.
func Read(definition rt.Value, spend func(bytes int)) (*Zone, error) {
	return reader{spend: spend}.zone(definition)
}

// reader reads one definition, with the definitions nested in it.
type reader struct {
	spend func(bytes int)
	// nesting counts the combos around the zone that is being read.
	nesting int
}

func (r reader) zone(definition rt.Value) (*Zone, error) {
	table, isTable := rt.AsTable(definition)
	if !isTable {
		return nil, fmt.Errorf("%w: a table expected, got %s", errDefinition, rt.TypeName(definition))
	}
	r.spend(zoneBytes)
	z := &Zone{}
	if err := r.shape(z, table); err != nil {
		return nil, err
	}
	if err := z.readAttachment(table.Field("attach")); err != nil {
		return nil, err
	}
	rotation, ok := OptionalNumber(table.Field("rotation"))
	if !ok {
		return nil, ErrRotation
	}
	if rotation != nil {
		z.Rotation = *rotation
	}
	return z, nil
}

func (r reader) shape(z *Zone, table *rt.Table) error {
	name, _ := rt.FirstOf(table.Field("shape"), rt.Key(cylinder)).Text()
	switch name {
	case cylinder, "circle":
		return z.readCylinder(table)
	case sphere:
		return z.readSphere(table)
	case box:
		return z.readBox(table)
	case poly, "polygon":
		return r.polygon(z, table)
	case combo, "combination", "multi":
		return r.combo(z, table)
	}
	return fmt.Errorf("%w: it must be cylinder, sphere, box, poly or combo", errShape)
}

// OptionalNumber reads nil or a finite number.
func OptionalNumber(v rt.Value) (number *float64, ok bool) {
	if rt.IsNil(v) {
		return nil, true
	}
	f, ok := rt.ToFloat(v)
	return &f, ok && engine.IsFinite(f)
}

// ReadVector reads a table with a finite x, y and z.
func ReadVector(v rt.Value) (at engine.Vector, ok bool) {
	planar, ok := readPoint(v)
	if !ok {
		return at, false
	}
	table, _ := rt.AsTable(v)
	z, ok := rt.ToFloat(table.Field("z"))
	at = engine.Vector{X: planar.X, Y: planar.Y, Z: z}
	return at, ok && at.IsFinite()
}

func readPoint(v rt.Value) (p Point, ok bool) {
	table, isTable := rt.AsTable(v)
	if !isTable {
		return p, false
	}
	x, hasX := rt.ToFloat(table.Field("x"))
	y, hasY := rt.ToFloat(table.Field("y"))
	return Point{x, y}, hasX && hasY && engine.IsFinite(x+y)
}

func readLength(v rt.Value, refusal rt.Reason) (float64, error) {
	length, _ := rt.ToFloat(v)
	if length > 0 && length <= MaxReach {
		return length, nil
	}
	return 0, fmt.Errorf("%w: it must be above 0 and at most %d", refusal, MaxReach)
}

func (z *Zone) readPosition(table *rt.Table) error {
	position, ok := ReadVector(table.Field("position"))
	if !ok {
		return fmt.Errorf("%w: a zone's position needs a finite x, y and z", errPosition)
	}
	z.Position = position
	return nil
}

// readAnchor is readPosition for a shape that needs none, and takes the centre of its bounds instead.
func (z *Zone) readAnchor(table *rt.Table) error {
	if !rt.IsNil(table.Field("position")) {
		return z.readPosition(table)
	}
	z.Position = engine.Vector{X: z.Bounds.X, Y: z.Bounds.Y, Z: z.Bounds.Z}
	return nil
}

func (z *Zone) readCircle(table *rt.Table) (err error) {
	if err := z.readPosition(table); err != nil {
		return err
	}
	z.Radius, err = readLength(table.Field("radius"), errRadius)
	return err
}

func (z *Zone) readCylinder(table *rt.Table) (err error) {
	z.Shape = cylinder
	if err := z.readCircle(table); err != nil {
		return err
	}
	z.MaxHeight = defaultMaxHeight
	if given := table.Field("maxHeight"); !rt.IsNil(given) {
		z.MaxHeight, err = readLength(given, errMaxHeight)
	}
	z.Bounds = boundsAround(z.Position, z.Radius, z.MaxHeight)
	return err
}

func (z *Zone) readSphere(table *rt.Table) error {
	z.Shape = sphere
	if err := z.readCircle(table); err != nil {
		return err
	}
	if !rt.IsNil(table.Field("maxHeight")) {
		return fmt.Errorf("%w: a sphere is as high as it is wide", errSphereHeight)
	}
	z.Bounds = boundsAround(z.Position, z.Radius, z.Radius)
	return nil
}

func (z *Zone) readBox(table *rt.Table) error {
	z.Shape = box
	if err := z.readPosition(table); err != nil {
		return err
	}
	size, ok := ReadVector(table.Field("size"))
	if !ok || min(size.X, size.Y, size.Z) <= 0 || max(size.X, size.Y, size.Z) > 2*MaxReach {
		return fmt.Errorf("%w: x, y and z must each be above 0 and at most %d", errSize, 2*MaxReach)
	}
	z.Size = &size
	z.Bounds = boundsAround(z.Position, math.Hypot(size.X, size.Y)/2, size.Z/2)
	return nil
}

func (r reader) polygon(z *Zone, table *rt.Table) (err error) {
	z.Shape = poly
	z.Points, err = r.ring(table.Field("points"))
	if err != nil {
		return err
	}
	minZ, minOK := OptionalNumber(table.Field("minZ"))
	maxZ, maxOK := OptionalNumber(table.Field("maxZ"))
	upsideDown := minZ != nil && maxZ != nil && *minZ > *maxZ
	if !minOK || !maxOK || upsideDown {
		return errHeightRange
	}
	z.MinZ, z.MaxZ = minZ, maxZ

	corners := make([]Bounds, len(z.Points))
	for n, p := range z.Points {
		corners[n] = Bounds{X: p.X, Y: p.Y, MinZ: minZ, MaxZ: maxZ}
	}
	z.Bounds = enclose(corners)
	return z.readAnchor(table)
}

// ring reads the corners of a polygon.
func (r reader) ring(given rt.Value) ([]Point, error) {
	list, isTable := rt.AsTable(given)
	switch {
	case !isTable || list.Len() < 3:
		return nil, fmt.Errorf("%w: give a list of at least 3", errPoints)
	case list.Len() > maxPoints:
		return nil, fmt.Errorf("%w: the limit is %d", errTooManyPoints, maxPoints)
	}
	r.spend(pointBytes * list.Len())
	ring := make([]Point, list.Len())
	for n, item := range list.Items() {
		p, ok := readPoint(item)
		if !ok {
			return nil, fmt.Errorf("%w: point %d needs a finite x and y", errPoints, n+1)
		}
		ring[n] = p
	}
	if area := ringArea(ring); area < minArea || !engine.IsFinite(area) {
		return nil, fmt.Errorf("%w: its points enclose no area", errDegenerate)
	}
	return ring, nil
}

func (r reader) combo(z *Zone, table *rt.Table) error {
	z.Shape = combo
	list, isTable := rt.AsTable(table.Field("zones"))
	switch {
	case r.nesting == maxNesting:
		return fmt.Errorf("%w: the limit is %d", errNesting, maxNesting)
	case !isTable || list.Len() == 0:
		return fmt.Errorf("%w: give a list of at least one", errParts)
	case list.Len() > maxParts:
		return fmt.Errorf("%w: the limit is %d", errTooManyParts, maxParts)
	}

	inner := reader{spend: r.spend, nesting: r.nesting + 1}
	var bounds []Bounds
	for _, definition := range list.Items() {
		part, err := inner.zone(definition)
		if err != nil {
			return err
		}
		if part.Attach != nil {
			// One origin could not place it apart from the others.
			return fmt.Errorf("%w: attach the combo, and not a zone in it", errAttach)
		}
		z.Zones = append(z.Zones, part)
		bounds = append(bounds, part.Bounds)
	}
	z.Bounds = enclose(bounds)
	return z.readAnchor(table)
}

func (z *Zone) readAttachment(given rt.Value) error {
	if rt.IsNil(given) {
		return nil
	}
	table, isTable := rt.AsTable(given)
	if !isTable {
		return errAttach
	}

	attach := &Attachment{
		Entity:        table.Field("entity"),
		Player:        table.Field("player"),
		FollowHeading: rt.Truthy(table.Field("followHeading")),
	}
	_, hasEntity := rt.AsString(attach.Entity)
	_, hasPlayer := rt.AsString(attach.Player)
	if !hasEntity && !hasPlayer {
		return fmt.Errorf("%w: it needs an entity or a player", errAttach)
	}
	if !rt.IsNil(table.Field("offset")) {
		offset, ok := ReadVector(table.Field("offset"))
		if !ok {
			return fmt.Errorf("%w: its offset needs a finite x, y and z", errAttach)
		}
		attach.Offset = &offset
	}
	z.Attach = attach
	return nil
}
