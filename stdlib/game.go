package stdlib

import (
	"cmp"
	"fmt"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	// orderTimeout is how long a game has to carry out an order, and mapTimeout how long to load a map.
	orderTimeout = 10 * time.Second
	mapTimeout   = time.Minute
	// orderCost is what an order spends, in instructions.
	orderCost = 500
	// maxOrderNameBytes limits the name of a map or of a command.
	maxOrderNameBytes = 64
)

func defineGame(a API) {
	a.Define(gameInfo, "Open77.game.info")
	a.Define(gameCan, "Open77.game.can")

	control := a.Needing("game.control")
	control.Define(changeMap, "Open77.game.changeMap")
	control.Define(restartMap, "Open77.game.restartMap")
	control.Define(setPaused, "Open77.game.setPaused")
	a.Needing("game.command").Define(gameCommand, "Open77.game.command")
}

// gameRow is the result of Open77.game.info.
type gameRow struct {
	Kind      string
	Name, Map string `lua:",omitzero"`
	Attached  bool
	Abilities []string
}

func gameInfo(i *engine.Instance) gameRow {
	status := &i.Host.GameStatus
	return gameRow{
		Kind:      status.Kind,
		Name:      status.Name,
		Map:       status.Map,
		Attached:  status.Attached,
		Abilities: status.Abilities.Names(),
	}
}

func gameCan(i *engine.Instance, name string) (bool, error) {
	ability, err := engine.ParseAbilities([]string{name}, engine.AllAbilities)
	return i.Host.GameStatus.Abilities.Has(ability), err
}

func changeMap(t *rt.Thread, name string) (rt.Value, error) {
	if err := checkOrderName(name); err != nil {
		return rt.Nil, err
	}
	return orderGame(t, engine.Order{Kind: engine.OrderChangeMap, Name: name, Timeout: mapTimeout})
}

func restartMap(t *rt.Thread) (rt.Value, error) {
	return orderGame(t, engine.Order{Kind: engine.OrderRestartMap, Timeout: mapTimeout})
}

func setPaused(t *rt.Thread, paused bool) (rt.Value, error) {
	order := engine.Order{Kind: engine.OrderResume, Timeout: orderTimeout}
	if paused {
		order.Kind = engine.OrderPause
	}
	return orderGame(t, order)
}

func gameCommand(t *rt.Thread, name string, args ...rt.Value) (rt.Value, error) {
	copied, err := copyPayload(t, args)
	if err := cmp.Or(checkOrderName(name), err); err != nil {
		return rt.Nil, err
	}
	return orderGame(t, engine.Order{Kind: engine.OrderCommand, Name: name, Args: copied, Timeout: orderTimeout})
}

func checkOrderName(name string) error {
	if name == "" || len(name) > maxOrderNameBytes || name != text.Clean(name, maxOrderNameBytes) {
		const format = "%w: a name has 1 to %d bytes, and no control characters"
		return fmt.Errorf(format, engine.ErrArgument, maxOrderNameBytes)
	}
	return nil
}

// orderGame sends the game an order that is about no player. The promise has the game's result, or else true.
func orderGame(t *rt.Thread, order engine.Order) (rt.Value, error) {
	i := engine.InstanceOf(t)
	t.Charge(orderCost)
	if !i.Host.GameStatus.Attached {
		return rt.Nil, engine.ErrNotAttached
	}
	orTrue := func(result rt.Value) rt.Value { return rt.FirstOf(result, rt.Bool(true)) }
	return promiseOfOrder(i, i.Host.GameStatus.Outside, order, orTrue), nil
}

// promiseOfOrder sends an order as an Effect, and returns a promise of what shape makes of the game's answer.
func promiseOfOrder(
	i *engine.Instance, to engine.Outside, order engine.Order, shape func(answer rt.Value) rt.Value,
) rt.Value {
	// The game's link keeps the time limit, so the promise's own is only a guard.
	answered := newPending(i, 2*order.Timeout, rt.Reason("timeout"), func() {})
	order.Done = func(answer rt.Value, err error) { answered.finish([]rt.Value{shape(answer)}, err) }
	i.Effect(func() {
		if err := to.Order(order); err != nil {
			answered.finish(nil, reasonOf(err))
		}
	})
	return answered.object
}
