package stdlib

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/stdlib/internal/zones"
)

const (
	// zoneBytesPerInstruction is how much of a zone that is being read one instruction pays for.
	zoneBytesPerInstruction = 16

	errZonePoint      = rt.Reason("invalid_point")
	errZoneGrace      = rt.Reason("invalid_grace")
	errZoneOrigin     = rt.Reason("invalid_origin")
	errOriginRequired = rt.Reason("origin_required")
)

func defineZones(a API) {
	a.Define(readZone, "Open77.zones.normalize")
	a.Define(zoneBounds, "Open77.zones.bounds")
	a.Define(zoneContains, "Open77.zones.contains")
	a.Define(zoneContainsPlayer, "Open77.zones.containsPlayer")
	a.Define(playersInZone, "Open77.zones.playersIn")
}

// readZone reads a zone afresh for each call, so a script may change its table at any time.
func readZone(t *rt.Thread, definition rt.Value) (*zones.Zone, error) {
	return zones.Read(definition, func(bytes int) {
		t.Charge(bytes / zoneBytesPerInstruction)
		t.Allocate(bytes)
	})
}

func zoneBounds(t *rt.Thread, definition rt.Value) (*zones.Bounds, error) {
	zone, err := readZone(t, definition)
	if err != nil {
		return nil, err
	}
	return &zone.Bounds, nil
}

// zoneOptions has fields of any value, since each wrong option has a reason of its own and raises no error.
type zoneOptions struct{ Grace, Origin, Rotation rt.Value }

type zonePlayerOptions struct {
	zoneOptions
	Bucket, MaxAgeMs, Limit rt.Value
}

// placedZone is a zone as a call's options have moved and widened it.
type placedZone struct {
	zone  *zones.Zone
	site  zones.Site
	grace float64
}

func placeZone(t *rt.Thread, definition rt.Value, options zoneOptions) (placed placedZone, err error) {
	placed.zone, err = readZone(t, definition)
	if err != nil {
		return placed, err
	}

	grace, ok := zones.OptionalNumber(options.Grace)
	placed.grace = orDefault(grace, 0)
	if !ok || placed.grace < 0 || placed.grace > zones.MaxReach {
		return placed, fmt.Errorf("%w: it must be from 0 to %d", errZoneGrace, zones.MaxReach)
	}
	placed.site.Rotation, ok = zones.OptionalNumber(options.Rotation)
	if !ok {
		return placed, zones.ErrRotation
	}

	if !rt.IsNil(options.Origin) {
		origin, ok := zones.ReadVector(options.Origin)
		if !ok {
			return placed, errZoneOrigin
		}
		placed.site.Origin = &origin
	} else if placed.zone.Attach != nil {
		return placed, fmt.Errorf("%w: the zone is attached to something, so say where that is", errOriginRequired)
	}
	return placed, nil
}

func (p placedZone) contains(t *rt.Thread, point engine.Vector) bool {
	return p.zone.Contains(point, p.site, p.grace, t.Charge)
}

// zoneContains returns an rt.Value and not a bool, so that a refusal is nil and only "outside" is false.
func zoneContains(t *rt.Thread, definition, point, given rt.Value) (rt.Value, error) {
	var options zoneOptions
	if err := readOptions(t, given, &options); err != nil {
		return rt.Nil, err
	}
	placed, err := placeZone(t, definition, options)
	if err != nil {
		return rt.Nil, err
	}
	at, ok := zones.ReadVector(point)
	if !ok {
		return rt.Nil, errZonePoint
	}
	return rt.Bool(placed.contains(t, at)), nil
}

// zoneContainsPlayer is zoneContains for a player's position, optionally in one routing bucket only.
func zoneContainsPlayer(t *rt.Thread, i *engine.Instance, id, definition, given rt.Value) (rt.Value, error) {
	var options zonePlayerOptions
	if err := readOptions(t, given, &options); err != nil {
		return rt.Nil, err
	}
	placed, zoneErr := placeZone(t, definition, options.zoneOptions)
	bucket, bucketErr := searchedBucket(options.Bucket, nil)
	at, p, playerErr := anchorOf(i, rt.Int(idOf(id)))
	maxAgeMs, ageErr := readMaxAge(options.MaxAgeMs)
	if err := cmp.Or(zoneErr, bucketErr, ageErr, playerErr); err != nil {
		return rt.Nil, err
	}
	if float64(positionAgeMs(p)) > maxAgeMs {
		return rt.Nil, errPositionUnknown
	}
	inBucket := bucket == nil || *bucket == p.Bucket
	return rt.Bool(inBucket && placed.contains(t, at)), nil
}

func playersInZone(t *rt.Thread, definition, given rt.Value) ([]neighbour, error) {
	var options zonePlayerOptions
	if err := readOptions(t, given, &options); err != nil {
		return nil, err
	}
	placed, zoneErr := placeZone(t, definition, options.zoneOptions)
	limit, limitErr := upperBound(options.Limit, "invalid_limit")
	if err := cmp.Or(zoneErr, limitErr); err != nil {
		return nil, err
	}

	anchor := rt.ToValue(placed.zone.Anchor(placed.site))
	search := nearbyOptions{Bucket: options.Bucket, MaxAgeMs: options.MaxAgeMs}
	found, err := neighbours(t, anchor, rt.Float(placed.zone.Reach()+placed.grace), search)
	found = slices.DeleteFunc(found, func(n neighbour) bool { return !placed.contains(t, n.Position) })
	// The limit comes last, since the nearest to the anchor need not be inside.
	return limitNeighbours(found, limit), err
}
