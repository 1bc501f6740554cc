package stdlib

import (
	"fmt"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// Open77 has two pairs of reasons for an id that leads to no player, and each function uses one pair.
const (
	errPlayerID = rt.Reason("invalid_player_id") // goes with engine.ErrNoPlayer

	errInvalidPlayer     = rt.Reason("invalid_player")
	errPlayerUnavailable = rt.Reason("player_unavailable")
)

// playerReadCost is what reading one fact of a player spends, in instructions.
const playerReadCost = 64

// knownPlayer finds a player to read, who may have left while their disconnect handlers are still running.
func knownPlayer(i *engine.Instance, id int) (*engine.Player, error) {
	return findPlayer(i.Host.Player, id, errPlayerID, engine.ErrNoPlayer)
}

// presentPlayer finds a player to act on, who must still be connected.
func presentPlayer(i *engine.Instance, id int) (*engine.Player, error) {
	return findPlayer(i.Host.Present, id, errPlayerID, engine.ErrNoPlayer)
}

// availablePlayer is presentPlayer with Open77's other pair of reasons.
func availablePlayer(i *engine.Instance, id int) (*engine.Player, error) {
	return findPlayer(i.Host.Present, id, errInvalidPlayer, errPlayerUnavailable)
}

// findPlayer refuses with invalid if no player could have the id, and with absent if lookUp finds nobody.
func findPlayer(lookUp func(id int) *engine.Player, id int, invalid, absent error) (*engine.Player, error) {
	if id <= 0 {
		return nil, invalid
	}
	if p := lookUp(id); p != nil {
		return p, nil
	}
	return nil, absent
}

// idOf reads a player's id from any value. It returns 0, which every lookup refuses, for what is no whole number.
func idOf(given rt.Value) int {
	id, isWhole := rt.ToInt(given)
	if !isWhole {
		return 0
	}
	return int(id)
}

func isEveryone(target rt.Value) bool { return idOf(target) == engine.Everyone }

// readTarget reads a player's id, or -1 for everyone. It refuses any other kind of value with the given reason,
// and leaves it to the caller to check that the player is there.
func readTarget(given rt.Value, refusal rt.Reason) (int, error) {
	target, isWhole := rt.ToInt(given)
	if !isWhole {
		return 0, fmt.Errorf("%w: the target must be a player's id or -1, not a %s", refusal, rt.TypeName(given))
	}
	return int(target), nil
}

// orEveryone returns a target, or the target for all players if it was left out.
func orEveryone(target rt.Value) rt.Value { return rt.FirstOf(target, rt.Int(engine.Everyone)) }

// playerIDs lists, in order, the ids of the connected players who are wanted.
func playerIDs(t *rt.Thread, wanted func(*engine.Player) bool) (ids []int) {
	for p := range engine.InstanceOf(t).Host.Players() {
		t.Charge(1)
		if wanted(p) {
			ids = append(ids, p.ID)
		}
	}
	return ids
}

// playerGetter makes a Lua function that takes an id and returns a fact of that player, or nil for an unknown id.
func playerGetter(get func(p *engine.Player) any) rt.GoFunction {
	return func(t *rt.Thread) int {
		t.Charge(playerReadCost)
		p := engine.InstanceOf(t).Host.Player(int(t.IntArg(1)))
		if p == nil {
			return t.Return(rt.Nil)
		}
		return t.Return(t.ToValue(get(p)))
	}
}

// bodyGetter is playerGetter for a fact of a player's body. The function returns nil for a player without one.
func bodyGetter(get func(p *engine.Player) any) rt.GoFunction {
	return playerGetter(func(p *engine.Player) any {
		if p.Life == nil {
			return nil
		}
		return get(p)
	})
}

// getterWithReason is playerGetter for a function that returns `nil, reason` when it has no answer.
func getterWithReason[T any](get func(i *engine.Instance, p *engine.Player) (T, error)) any {
	return func(i *engine.Instance, id int) (answer T, err error) {
		p, err := knownPlayer(i, id)
		if err != nil {
			return answer, err
		}
		return get(i, p)
	}
}
