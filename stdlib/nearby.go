package stdlib

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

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
		t.RawSet(all, rt.Int(p.ID), t.ToValue(position(p)))
	}
	return all
}

// pointOf takes a table with a finite x, y and z.
func pointOf(given rt.Value) (at engine.Vector, err error) {
	if rt.FromValue(given, &at) != nil || !at.IsFinite() {
		return at, fmt.Errorf("%w: it must be a table with the numbers x, y and z", engine.ErrPosition)
	}
	return at, nil
}

// anchorOf takes a point, or the id of a player who has a body.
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
	if p.Life == nil {
		return at, nil, rt.Reason("position_unknown")
	}
	return p.Life.Position, p, nil
}

func distanceBetween(i *engine.Instance, from, to rt.Value) (float64, error) {
	start, _, startErr := anchorOf(i, from)
	end, _, endErr := anchorOf(i, to)
	return start.Minus(end).Length(), cmp.Or(startErr, endErr)
}

// nearbyOptions takes any values, since each wrong one has a reason of its own.
type nearbyOptions struct {
	Bucket, Limit, MaxAgeMs rt.Value
	IncludeSelf             bool
}

type closestOptions struct {
	nearbyOptions
	Radius rt.Value
}

func readSearchOptions(t *rt.Thread, given rt.Value, options any) error {
	if rt.IsNil(given) {
		return nil
	}
	if err := t.FromValue(given, options); err != nil {
		return fmt.Errorf("%w: %w", errPlayerOptions, err)
	}
	return nil
}

// upperBound takes a number that is not negative, or nothing for no bound.
func upperBound(given rt.Value, invalid rt.Reason) (float64, error) {
	if rt.IsNil(given) {
		return math.Inf(1), nil
	}
	bound, isNumber := rt.ToFloat(given)
	if !isNumber || !(bound >= 0) {
		return 0, fmt.Errorf("%w: it must be a number that is not negative", invalid)
	}
	return bound, nil
}

// searchedBucket gives the bucket to search, or nil for all of them.
func searchedBucket(given rt.Value, anchor *engine.Player) (*int, error) {
	if rt.IsNil(given) && anchor != nil {
		return &anchor.Bucket, nil
	}
	if rt.IsNil(given) || rt.RawEqual(given, rt.Bool(false)) {
		return nil, nil
	}
	bucket, isWhole := rt.ToInt(given)
	if !isWhole || !engine.IsBucket(int(bucket)) {
		return nil, engine.ErrBucket
	}
	return new(int(bucket)), nil
}

type neighbour struct {
	PlayerID                 int `lua:"playerId"`
	Name                     string
	Distance, Heading, Speed float64
	Position                 engine.Vector
	Bucket, AgeMs            int
	Fresh                    bool
}

func nearby(t *rt.Thread, anchor, radius, given rt.Value) ([]neighbour, error) {
	var options nearbyOptions
	if err := readSearchOptions(t, given, &options); err != nil {
		return nil, err
	}
	return neighbours(t, anchor, radius, options)
}

func closest(t *rt.Thread, anchor, given rt.Value) (*neighbour, error) {
	var options closestOptions
	if err := readSearchOptions(t, given, &options); err != nil {
		return nil, err
	}
	found, err := neighbours(t, anchor, options.Radius, options.nearbyOptions)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], nil
}

func neighbours(t *rt.Thread, anchor, givenRadius rt.Value, options nearbyOptions) ([]neighbour, error) {
	i := engine.InstanceOf(t)
	at, self, anchorErr := anchorOf(i, anchor)
	radius, radiusErr := upperBound(givenRadius, "invalid_radius")
	bucket, bucketErr := searchedBucket(options.Bucket, self)
	limit, limitErr := upperBound(options.Limit, "invalid_limit")
	_, ageErr := upperBound(options.MaxAgeMs, "invalid_max_age") // Every position is current, so all pass it.
	if err := cmp.Or(anchorErr, radiusErr, bucketErr, limitErr, ageErr); err != nil {
		return nil, err
	}
	var found []neighbour
	for p := range i.Host.Players() {
		t.Charge(4)
		life := p.Life
		if life == nil || p == self && !options.IncludeSelf || bucket != nil && p.Bucket != *bucket {
			continue
		}
		if distance := life.Position.Minus(at).Length(); distance <= radius {
			found = append(found, neighbour{
				PlayerID: p.ID, Name: p.Name, Distance: distance, Heading: life.Heading, Speed: life.Velocity.Length(),
				Position: life.Position, Bucket: p.Bucket, Fresh: true,
			})
		}
	}
	slices.SortStableFunc(found, func(a, b neighbour) int { return cmp.Compare(a.Distance, b.Distance) })
	return found[:int(min(float64(len(found)), limit))], nil
}
