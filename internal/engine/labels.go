package engine

import (
	"slices"

	"github.com/readyroom/readyroom/internal/text"
	"github.com/readyroom/readyroom/internal/wire"
)

const maxLabelLength = 32

// labels are what everyone sees beside a player's name. They outlast a reload of
// the resource that set them, and go when it stops.
type labels struct {
	Side   string
	sideBy string
	tags   []tag // the last one shows
}

type tag struct{ resource, text string }

// Tag gives the clan tag that shows, or "".
func (l *labels) Tag() string {
	if len(l.tags) == 0 {
		return ""
	}
	return l.tags[len(l.tags)-1].text
}

// SetTag shows a resource's tag over those of others. An empty one takes it away,
// so that the one below returns.
func (p *Player) SetTag(resource, value string) {
	before := p.Tag()
	p.tags = slices.DeleteFunc(p.tags, func(t tag) bool { return t.resource == resource })
	value = text.Clean(value, maxLabelLength)
	if value != "" {
		p.tags = append(p.tags, tag{resource, value})
	}
	if p.Tag() != before {
		p.announceLabels()
	}
}

// SetSide puts the player on a side, or with "" on none.
func (p *Player) SetSide(resource, side string) {
	before := p.Side
	p.Side, p.sideBy = text.Clean(side, maxLabelLength), resource
	if p.Side != before {
		p.announceLabels()
		p.host.Emit(wire.OnPlayerSideChange, p.ID, p.Side, before)
	}
}

func (p *Player) sendLabels(target int) {
	p.host.Send(target, wire.PlayerLabel, struct {
		PlayerID        int `lua:"playerId"`
		Name, Tag, Side string
	}{p.ID, p.Name, p.Tag(), p.Side})
}

func (p *Player) announceLabels() {
	h := p.host
	h.labelled = slices.DeleteFunc(h.labelled, func(other *Player) bool { return other == p })
	if p.Tag() != "" || p.Side != "" {
		h.labelled = append(h.labelled, p)
	}
	p.sendLabels(Everyone)
}

// dropLabels keeps the id's next owner from seeming to have those of one who has left.
func (p *Player) dropLabels() {
	if p.Tag() != "" || p.Side != "" {
		p.labels = labels{}
		p.announceLabels()
	}
}
