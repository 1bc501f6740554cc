package arena

import (
	"math"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
)

// The world, in Quake's units and seconds.
const (
	Step      = time.Second / 40
	RunSpeed  = 320
	Friction  = 6
	StopSpeed = 100 // below it, friction acts as if at this speed
	EyeHeight = 50

	halfWidth, height = 15, 56
	gravity           = 800
	jumpSpeed         = 270
	groundAccel       = 10
	airAccel          = 1
	maxSpeed          = 4000
	dt                = float64(Step) / float64(time.Second)

	// historySteps covers a second.
	historySteps = 42
)

// Input is what a player is doing. The last one stands.
type Input struct {
	Forward, Right, Yaw, Pitch float64
	Jump, Fire                 bool
}

func clamp(f, limit float64) float64 {
	if math.IsNaN(f) {
		return 0
	}
	return min(max(f, -limit), limit)
}

func normalYaw(degrees float64) float64 { return clamp(math.Remainder(degrees, 360), 180) }

// Direction gives the vector of length 1 for angles in degrees. Yaw 0 is +x, 90 is +y, and pitch is up.
func Direction(yaw, pitch float64) engine.Vector {
	sinYaw, cosYaw := math.Sincos(yaw * math.Pi / 180)
	sinPitch, cosPitch := math.Sincos(pitch * math.Pi / 180)
	return engine.Vector{X: cosYaw * cosPitch, Y: sinYaw * cosPitch, Z: sinPitch}
}

// Motion is where a body's feet are, and how fast they move.
type Motion struct{ Position, Velocity engine.Vector }

// Body is a player in the arena. It is read-only outside this package.
type Body struct {
	Player *engine.Player
	Motion
	Input    Input
	Grounded bool

	inputAt time.Duration
	history [historySteps]Motion // by step, in a ring
	since   int64                // the first step in it after the last respawn or teleport
	shown   shown
}

// Eye gives where the body looks from.
func (b *Body) Eye() engine.Vector { return b.Position.Plus(engine.Vector{Z: EyeHeight}) }

// Alive reports a body that moves and can be hit.
func (b *Body) Alive() bool { return b.Player.Life.Phase == engine.Alive }

// Firing reports a living body whose trigger is down.
func (b *Body) Firing() bool { return b.Input.Fire && b.Alive() }

// SetVelocity sets the velocity that the next step starts from.
func (b *Body) SetVelocity(v engine.Vector) {
	b.Velocity = engine.Vector{X: clamp(v.X, maxSpeed), Y: clamp(v.Y, maxSpeed), Z: clamp(v.Z, maxSpeed)}
	b.Grounded = b.Grounded && v.Z <= 0
}

func (b *Body) move(m *Map) {
	in, v := b.Input, &b.Velocity
	if !b.Alive() || b.Player.Life.Has(engine.FlagFrozen|engine.FlagKnockedDown) {
		*v = engine.Vector{}
		return
	}
	if b.Grounded && *v == (engine.Vector{}) && in.Forward == 0 && in.Right == 0 && !in.Jump {
		return
	}
	accel := float64(airAccel)
	if b.Grounded && in.Jump {
		v.Z = jumpSpeed
	} else if speed := math.Hypot(v.X, v.Y); b.Grounded {
		accel = groundAccel
		if speed > 0 {
			*v = v.Times(max(speed-max(speed, StopSpeed)*Friction*dt, 0) / speed)
		}
	}
	b.accelerate(accel)
	v.Z = max(v.Z-gravity*dt, -maxSpeed)
	falling := v.Z < 0
	b.slide(m, engine.Vector{X: 1}, &v.X)
	b.slide(m, engine.Vector{Y: 1}, &v.Y)
	b.Grounded = b.slide(m, engine.Vector{Z: 1}, &v.Z) && falling
	b.Player.Life.Position = b.Position
}

// accelerate never takes a body past RunSpeed, whatever the angles, so strafe jumping gains nothing.
func (b *Body) accelerate(rate float64) {
	in, v := b.Input, &b.Velocity
	push := math.Hypot(in.Forward, in.Right)
	if push < 1e-6 {
		return
	}
	facing := Direction(in.Yaw, 0)
	wish := facing.Times(in.Forward / push).Plus(engine.Vector{X: facing.Y, Y: -facing.X}.Times(in.Right / push))
	wanted, limit := min(push, 1)*RunSpeed, max(math.Hypot(v.X, v.Y), RunSpeed)
	*v = v.Plus(wish.Times(min(max(wanted-v.Dot(wish), 0), rate*wanted*dt)))
	if speed := math.Hypot(v.X, v.Y); speed > limit {
		v.X, v.Y = v.X*limit/speed, v.Y*limit/speed
	}
}

// slide moves the body along one axis, and reports whether something stopped it.
func (b *Body) slide(m *Map, axis engine.Vector, speed *float64) (stopped bool) {
	if *speed == 0 {
		return false
	}
	from := b.Position.Dot(axis)
	rest, inside := b.Position.Minus(axis.Times(from)), m.bounds()
	wanted := from + *speed*dt
	to := min(max(wanted, inside.Min.Dot(axis)), inside.Max.Dot(axis))
	for _, box := range m.Boxes {
		box = box.padded()
		low, high := box.Min.Dot(axis), box.Max.Dot(axis)
		switch {
		case !box.contains(rest.Plus(axis.Times((low + high) / 2))):
		case from <= low:
			to = min(to, low)
		case from >= high:
			to = max(to, high)
		}
	}
	b.Position = rest.Plus(axis.Times(to))
	if to != wanted {
		*speed = 0
	}
	return to != wanted
}
