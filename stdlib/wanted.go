package stdlib

import (
	"fmt"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	maxWantedLevel = 5

	errWantedLevel = rt.Reason("invalid_wanted_level")
)

func defineWanted(a API) {
	a.Needing("players.wanted").Define(setWanted, "Open77.players.setWanted")
	a.Needing("players.wanted").Define(setMaxWanted, "Open77.players.setMaxWanted")
	a.Needing("players.wanted.read").Define(getWanted, "Open77.players.getWanted")
}

// wantedLevel is what the server has decided for one player, for their game to act on.
type wantedLevel struct{ Level, MaxLevel int }

// wantedLevels has those that were set, until their players leave.
type wantedLevels map[*engine.Player]wantedLevel

func wantedLevelsOf(i *engine.Instance) wantedLevels {
	return engine.SharedFrom(i.Host, func(h *engine.Host) wantedLevels {
		levels := wantedLevels{}
		h.Hooks.Left.Add(func(p *engine.Player) { delete(levels, p) })
		return levels
	})
}

func (levels wantedLevels) of(p *engine.Player) wantedLevel {
	if wanted, isSet := levels[p]; isSet {
		return wanted
	}
	return wantedLevel{MaxLevel: maxWantedLevel}
}

func getWanted(i *engine.Instance, id int) (any, error) {
	if id <= 0 {
		return nil, errPlayerNumber
	}
	return struct {
		wantedLevel
		Enabled bool
	}{wantedLevelsOf(i).of(i.Host.Player(id)), true}, nil
}

func setWanted(i *engine.Instance, id int, level rt.Value) (any, error) {
	var result struct {
		wantedLevel
		Requested int
	}
	var err error
	result.wantedLevel, err = changeWanted(i, id, level, func(wanted *wantedLevel, level int) {
		wanted.Level = level
		result.Requested = level
	})
	return result, err
}

func setMaxWanted(i *engine.Instance, id int, level rt.Value) (wantedLevel, error) {
	return changeWanted(i, id, level, func(wanted *wantedLevel, level int) { wanted.MaxLevel = level })
}

func changeWanted(i *engine.Instance, id int, given rt.Value, change func(*wantedLevel, int)) (wantedLevel, error) {
	p, err := availablePlayer(i, id)
	level, isWhole := rt.ToInt(given)
	switch {
	case err != nil:
		return wantedLevel{}, err
	case !isWhole || level < 0 || level > maxWantedLevel:
		return wantedLevel{}, fmt.Errorf("%w: it must be from 0 to %d", errWantedLevel, maxWantedLevel)
	case i.Loading():
		return wantedLevel{}, engine.ErrPreparing
	}
	levels := wantedLevelsOf(i)
	wanted := levels.of(p)
	previous := wanted.Level
	change(&wanted, int(level))
	wanted.Level = min(wanted.Level, wanted.MaxLevel)
	levels[p] = wanted
	p.Send(wire.PlayerWanted, wanted)
	if wanted.Level != previous {
		i.Host.Emit(wire.OnPlayerWantedChanged, p.ID, wanted.Level, previous)
	}
	return wanted, nil
}
