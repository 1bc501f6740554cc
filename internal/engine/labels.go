package engine

import (
	"slices"

	"github.com/readyroom/readyroom/internal/text"
	"github.com/readyroom/readyroom/internal/wire"
)

const maxLabelLength = 32

// labels are what everyone sees beside a player's name. They outlast a reload of the resource that set them, and
// go when it stops.
type labels struct {
	// Side is the player's team or faction, or "". sideBy is the resource that set it.
	Side   string
	sideBy string
	// tags has at most one tag for each resource. Only the last is shown.
	tags []tag
}

type tag struct{ resource, text string }

// Tag returns the clan tag that is shown, or "".
func (l *labels) Tag() string {
	if len(l.tags) == 0 {
		return ""
	}
	return l.tags[len(l.tags)-1].text
}

// SetTag shows a resource's tag over the tags of other resources. An empty value takes it away, so that the tag
// below it is shown again.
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
	if outside := p.Outside(); outside != nil {
		_ = outside.Order(Order{Kind: OrderSetSide, Name: text.Clean(side, maxLabelLength)}) // It needs no answer.
		return
	}
	p.changeSide(resource, side)
}

func (p *Player) changeSide(resource, side string) {
	before := p.Side
	p.Side = text.Clean(side, maxLabelLength)
	p.sideBy = resource
	if p.Side != before {
		p.announceLabels()
		p.host.Emit(wire.OnPlayerSideChange, p.ID, p.Side, before)
	}
}

// labelFrame is the argument of player:label.
type labelFrame struct {
	PlayerID        int `lua:"playerId"`
	Name, Tag, Side string
}

// sendLabels sends the player's labels to another player or to Everyone.
func (p *Player) sendLabels(target int) {
	p.host.Send(target, wire.PlayerLabel, labelFrame{PlayerID: p.ID, Name: p.Name, Tag: p.Tag(), Side: p.Side})
}

// announceLabels sends the player's labels to everyone, and keeps the list from which later joiners get them.
func (p *Player) announceLabels() {
	h := p.host
	h.labelled = slices.DeleteFunc(h.labelled, func(other *Player) bool { return other == p })
	if p.Tag() != "" || p.Side != "" {
		h.labelled = append(h.labelled, p)
	}
	p.sendLabels(Everyone)
}

// dropLabels clears the labels of a player who has left, so that the id's next owner does not seem to have them.
func (p *Player) dropLabels() {
	if p.Tag() != "" || p.Side != "" {
		p.labels = labels{}
		p.announceLabels()
	}
}
