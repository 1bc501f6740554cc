package stdlib

import (
	"github.com/readyroom/readyroom/host"
	rt "github.com/readyroom/readyroom/runtime"
)

const errPlayerID = rt.Reason("invalid_player_id")

func definePlayers(a api) {
	a.define(func(t *rt.Thread, i *host.Instance) []int { return playerIDs(t, i, nil) }, "Open77.players.all", "GetPlayers")
	a.define(about(func(p *host.Player) any { return p.Name }), "Open77.players.name", "GetPlayerName")
	a.define(about(func(p *host.Player) any { return p.Identifier }), "Open77.players.identifier", "GetPlayerIdentifier")
	a.define(about(position), "Open77.players.position", "GetPlayerPosition")
	a.define(about(summary), "Open77.players.get")
	a.define(about(func(p *host.Player) any {
		return map[string]string{"userId": p.Identifier, "name": p.Name, "joinedAt": timestamp(p.JoinedAt)}
	}), "Open77.players.identity")
	a.define(about(func(p *host.Player) any {
		return map[string]string{"open77": p.Identifier, "userId": p.Identifier, "name": p.Name}
	}), "Open77.players.identifiers")
	a.define(about(func(p *host.Player) any { return p.Ping().Milliseconds() }), "Open77.players.ping", "GetPlayerPing")
	a.define(func(i *host.Instance) int { return i.Host.Config.Network.MaximumPlayers }, "Open77.players.capacity")
	a.needing("players.disconnect").define(kick, "Open77.players.disconnect", "Open77.players.kick", "DropPlayer")
}

// about makes a function that tells something of a player, or gives nil for an unknown id.
func about(tell func(p *host.Player) any) rt.GoFunction {
	return func(t *rt.Thread) int {
		p := host.InstanceOf(t).Host.Player(int(t.IntArg(1)))
		if t.Charge(32); p == nil {
			return t.Return(rt.Nil)
		}
		return t.Return(t.ToValue(tell(p)))
	}
}

func playerIDs(t *rt.Thread, i *host.Instance, wanted func(*host.Player) bool) (ids []int) {
	for p := range i.Host.Players() {
		if t.Charge(1); wanted == nil || wanted(p) {
			ids = append(ids, p.ID)
		}
	}
	return ids
}

type location struct {
	host.Vector
	Bucket int
}

func position(p *host.Player) any {
	if p.Life == nil {
		return nil
	}
	return location{p.Life.Position, p.Bucket}
}

func summary(p *host.Player) any {
	row := struct {
		PlayerID                 int    `lua:"playerId"`
		UserID                   string `lua:"userId"`
		Name, Identifier         string
		Bucket                   int
		Fresh, Ready, Guest, Bot bool
		Position                 *host.Vector
		Heading                  *float64
		AgeMs                    *int
	}{p.ID, p.Identifier, p.Name, p.Identifier, p.Bucket, p.Life != nil, p.Gate.IsOpen(), p.IsGuest(), p.Bot, nil, nil, nil}
	if p.Life != nil {
		row.Position, row.Heading, row.AgeMs = &p.Life.Position, &p.Life.Heading, new(0)
	}
	return row
}

func presentPlayer(i *host.Instance, id int) (*host.Player, error) {
	if id <= 0 {
		return nil, errPlayerID
	}
	if p := i.Host.Present(id); p != nil {
		return p, nil
	}
	return nil, host.ErrNoPlayer
}

func kick(i *host.Instance, id int, reason *string) error {
	p, err := presentPlayer(i, id)
	if err == nil {
		i.Effect(func() { p.Kick(orDefault(reason, "")) })
	}
	return err
}
