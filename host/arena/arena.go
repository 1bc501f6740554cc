// Package arena is a small headless game: a floor, boxes, running, jumping and a
// ray test. It is a engine.Game like any other, and knows no gamemode.
package arena

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/eventloop"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	// MaxRewind is the furthest back that a hit is tested.
	MaxRewind = 240 * time.Millisecond
	// ErrInUse refuses a second resource.
	ErrInUse = rt.Reason("arena_in_use")

	// maxBehind is how much lost time the steps make up.
	maxBehind = 4 * Step
)

// Arena is the game of one host.
type Arena struct {
	Map *Map
	// Owner is the resource that has it running, or "". That outlasts a reload.
	Owner string

	host      *engine.Host
	bodies    []*Body // by id
	timer     eventloop.Timer
	step      int64
	steppedAt time.Duration
	frame     []byte
}

// New makes an arena, to be given to one host as its Game.
func New(m *Map) *Arena { return &Arena{Map: m} }

// Attach implements host.Game.
func (a *Arena) Attach(public *host.Host) {
	h := engine.Behind(public)
	a.host = h
	finish := a.finishStep
	a.timer.Fire = func() {
		if r := h.Resource(a.Owner); r.Instance != nil && !r.Instance.Overloaded() && !r.Instance.Stopping() {
			(&engine.Event{Name: wire.OnArenaStep, Args: []rt.Value{rt.Int(h.Uptime().Milliseconds())}}).Deliver(r.Instance)
		}
		h.Enqueue(finish)
	}
	h.Hooks.Stopped.Add(func(i *engine.Instance) { a.Stop(i.Name()) })
	*engine.Shared[*Arena](h) = a
}

// Start runs the arena for a resource, unless another has it.
func (a *Arena) Start(resource string) {
	if a.Owner != "" {
		return
	}
	a.Owner = resource
	for _, b := range a.bodies {
		b.Input = Input{}
		a.place(b)
		b.Player.Send(wire.ArenaMap, a.Map)
	}
	a.wake()
}

// Stop stops it, if that resource has it.
func (a *Arena) Stop(resource string) {
	if a.Owner == resource {
		a.Owner = ""
		a.wake()
		for _, b := range a.bodies {
			b.Player.Life.Velocity = engine.Vector{}
			b.Player.Send(wire.ArenaStop)
		}
	}
}

// wake steps the arena only while it runs and has a body in it.
func (a *Arena) wake() {
	if a.Owner == "" || len(a.bodies) == 0 {
		a.host.Loop.Clear(&a.timer)
	} else if !a.timer.IsSet() {
		a.steppedAt = a.host.Loop.Now()
		a.host.Loop.Set(&a.timer, a.steppedAt+Step)
	}
}

func (a *Arena) finishStep() {
	if a.Owner == "" || len(a.bodies) == 0 {
		return
	}
	a.step++
	a.steppedAt = max(a.timer.Due(), a.host.Loop.Now()-maxBehind)
	a.host.Loop.Set(&a.timer, a.steppedAt+Step)
	for _, b := range a.bodies {
		b.move(a.Map)
		b.Player.Life.Velocity = b.Velocity
		b.history[a.step%historySteps] = b.Motion
		if a.step%16 == 1 {
			b.Player.Ping() // keeps it measured
		}
	}
	a.sendState()
}

// Bodies gives them all by id. Do not change the slice.
func (a *Arena) Bodies() []*Body { return a.bodies }

func (a *Arena) find(id int) (int, bool) {
	return slices.BinarySearchFunc(a.bodies, id, func(b *Body, id int) int { return cmp.Compare(b.Player.ID, id) })
}

// Body gives a player's, or nil.
func (a *Arena) Body(id int) *Body {
	if at, found := a.find(id); found {
		return a.bodies[at]
	}
	return nil
}

// Changed implements host.Game.
func (a *Arena) Changed(p *host.Player, reason string) {
	at, found := a.find(p.ID)
	if !found {
		a.bodies = slices.Insert(a.bodies, at, &Body{Player: (*engine.Player)(p)})
	}
	if reason == "turned" {
		a.bodies[at].Input.Yaw = normalYaw(p.Life.Heading)
		return
	}
	if a.Owner == "" || reason == "changed" || reason == "killed" {
		return
	}
	a.place(a.bodies[at])
	if !found {
		p.Send(wire.ArenaMap, a.Map)
		a.wake()
	}
}

// place puts a body where the host has put its player, and starts its history afresh.
func (a *Arena) place(b *Body) {
	life := b.Player.Life
	life.Position = a.Map.nearestFree(life.Position)
	life.Velocity = engine.Vector{}
	b.Motion, b.Grounded, b.Input.Yaw = Motion{Position: life.Position}, life.Position.Z == 0, normalYaw(life.Heading)
	b.history[a.step%historySteps], b.since = b.Motion, a.step
}

// Left implements host.Game.
func (a *Arena) Left(p *host.Player) {
	if at, found := a.find(p.ID); found {
		a.bodies = slices.Delete(a.bodies, at, at+1)
		a.wake()
	}
}

// Receive implements host.Game.
func (a *Arena) Receive(p *host.Player, event string, args []rt.Value) bool {
	if event != wire.ArenaInput {
		return false
	}
	if b := a.Body(p.ID); b != nil && a.Owner != "" && len(args) > 0 {
		a.SetInput(b, args[0])
	}
	return true
}

// SetInput takes a table with the fields of Input. What is missing or makes no sense is neutral, and a missing yaw stays.
func (a *Arena) SetInput(b *Body, input rt.Value) {
	fields, _ := rt.AsTable(input)
	number := func(name string, limit float64) float64 {
		f, _ := rt.ToFloat(fields.Field(name))
		return clamp(f, limit)
	}
	yaw, turned := rt.ToFloat(fields.Field("yaw"))
	if !turned {
		yaw = b.Input.Yaw
	}
	b.Input = Input{
		Forward: number("forward", 1), Right: number("right", 1), Yaw: normalYaw(yaw), Pitch: number("pitch", 89),
		Jump: rt.RawEqual(fields.Field("jump"), rt.Bool(true)), Fire: rt.RawEqual(fields.Field("fire"), rt.Bool(true)),
	}
	b.inputAt, b.Player.Life.Heading = a.host.Loop.Now(), b.Input.Yaw
}

// Past gives a body's motion some time before the last step: at most a second,
// and never from before its last respawn or teleport.
func (a *Arena) Past(b *Body, ago time.Duration) Motion {
	back := min(float64(ago)/float64(Step), float64(a.step-b.since), historySteps-2)
	if back <= 0 {
		return b.Motion
	}
	steps := int64(math.Ceil(back))
	older, newer, share := b.history[(a.step-steps)%historySteps], b.history[(a.step-steps+1)%historySteps], float64(steps)-back
	between := func(from, to engine.Vector) engine.Vector { return from.Plus(to.Minus(from).Times(share)) }
	return Motion{between(older.Position, newer.Position), between(older.Velocity, newer.Velocity)}
}

// Trace follows a body's line of sight, and gives the first body on it, or nil, and how far it went.
// The others are where they were on its screen if that was rewind behind, up to MaxRewind.
func (a *Arena) Trace(shooter *Body, limit float64, rewind time.Duration) (hit *Body, distance float64) {
	// An aim that came after the last step was taken that much later.
	ago := min(rewind, MaxRewind) - min(max(shooter.inputAt-a.steppedAt, 0), Step)
	eye, aim := shooter.Eye(), Direction(shooter.Input.Yaw, shooter.Input.Pitch)
	distance = a.Map.Reach(eye, aim, limit, false)
	for _, b := range a.bodies {
		if p := b.Player; b == shooter || !b.Alive() || p.Life.Ghosted || p.Bucket != shooter.Player.Bucket || !p.Gate.IsOpen() {
			continue
		}
		feet := a.Past(b, ago).Position
		box := Box{feet.Minus(engine.Vector{X: halfWidth, Y: halfWidth}), feet.Plus(engine.Vector{X: halfWidth, Y: halfWidth, Z: height})}
		if reach := box.reach(eye, aim, distance); reach < distance {
			hit, distance = b, reach
		}
	}
	return hit, distance
}
