package stdlib

import (
	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const errNotOwnBot = rt.Reason("not_own_bot")

func defineBots(a API) {
	a.Needing("players.bots").Define(addBot, "Open77.bots.add")
	a.Needing("players.bots").Define(removeBot, "Open77.bots.remove")
	a.Define(func(t *rt.Thread, i *engine.Instance) []int {
		return playerIDs(t, i, func(p *engine.Player) bool { return p.Owner == i.Name() })
	}, "Open77.bots.list")
	a.Define(about(func(p *engine.Player) any { return p.Bot }), "Open77.players.isBot")
}

func addBot(t *rt.Thread, i *engine.Instance, name string) (int, error) {
	t.Charge(2000)
	p, err := i.AddBot(name)
	if err != nil {
		return 0, err
	}
	return p.ID, nil
}

func ownBot(i *engine.Instance, id int) (*engine.Player, error) {
	p, err := presentPlayer(i, id)
	if err == nil && p.Owner != i.Name() {
		return nil, errNotOwnBot
	}
	return p, err
}

func removeBot(i *engine.Instance, id int) error {
	p, err := ownBot(i, id)
	if err == nil {
		i.Effect(p.RemoveBot)
	}
	return err
}
