package explore

import (
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/ready"
)

// operate types a console line. If that reloads a resource, it notes whether a player
// whom the old code held is left without a hold by the new.
func (p *play) operate(line string) {
	resource, reloads := strings.CutPrefix(line, "reload ")
	var held []*ready.Gate
	if reloads {
		held = slices.DeleteFunc(p.Barrier.Gates(), func(gate *ready.Gate) bool { return !gate.IsHeldBy(resource) })
	}
	p.Type(line)
	for _, gate := range held {
		if !gate.IsHeldBy(resource) && lastEnding(gate, resource) == ready.Reloaded {
			p.letThrough = append(p.letThrough, resource)
		}
	}
}

// lastEnding returns how a resource's latest hold on a gate ended, or "" if it has had none.
func lastEnding(gate *ready.Gate, resource string) ready.Ending {
	for _, hold := range slices.Backward(gate.History) {
		if hold.Resource == resource {
			return hold.Ending
		}
	}
	return ""
}
