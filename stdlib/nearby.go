package stdlib

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// distanceCost is what measuring the distance to one player spends, in instructions.
const distanceCost = 4

const errPositionUnknown = rt.Reason("position_unknown")

func defineNearby(a API) {
	a.Define(nearby, "Open77.players.nearby", "GetPlayersNearby")
	a.Define(closest, "Open77.players.closest")
	a.Define(distanceBetween, "Open77.players.distance", "GetPlayerDistance")
	a.Define(positions, "Open77.players.positions", "GetPlayersPositions")

	defineBuckets(a)
}

func positions(t *rt.Thread, i *engine.Instance) *rt.Table {
	all := rt.NewTable(0, 0)
	for p := range i.Host.Players() {
		t.RawSet(all, rt.Int(p.ID), t.ToValue(playerPosition(p)))
	}
	return all
}

// pointOf reads a table with a finite x, y and z.
func pointOf(given rt.Value) (at engine.Vector, err error) {
	if rt.FromValue(given, &at) != nil || !at.IsFinite() {
		return at, fmt.Errorf("%w: it must be a table with the numbers x, y and z", engine.ErrPosition)
	}
	return at, nil
}

// anchorOf reads the centre of a search, which is a point or the id of a player who has a body. For a point,
// the player is nil.
func anchorOf(i *engine.Instance, anchor rt.Value) (at engine.Vector, p *engine.Player, err error) {
	if _, isTable := rt.AsTable(anchor); isTable {
		at, err = pointOf(anchor)
		return at, nil, err
	}
	id, isID := rt.ToInt(anchor)
	if !isID {
		return at, nil, fmt.Errorf("%w: give a player's id or a position", engine.ErrArgument)
	}
	p, err = presentPlayer(i, int(id))
	if err != nil {
		return at, nil, err
	}
	if !p.HasPosition() {
		return at, nil, errPositionUnknown
	}
	return p.Life.Position, p, nil
}

func distanceBetween(i *engine.Instance, from, to rt.Value) (float64, error) {
	start, _, startErr := anchorOf(i, from)
	end, _, endErr := anchorOf(i, to)
	return start.Minus(end).Length(), cmp.Or(startErr, endErr)
}

// nearbyOptions has fields of any value, since each wrong option has a reason of its own and raises no error.
type nearbyOptions struct {
	Bucket, Limit, MaxAgeMs rt.Value
	IncludeSelf             bool
}

type closestOptions struct {
	nearbyOptions
	Radius rt.Value
}

// upperBound reads a number that is not negative. For nil it returns infinity, which is no bound.
func upperBound(given rt.Value, invalid rt.Reason) (float64, error) {
	if rt.IsNil(given) {
		return math.Inf(1), nil
	}
	bound, isNumber := rt.ToFloat(given)
	if !isNumber || bound < 0 || math.IsNaN(bound) {
		return 0, fmt.Errorf("%w: it must be a number that is not negative", invalid)
	}
	return bound, nil
}

// readMaxAge reads the option maxAgeMs.
func readMaxAge(given rt.Value) (float64, error) { return upperBound(given, "invalid_max_age") }

// searchedBucket returns the bucket to search, or nil for all buckets. The default is the anchor's bucket.
func searchedBucket(given rt.Value, anchor *engine.Player) (*int, error) {
	if rt.IsNil(given) && anchor != nil {
		return &anchor.Bucket, nil
	}
	if rt.IsNil(given) || isFalse(given) {
		return nil, nil
	}
	bucket, isWhole := rt.ToInt(given)
	if !isWhole || !engine.IsBucket(int(bucket)) {
		return nil, engine.ErrBucket
	}
	return new(int(bucket)), nil
}

// neighbour is a player whom a search has found.
type neighbour struct {
	PlayerID       int `lua:"playerId"`
	Name           string
	Distance       float64
	Heading, Speed *float64
	Position       engine.Vector
	Bucket, AgeMs  int
	Fresh          bool
}

func newNeighbour(p *engine.Player, distance float64) neighbour {
	return neighbour{
		PlayerID: p.ID,
		Name:     p.Name,
		Distance: distance,
		Heading:  headingOf(p),
		Speed:    speedOf(p),
		Position: p.Life.Position,
		Bucket:   p.Bucket,
		AgeMs:    positionAgeMs(p),
		Fresh:    hasFreshPosition(p),
	}
}

func nearby(t *rt.Thread, anchor, radius, given rt.Value) ([]neighbour, error) {
	var options nearbyOptions
	if err := readOptions(t, given, &options); err != nil {
		return nil, err
	}
	return neighbours(t, anchor, radius, options)
}

func closest(t *rt.Thread, anchor, given rt.Value) (*neighbour, error) {
	var options closestOptions
	if err := readOptions(t, given, &options); err != nil {
		return nil, err
	}
	found, err := neighbours(t, anchor, options.Radius, options.nearbyOptions)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], nil
}

// neighbours lists the players within a radius of an anchor, the nearest first.
func neighbours(t *rt.Thread, anchor, givenRadius rt.Value, options nearbyOptions) ([]neighbour, error) {
	i := engine.InstanceOf(t)
	at, self, anchorErr := anchorOf(i, anchor)
	radius, radiusErr := upperBound(givenRadius, "invalid_radius")
	bucket, bucketErr := searchedBucket(options.Bucket, self)
	limit, limitErr := upperBound(options.Limit, "invalid_limit")
	maxAgeMs, ageErr := readMaxAge(options.MaxAgeMs)
	if err := cmp.Or(anchorErr, radiusErr, bucketErr, limitErr, ageErr); err != nil {
		return nil, err
	}

	var found []neighbour
	for p := range i.Host.Players() {
		t.Charge(distanceCost)
		excluded := p == self && !options.IncludeSelf
		inOtherBucket := bucket != nil && p.Bucket != *bucket
		isKnown := p.HasPosition() && float64(positionAgeMs(p)) <= maxAgeMs
		if !isKnown || excluded || inOtherBucket {
			continue
		}
		if distance := p.Life.Position.Minus(at).Length(); distance <= radius {
			found = append(found, newNeighbour(p, distance))
		}
	}

	slices.SortStableFunc(found, func(a, b neighbour) int { return cmp.Compare(a.Distance, b.Distance) })
	return limitNeighbours(found, limit), nil
}

// limitNeighbours returns at most limit neighbours. The limit may be infinite.
func limitNeighbours(found []neighbour, limit float64) []neighbour {
	count := min(float64(len(found)), limit)
	return found[:int(count)]
}
