package stdlib

import (
	"cmp"
	"math"
	"slices"

	"github.com/readyroom/readyroom/host"
	rt "github.com/readyroom/readyroom/runtime"
)

func defineNearby(a api) {
	a.define(nearby, "Open77.players.nearby")
	a.define(func(t *rt.Thread, i *host.Instance, anchor rt.Value, radius *float64, options *nearbyOptions) (*neighbour, error) {
		all, err := nearby(t, i, anchor, radius, options)
		if len(all) == 0 {
			return nil, err
		}
		return &all[0], nil
	}, "Open77.players.closest")
	a.define(func(i *host.Instance, from, to rt.Value) (float64, error) {
		a, _, errA := anchorOf(i, from)
		b, _, errB := anchorOf(i, to)
		return a.Minus(b).Length(), cmp.Or(errA, errB)
	}, "Open77.players.distance")
	a.define(positions, "Open77.players.positions")
	a.define(func(t *rt.Thread, i *host.Instance, bucket int) []int {
		return playerIDs(t, i, func(p *host.Player) bool { return p.Bucket == bucket })
	}, "Open77.players.inBucket")
	a.define(func(i *host.Instance, id int) int { return orDefault(i.Host.Player(id), host.Player{}).Bucket }, "Open77.routingBuckets.getPlayer", "GetPlayerRoutingBucket")
	a.define(setBucket, "Open77.routingBuckets.setPlayer", "SetPlayerRoutingBucket")
}

func setBucket(i *host.Instance, id, bucket int) error {
	p, err := presentPlayer(i, id)
	if err == nil && bucket < 0 {
		err = host.ErrArgument
	}
	if err == nil {
		i.Effect(func() { _ = p.SetBucket(bucket) })
	}
	return err
}

func positions(t *rt.Thread, i *host.Instance) *rt.Table {
	all := rt.NewTable(0, 0)
	for p := range i.Host.Players() {
		t.RawSet(all, rt.Int(p.ID), t.ToValue(position(p)))
	}
	return all
}

// anchorOf takes a point, or the id of a player who has a body.
func anchorOf(i *host.Instance, anchor rt.Value) (at host.Vector, p *host.Player, err error) {
	id, isID := rt.ToInt(anchor)
	if !isID {
		if rt.FromValue(anchor, &at) != nil || !at.IsFinite() {
			err = host.ErrPosition
		}
		return at, nil, err
	}
	if p, err = presentPlayer(i, int(id)); err == nil && p.Life == nil {
		err = host.ErrNotIncarnated
	}
	if err != nil {
		return at, nil, err
	}
	return p.Life.Position, p, nil
}

type nearbyOptions struct {
	Bucket, Limit *int
	IncludeSelf   bool
}

type neighbour struct {
	PlayerID int `lua:"playerId"`
	Name     string
	Distance float64
	Position host.Vector
	Bucket   int
}

func nearby(t *rt.Thread, i *host.Instance, anchor rt.Value, radius *float64, given *nearbyOptions) (found []neighbour, err error) {
	at, self, err := anchorOf(i, anchor)
	if err != nil {
		return nil, err
	}
	options := orDefault(given, nearbyOptions{})
	if self != nil {
		options.Bucket = cmp.Or(options.Bucket, &self.Bucket)
	}
	for p := range i.Host.Players() {
		if t.Charge(4); p.Life == nil || p == self && !options.IncludeSelf || p.Bucket != orDefault(options.Bucket, p.Bucket) {
			continue
		}
		if distance := p.Life.Position.Minus(at).Length(); distance <= orDefault(radius, math.Inf(1)) {
			found = append(found, neighbour{p.ID, p.Name, distance, p.Life.Position, p.Bucket})
		}
	}
	slices.SortStableFunc(found, func(a, b neighbour) int { return cmp.Compare(a.Distance, b.Distance) })
	return found[:min(len(found), max(orDefault(options.Limit, len(found)), 0))], nil
}
