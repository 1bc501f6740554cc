package explore

import (
	"fmt"
	"strings"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/sim"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

// This file has the steps that only a simulated game offers.

var (
	// sides are those that a player may choose.
	sides = []string{"ct", "t", "spec"}
	// finalScores are those with which a map may end: a win for either side, and a draw.
	finalScores = [][2]int{{3, 1}, {0, 2}, {1, 1}}
)

// gameMoves lists what can happen in the simulated game, as far as its abilities go.
func (g *scheduler) gameMoves() []move {
	weightWith := func(ability engine.Abilities, weight int) int {
		if g.abilities.Has(ability) {
			return weight
		}
		return 0
	}
	return []move{
		{weight: 1, add: g.reattach},
		{weight: weightWith(engine.CanBodies, 2), add: g.die, needsPlayer: true},
		{weight: weightWith(engine.CanSides, 2), add: g.chooseSide, needsPlayer: true},
		{weight: weightWith(engine.CanMaps, 1), add: g.endMap},
		{weight: 2 * min(len(g.causes), 3), add: g.causeEvent, needsPlayer: true},
	}
}

func (g *scheduler) reattach() { g.add(step{action: reattach}) }

func (g *scheduler) die() {
	who := g.someone()
	g.spawned[who] = false
	g.add(step{action: die, who: who})
}

func (g *scheduler) chooseSide() {
	g.add(step{action: chooseSide, who: g.someone(), text: oneOf(g.random, sides)})
}

func (g *scheduler) endMap() { g.add(step{action: endMap, scores: oneOf(g.random, finalScores)}) }

func (g *scheduler) causeEvent() {
	caused := oneOf(g.random, g.causes)
	caused.who = g.someone()
	g.add(caused)
}

// gameAllows reports whether the game lets a player who is online take a step. Only a simulated game refuses any.
func (p *play) gameAllows(s step, player *sim.Player) bool {
	switch {
	case s.action == die:
		return player.Visitor.IsAlive()
	case s.action == send && (s.text == wire.GameplayReady || s.text == wire.ChatSubmit):
		return true
	case s.action == send || s.action == answer:
		return player.GameCan(engine.CanClientEvents)
	}
	return true
}

// takeInGame carries out a step of the simulated game. The schedule has only steps that the game is able to take,
// and the survey has checked the events, so none fails.
func (p *play) takeInGame(s *step, player *sim.Player) {
	switch s.action {
	case reattach:
		p.Game.Attach()
	case die:
		_ = player.Visitor.Die(nil, "", "")
	case chooseSide:
		_ = player.Visitor.ChooseSide(s.text)
	case endMap:
		_ = p.Game.EndMap(map[string]int{"ct": s.scores[0], "t": s.scores[1]}, "")
	case cause:
		_ = player.Visitor.Cause(s.text, s.args...)
	}
}

// tellInGame is tell for a step of the simulated game.
func (s step) tellInGame() string {
	switch s.action {
	case reattach:
		return "the game attaches again, and its players are admitted afresh"
	case die:
		return s.who.name + " dies"
	case chooseSide:
		return fmt.Sprintf("%s chooses the side %s", s.who.name, s.text)
	case endMap:
		return fmt.Sprintf("the map ends with %d for ct and %d for t", s.scores[0], s.scores[1])
	}
	args := strings.TrimPrefix(s.arguments(asJSON), ", ")
	return fmt.Sprintf("the game sends %s(%s) for %s", s.text, args, s.who.name)
}

// codeInGame is code for a step of the simulated game.
func (s step) codeInGame() string {
	who := s.who.variable()
	text := asLua(rt.String(s.text))
	switch s.action {
	case reattach:
		return "server.game.attach()"
	case die:
		return who + ":die()"
	case chooseSide:
		return fmt.Sprintf("%s:chooseSide(%s)", who, text)
	case endMap:
		return fmt.Sprintf("server.game.endMap({ ct = %d, t = %d })", s.scores[0], s.scores[1])
	}
	return fmt.Sprintf("%s:cause(%s%s)", who, text, s.arguments(asLua))
}
