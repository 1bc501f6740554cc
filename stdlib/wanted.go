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

// wantedLevelOf returns what has been set for a player, or the default. The player may be nil.
func wantedLevelOf(h *engine.Host, p *engine.Player) wantedLevel {
	if wanted, isSet := perPlayerOf[wantedLevel](h)[p]; isSet {
		return wanted
	}
	return wantedLevel{MaxLevel: maxWantedLevel}
}

// wantedStatus is the result of Open77.players.getWanted.
type wantedStatus struct {
	wantedLevel
	Enabled bool
}

func getWanted(i *engine.Instance, id int) (*wantedStatus, error) {
	if id <= 0 {
		return nil, errInvalidPlayer
	}
	return &wantedStatus{wantedLevel: wantedLevelOf(i.Host, i.Host.Player(id)), Enabled: true}, nil
}

// wantedResult is the result of Open77.players.setWanted. Its level is below the requested one if the player's
// maximum is.
type wantedResult struct {
	wantedLevel
	Requested int
}

func setWanted(i *engine.Instance, id int, given rt.Value) (*wantedResult, error) {
	p, level, err := readWantedChange(i, id, given)
	if err != nil {
		return nil, err
	}
	wanted := wantedLevelOf(i.Host, p)
	wanted.Level = level
	return &wantedResult{wantedLevel: storeWanted(i.Host, p, wanted), Requested: level}, nil
}

func setMaxWanted(i *engine.Instance, id int, given rt.Value) (wantedLevel, error) {
	p, level, err := readWantedChange(i, id, given)
	if err != nil {
		return wantedLevel{}, err
	}
	wanted := wantedLevelOf(i.Host, p)
	wanted.MaxLevel = level
	return storeWanted(i.Host, p, wanted), nil
}

// readWantedChange reads the player and the level of a change, and refuses a resource that is still loading.
func readWantedChange(i *engine.Instance, id int, given rt.Value) (*engine.Player, int, error) {
	p, err := availablePlayer(i, id)
	if err != nil {
		return nil, 0, err
	}
	level, isWhole := rt.ToInt(given)
	if !isWhole || level < 0 || level > maxWantedLevel {
		return nil, 0, fmt.Errorf("%w: it must be from 0 to %d", errWantedLevel, maxWantedLevel)
	}
	if i.Loading() {
		return nil, 0, engine.ErrPreparing
	}
	return p, int(level), nil
}

// storeWanted lowers a level to its maximum, records and announces it, and returns what it has recorded.
func storeWanted(h *engine.Host, p *engine.Player, wanted wantedLevel) wantedLevel {
	previous := wantedLevelOf(h, p).Level
	wanted.Level = min(wanted.Level, wanted.MaxLevel)
	perPlayerOf[wantedLevel](h)[p] = wanted

	p.Send(wire.PlayerWanted, wanted)
	if wanted.Level != previous {
		h.Emit(wire.OnPlayerWantedChanged, p.ID, wanted.Level, previous)
	}
	return wanted
}
