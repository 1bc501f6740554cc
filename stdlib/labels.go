package stdlib

import (
	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

func defineLabels(a API) {
	a.Needing("players.labels").Define(labelling((*engine.Player).SetTag), "Open77.players.setTag")
	a.Needing("players.labels").Define(labelling((*engine.Player).SetSide), "Open77.players.setSide")
	a.Define(about(func(p *engine.Player) any { return unlessEmpty(p.Tag()) }), "Open77.players.tag")
	a.Define(about(func(p *engine.Player) any { return unlessEmpty(p.Side) }), "Open77.players.side")
}

func unlessEmpty(s string) any {
	if s == "" {
		return nil
	}
	return s
}

func labelling(set func(p *engine.Player, resource, value string)) any {
	return func(t *rt.Thread, i *engine.Instance, id int, value *string) error {
		p, err := presentPlayer(i, id)
		t.Charge(100 + 8*i.Host.Humans())
		if err == nil {
			i.Effect(func() { set(p, i.Name(), orDefault(value, "")) })
		}
		return err
	}
}
