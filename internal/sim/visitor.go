package sim

import (
	"cmp"
	"errors"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/gamelink"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

// fullHealth is the health of a fresh body in a simulated game, and the most that it can have.
const fullHealth = 100

// Visitor is a simulated game's own record of a player. Its methods make something happen to the player there, and
// tell the host. They return an error if the game does not have the ability for that.
type Visitor struct {
	game    *Game
	player  *Player
	joining Joining
	key     string

	hasBody bool
	// health is 0 while the body is dead, also in a game that does not report health.
	health   float64
	position engine.Vector
	heading  float64
	side     string
}

// announce tells the host all about a player, as a game does when they join and after it has attached.
func (v *Visitor) announce() {
	g := v.game
	if g.session == nil {
		return
	}
	join := gamelink.Report{Player: v.key, Name: v.joining.Name, Identifier: v.joining.Identifier}
	if v.joining.Address.IsValid() {
		join.Address = v.joining.Address.String()
	}
	g.host.Loop.Run(func() {
		admitted, _ := g.session.Join(&join) // The key is a new one.
		v.player.Player = cmp.Or(admitted, v.player.Player)
	})

	// These reports are well formed, so none is refused.
	if v.side != "" {
		_ = g.report(v.sideReport())
	}
	if v.hasBody {
		_ = g.report(v.bodyReport())
	}
	if v.hasBody && v.health == 0 {
		_ = g.report(gamelink.Report{Type: gamelink.ReportDied, Player: v.key})
	}
}

// bodyReport describes a living body, as far as the game's abilities go.
func (v *Visitor) bodyReport() gamelink.Report {
	report := gamelink.Report{Type: gamelink.ReportBody, Player: v.key}
	if v.game.abilities.Has(engine.CanPositions) {
		report.Position = new(v.position)
		report.Heading = new(v.heading)
	}
	if v.game.abilities.Has(engine.CanHealth) {
		report.Health = new(cmp.Or(v.health, fullHealth))
		report.MaxHealth = new(float64(fullHealth))
	}
	return report
}

func (v *Visitor) positionReport() gamelink.Report {
	report := gamelink.Report{Type: gamelink.ReportPositions}
	if v.game.abilities.Has(engine.CanPositions) {
		at := v.position
		body := gamelink.Whereabouts{Player: v.key, X: at.X, Y: at.Y, Z: at.Z, Heading: new(v.heading)}
		report.Bodies = []gamelink.Whereabouts{body}
	}
	return report
}

func (v *Visitor) sideReport() gamelink.Report {
	return gamelink.Report{Type: gamelink.ReportSide, Player: v.key, Side: v.side}
}

// place takes a new position and heading. Either may be nil.
func (v *Visitor) place(position *engine.Vector, heading *float64) {
	v.position = *cmp.Or(position, &v.position)
	v.heading = *cmp.Or(heading, &v.heading)
}

// emit does in the game what an event does from a client of the host's own.
func (v *Visitor) emit(event string, args []rt.Value) error {
	switch {
	case event == wire.GameplayReady:
		return v.spawn()
	case event == wire.ChatSubmit && len(args) > 0:
		return v.say(args[0].String())
	}
	if err := v.game.need(engine.CanClientEvents); err != nil {
		return err
	}
	return v.game.reportWithArgs(gamelink.Report{Type: gamelink.ReportClientEvent, Player: v.key, Name: event}, args)
}

// spawn gives the player a body, or a fresh one if they are dead. A game without bodies says nothing of it.
func (v *Visitor) spawn() error {
	if !v.game.abilities.Has(engine.CanBodies) || v.health > 0 {
		return nil
	}
	v.hasBody = true
	v.health = fullHealth
	return v.game.report(v.bodyReport())
}

func (v *Visitor) say(text string) error {
	g := v.game
	if g.options.Hello.ShowsChat && g.visitor(v.key) != nil {
		frame := chatFrame(v.joining.Name, text)
		for _, reader := range g.visitors {
			reader.player.Frames = KeepNewest(reader.player.Frames, frame)
		}
	}
	return g.report(gamelink.Report{Type: gamelink.ReportChat, Player: v.key, Text: text})
}

func (v *Visitor) leave() {
	v.game.remove(v)
	_ = v.game.report(gamelink.Report{Type: gamelink.ReportLeave, Player: v.key}) // It is well formed.
}

// IsAlive reports whether the player has a living body in the game.
func (v *Visitor) IsAlive() bool { return v.health > 0 }

// needLivingBody returns an error unless the game has an ability, and the player is alive there.
func (v *Visitor) needLivingBody(ability engine.Abilities) error {
	err := v.game.need(ability)
	if err == nil && !v.IsAlive() {
		err = errors.New(v.joining.Name + " has no living body in the game")
	}
	return err
}

// Die kills the player's body. The killer may be nil, and the cause and the weapon may be empty.
func (v *Visitor) Die(killer *Visitor, cause, weapon string) error {
	if err := v.needLivingBody(engine.CanBodies); err != nil {
		return err
	}
	v.health = 0
	report := gamelink.Report{Type: gamelink.ReportDied, Player: v.key, Cause: cause, Weapon: weapon}
	if killer != nil {
		report.Killer = killer.key
	}
	err := v.game.report(report)
	if err == nil && v.game.options.HidesRespawns {
		err = v.spawn()
	}
	return err
}

// Walk takes the player's body to a position.
func (v *Visitor) Walk(to engine.Vector) error {
	if err := v.needLivingBody(engine.CanPositions); err != nil {
		return err
	}
	v.position = to
	return v.game.report(v.positionReport())
}

// ChooseSide puts the player on a side of their own choice.
func (v *Visitor) ChooseSide(side string) error {
	if err := v.game.need(engine.CanSides); err != nil {
		return err
	}
	v.side = side
	return v.game.report(v.sideReport())
}

// Rename gives the player a name of their own choice.
func (v *Visitor) Rename(name string) error {
	v.joining.Name = name
	return v.game.report(gamelink.Report{Type: gamelink.ReportRename, Player: v.key, Name: name})
}

// Cause reports an event of the game's own, which is about this player.
func (v *Visitor) Cause(name string, args ...rt.Value) error {
	return v.game.reportWithArgs(gamelink.Report{Type: gamelink.ReportEvent, Player: v.key, Name: name}, args)
}
