package stdlib

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	freezesPlayers = "players.life.freeze"

	defaultClearDistance = 3
	defaultClearMs       = 1000
	maxHoloCallMs        = 600_000
)

// flagClaim is a flag that any number of resources may claim for a body.
type flagClaim struct {
	flag      engine.Flags
	claimedBy bool // the argument that makes the claim, while the other one drops it
	endsOn    []string
}

func defineBodyFlags(a API) {
	freeze := flagClaim{flag: engine.FlagFrozen, claimedBy: true, endsOn: endsWithAnyChange}
	hide := flagClaim{flag: engine.FlagHidden, endsOn: endsWithAnyChange}
	fallShield := flagClaim{flag: engine.FlagNoFallDamage, endsOn: []string{engine.EndDied}}
	a.Needing(freezesPlayers).Define(freeze.set, "Open77.players.setFrozen", "SetPlayerFrozen")
	a.Needing("players.life.visibility").Define(hide.set, "Open77.players.setVisible", "SetPlayerVisible")
	a.Needing("players.life.falldamage").Define(fallShield.set, "Open77.players.setFallDamage")
	a.Needing("players.life.ghost").Define(setGhosted, "Open77.players.setGhosted", "SetPlayerGhosted")
	a.Needing("players.driveby").Define(setDriveBy, "Open77.players.setDriveByEnabled")
	a.Needing("players.holocall.control").Define(setHoloCallEyes, "Open77.players.setHoloCallEyes")

	g := a.Needing(readsLife)
	g.Define(aboutLife(func(p *engine.Player) any { return p.Life.Frozen }), "Open77.players.isFrozen", "IsPlayerFrozen")
	g.Define(aboutLife(func(p *engine.Player) any { return p.Life.Ghosted }),
		"Open77.players.isGhosted", "IsPlayerGhosted")
	g.Define(func(i *engine.Instance, id int) bool { return !hasFlag(i.Host.Player(id), engine.FlagHidden) },
		"Open77.players.isVisible", "IsPlayerVisible")
	g.Define(isDriveByEnabled, "Open77.players.isDriveByEnabled")
	a.Define(isFallDamageEnabled, "Open77.players.isFallDamageEnabled")
	a.Needing("players.holocall.read").Define(getHoloCallEyes,
		"Open77.players.getHoloCallEyes", "GetPlayerHoloCallEyes")
}

func hasFlag(p *engine.Player, flag engine.Flags) bool {
	return p != nil && p.Life != nil && p.Life.Has(flag)
}

func (c flagClaim) set(t *rt.Thread, i *engine.Instance, id int, given rt.Value) error {
	on, err := strictBool(given)
	if err != nil {
		return err
	}
	return withBody(t, id, func(p *engine.Player) error {
		held := ownLease(i, p, c.flag)
		if on == c.claimedBy && held == nil {
			i.Grant(p, &engine.Lease{Flags: c.flag, EndsOn: c.endsOn, Detail: c.flag})
		} else if on != c.claimedBy && held != nil {
			held.End(endReleased)
		}
		return nil
	})
}

// isFallDamageEnabled gives true without the permission, where a refusal would read as "no fall damage".
func isFallDamageEnabled(t *rt.Thread, i *engine.Instance, id int) bool {
	return i.Require(t.Site(), readsLife) != nil || !hasFlag(i.Host.Player(id), engine.FlagNoFallDamage)
}

func setDriveBy(t *rt.Thread, i *engine.Instance, id int, enabled rt.Value) error {
	if i.Host.Present(id) == nil {
		return errPlayerGone
	}
	return flagClaim{flag: engine.FlagNoDriveBy}.set(t, i, id, enabled)
}

func isDriveByEnabled(i *engine.Instance, id int) (*bool, error) {
	p := i.Host.Present(id)
	if p == nil {
		return nil, errPlayerGone
	}
	return new(!hasFlag(p, engine.FlagNoDriveBy)), nil
}

type ghostOptions struct {
	AutoClear              *bool
	ClearDistance, ClearMs *float64
}

func setGhosted(t *rt.Thread, id int, ghosted rt.Value, given *ghostOptions) error {
	options := orDefault(given, ghostOptions{})
	on, err := strictBool(ghosted)
	err = cmp.Or(err,
		checkRange("clearDistance", options.ClearDistance, 0, 100_000),
		checkRange("clearMs", options.ClearMs, 0, 600_000))
	if err != nil {
		return err
	}
	var clearance *engine.Clearance
	if orDefault(options.AutoClear, true) {
		clearance = &engine.Clearance{
			Distance: orDefault(options.ClearDistance, defaultClearDistance),
			Time:     milliseconds(orDefault(options.ClearMs, defaultClearMs)),
		}
	}
	return withBody(t, id, func(p *engine.Player) error {
		p.SetGhosted(on, clearance)
		return nil
	})
}

// holoCallEyes is the Detail of a lease that makes a player's eyes glow.
type holoCallEyes struct{}

func hasHoloCallEyes(p *engine.Player) bool {
	return slices.ContainsFunc(p.Leases(), func(lease *engine.Lease) bool { return lease.Detail == holoCallEyes{} })
}

func getHoloCallEyes(i *engine.Instance, id int) (*bool, error) {
	p, err := availablePlayer(i, id)
	if err != nil {
		return nil, err
	}
	return new(hasHoloCallEyes(p)), nil
}

func setHoloCallEyes(t *rt.Thread, i *engine.Instance, id int, enabled rt.Value, given *struct{ DurationMs int }) error {
	durationMs := 0
	if given != nil {
		durationMs = given.DurationMs
	}
	if durationMs < 0 || durationMs > maxHoloCallMs {
		return fmt.Errorf("%w: durationMs must be from 0 to %d", errPlayerOptions, maxHoloCallMs)
	}
	on, boolErr := strictBool(enabled)
	p, playerErr := availablePlayer(i, id)
	if err := cmp.Or(boolErr, playerErr); err != nil {
		return err
	}
	if err := passGate(t, p); err != nil {
		return err
	}
	lease := ownLease(i, p, holoCallEyes{})
	if !on {
		if lease != nil {
			lease.End(endReleased)
		}
		return nil
	}
	if lease == nil {
		lease = grantHoloCallEyes(i, p)
	}
	lease.ExpireIn(milliseconds(float64(durationMs)))
	return nil
}

// grantHoloCallEyes announces only the first lease to begin, and the last to end.
func grantHoloCallEyes(i *engine.Instance, p *engine.Player) *engine.Lease {
	announceIfAlone := func(enabled bool) {
		if !hasHoloCallEyes(p) {
			p.Send(wire.PlayerHoloCallEyes, enabled)
			i.Host.Emit(wire.OnPlayerHoloCallEyesChanged, p.ID, enabled)
		}
	}
	announceIfAlone(true)
	lease := &engine.Lease{Detail: holoCallEyes{}, EndsOn: []string{engine.EndDied}}
	lease.Ended = func(string) { announceIfAlone(false) }
	i.Grant(p, lease)
	return lease
}
