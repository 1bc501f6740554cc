package engine

import (
	"fmt"
	"slices"
	"time"

	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

// Refusals that come of the game that a host runs.
const (
	ErrUnsupported = rt.Reason("unsupported_by_game")
	ErrNotAttached = rt.Reason("game_not_attached")
)

// Abilities is a set of things that a game can do.
type Abilities uint

// The abilities, in the order of abilityNames.
const (
	// CanBodies reports when a player enters the world, dies and comes back.
	CanBodies Abilities = 1 << iota
	// CanPositions reports where bodies are.
	CanPositions
	// CanPlacement moves and turns a body.
	CanPlacement
	// CanHealth reports and sets health, and kills and respawns.
	CanHealth
	// CanFreezing holds a body still.
	CanFreezing
	// CanSides reports and sets a player's side.
	CanSides
	// CanLabels shows a tag beside a player's name.
	CanLabels
	// CanMaps changes and restarts the map, and reports its end with the scores.
	CanMaps
	// CanPausing stops and resumes play.
	CanPausing
	// CanClientEvents carries events to and from scripts on the players' machines.
	CanClientEvents
	// CanCommands takes commands of its own.
	CanCommands
	// CanExtras is all else that the host can do to a body that it keeps itself: armour, stamina, visibility,
	// routing buckets, bots and more. No game outside the process has it.
	CanExtras
	// CanArena is Open77.arena.
	CanArena
)

var abilityNames = []string{
	"bodies", "positions", "placement", "health", "freezing", "sides", "labels", "maps", "pausing",
	"clientEvents", "commands", "extras", "arena",
}

const (
	// OutsideAbilities are those that a game outside the process may declare.
	OutsideAbilities = CanExtras - 1
	// HostAbilities are those of a host that keeps the bodies itself.
	HostAbilities = (OutsideAbilities | CanExtras) &^ (CanMaps | CanPausing | CanCommands)
	// AllAbilities has every ability.
	AllAbilities = CanArena<<1 - 1
)

// ParseAbilities reads a list of names, each of which must be among the allowed abilities.
func ParseAbilities(names []string, allowed Abilities) (Abilities, error) {
	var set Abilities
	for _, name := range names {
		at := slices.Index(abilityNames, name)
		if at < 0 || !allowed.Has(1<<at) {
			return 0, fmt.Errorf("unknown ability %.64q%s", name, text.Suggest(name, allowed.Names()))
		}
		set |= 1 << at
	}
	return set, nil
}

// Has reports whether the set has all of some abilities.
func (set Abilities) Has(wanted Abilities) bool { return set&wanted == wanted }

// Names lists the abilities in the set.
func (set Abilities) Names() []string {
	names := []string{}
	for at, name := range abilityNames {
		if set.Has(1 << at) {
			names = append(names, name)
		}
	}
	return names
}

// GameStatus says which game a host runs. The game keeps it up to date.
type GameStatus struct {
	// Kind is the setting game.kind, or "custom" for the Game of a program that embeds the host.
	Kind string
	// Name is what the game calls itself, and Map is the map that is loaded. Either may be empty.
	Name, Map string
	// Abilities stay as they were while the game is away.
	Abilities Abilities
	// Outside takes the orders for a game outside the process, whether it is attached or not. It is nil for a
	// game whose bodies the host keeps.
	Outside Outside
	// Attached says that the game is there. Only a game outside the process is ever away.
	Attached bool
	// LinkBroken says that an attached game is out of reach, and may yet come back with nothing lost.
	LinkBroken bool
	// LinkBrokenAt is the loop's time at which LinkBroken was last set.
	LinkBrokenAt time.Duration
}

// Needs returns nil if the game has some abilities, and otherwise the reason for a script.
func (h *Host) Needs(wanted Abilities) error {
	status := &h.GameStatus
	switch {
	case status.Abilities.Has(wanted):
		return nil
	case !status.Attached && OutsideAbilities.Has(wanted) && status.Abilities == 0:
		return ErrNotAttached // It is not known yet what the game can do.
	}
	return ErrUnsupported
}

// GameCan reports whether the game that the player is in has some abilities.
func (p *Player) GameCan(wanted Abilities) bool { return p.host.GameStatus.Abilities.Has(wanted) }
