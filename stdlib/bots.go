package stdlib

import (
	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	// addBotCost is what admitting a bot spends, in instructions.
	addBotCost = 2000

	errNotOwnBot = rt.Reason("not_own_bot")
)

func defineBots(a API) {
	a.Needing("players.bots").Define(addBot, "Open77.bots.add")
	a.Needing("players.bots").Define(removeBot, "Open77.bots.remove")
	a.Define(listOwnBots, "Open77.bots.list")
	a.Define(playerGetter(isBot), "Open77.players.isBot")
}

func listOwnBots(t *rt.Thread, i *engine.Instance) []int {
	return playerIDs(t, func(p *engine.Player) bool { return p.Owner == i.Name() })
}

func isBot(p *engine.Player) any { return p.Bot }

func addBot(t *rt.Thread, i *engine.Instance, name string) (int, error) {
	t.Charge(addBotCost)
	p, err := i.AddBot(name)
	if err != nil {
		return 0, err
	}
	return p.ID, nil
}

// ownBot finds a bot that the resource has added. It refuses any other player.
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
