package explore

import (
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/cmd/internal/luatest"
	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/lua/luajson"
	"github.com/readyroom/readyroom/internal/sim"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

// Work is counted and never timed, so that a run is the same on any machine. Its unit is about a nanosecond.
const (
	workPerInstruction       = 4
	workPerTracedInstruction = 14
	workPerTurn              = 1200
	workPerLoad              = 25_000
	workPerHost              = 4 * workPerLoad
	workPerSession           = 4 * workPerLoad
)

// play is one run of some steps on a fresh host.
type play struct {
	*rig.Rig
	playOptions
	// session runs the explore files. It is nil if there are none.
	session *luatest.Session
	// setupErr is the error that the explore files raised as they were run, or nil.
	setupErr error

	// played has the steps that were taken, with the ids and the lengths of waits as they turned out.
	played []step
	// online has each person's latest connection.
	online   map[person]*sim.Player
	faults   []fault
	releases []release
	// failedReleases has, by resource, a release that was refused and left its player held.
	failedReleases map[string]fault
	// halted says that the play takes no more steps and records no more faults.
	halted bool
	// letThrough names the resources whose reload dropped a hold that the new code did not take again.
	letThrough []string

	schema *schema
	// madeUp has the rows that queries have been given so far.
	madeUp []madeUpAnswer
	// reached is nil unless the play is traced.
	reached *reached
}

// playOptions say how steps are played.
type playOptions struct {
	// maxWork is the work after which waits are cut short. With 0 they never are.
	maxWork int64
	// traced records which landmarks are reached.
	traced bool
	// freshIDs keeps the host from reusing a player's id.
	freshIDs bool
}

// run plays steps on a fresh host, and returns the closed play with the work that it took.
func (e *explorer) run(seed uint64, steps []step, options playOptions) (p *play, work int64) {
	p = e.begin(seed, options)
	p.play(steps)
	work = p.work()
	p.close()

	if slices.ContainsFunc(p.releases, func(r release) bool { return r.mayBeStale }) {
		e.confirmStaleReleases(p, seed)
		work *= 2
	}
	return p, work
}

// confirmStaleReleases plays the same steps again with no id reused. A release was meant for an id's earlier owner
// if the same player is then released later or never, and such a release becomes a fault of p.
func (e *explorer) confirmStaleReleases(p *play, seed uint64) {
	twin := e.begin(seed, playOptions{freshIDs: true})
	twin.play(p.played)
	twin.close()

	for _, r := range p.releases {
		isAsEarly := func(other release) bool {
			return other.join == r.join && other.resource == r.resource && other.at <= r.at
		}
		if r.mayBeStale && !slices.ContainsFunc(twin.releases, isAsEarly) {
			p.faults = append(p.faults, r.fault)
		}
	}
}

// begin starts a fresh host, set up as the explore files say. The play must be closed.
func (e *explorer) begin(seed uint64, options playOptions) *play {
	p := &play{Rig: e.plan.New(), playOptions: options, online: map[person]*sim.Player{}, schema: e.schema}
	if options.traced {
		p.reached = e.landmarks.trace(p.Rig)
	}
	p.Recorder.Level = zap.FatalLevel // Nobody reads the log, so no time is spent on it.
	p.Settings.Simulation.Seed = seed
	p.Prepare = p.watch
	p.TurnOn()

	if len(e.files) > 0 {
		p.session = luatest.NewSession(e.plan, e.files, nil)
		p.session.Use(p.Rig)
		if err := p.session.Explore("begin"); err != nil {
			p.setupErr = err
		}
	}

	p.Start()
	for _, r := range p.Resources() {
		// A resource that raised an error as it loaded has been recorded by noteFailure.
		if r.Err != nil && r.Errors == 0 {
			p.noteMessage(unloadable, r.Name, r.Err.Error())
		}
	}
	p.checkInvariants()
	return p
}

// watch adds the play's hooks to a host whose resources have not started.
func (p *play) watch(h *engine.Host) {
	h.FreshIDs = p.freshIDs
	*engine.Shared[*reached](h) = p.reached
	h.Hooks.Refused.Add(p.noteRefusal)
	h.Hooks.Released.Add(p.noteRelease)
	h.Hooks.Failed.Add(p.noteFailure)
}

func (p *play) close() {
	p.halted = true
	p.Close()
	if p.session != nil {
		p.session.Close()
	}
}

// dropHost lets go of a closed play's host, so that a batch keeps in memory only what its plays found.
func (p *play) dropHost() {
	p.Rig = nil
	p.online = nil
	p.session = nil
}

// work returns the work that the play has taken so far.
func (p *play) work() int64 {
	perInstruction := int64(workPerInstruction)
	if p.Lines != nil {
		perInstruction = workPerTracedInstruction
	}

	work := workPerHost + int64(p.Loop.Turn())*workPerTurn
	for _, r := range p.Resources() {
		work += r.Instructions*perInstruction + int64(r.Loads())*workPerLoad
	}
	if p.session != nil {
		work += workPerSession + p.session.Instructions()*workPerInstruction
	}
	return work
}

// play takes steps in order, and checks the invariants after each. It skips a step that makes no sense by the time
// it comes, such as a line of chat from someone who has been kicked.
func (p *play) play(steps []step) {
	for _, s := range steps {
		if p.halted || !p.isPossible(s) {
			continue
		}
		p.played = append(p.played, s)
		p.take(&p.played[len(p.played)-1])
		p.checkInvariants()
	}
}

// isPossible reports whether the person of a step is offline for a join. For anything else they must be
// online, and the game must allow the step.
func (p *play) isPossible(s step) bool {
	if s.who.name == "" {
		return true
	}
	player := p.online[s.who]
	isOnline := player != nil && player.Gone == ""
	if s.action == join {
		return !isOnline
	}
	return isOnline && p.gameAllows(s, player)
}

// take carries out one step, and writes into it the id that a joiner got or the time that a wait lasted.
func (p *play) take(s *step) {
	player := p.online[s.who]
	switch s.action {
	case join:
		p.online[s.who] = p.Join(s.who.name, s.who.identifier, 0)
		s.id = p.online[s.who].ID
	case leave:
		player.Leave()
	case send:
		_ = player.Emit(s.text, s.args...) // The survey has checked the arguments.
	case answer:
		args := append([]rt.Value{lastCallback(player), rt.Bool(true)}, s.args...)
		_ = player.Emit(wire.CallbackResponse, args...) // Made-up arguments can always be sent.
	case wait:
		s.length = p.wait(s.length)
	case operate:
		p.operate(s.text)
	case slow:
		p.Delay = s.length
	case outage:
		p.Outage = s.length > 0
	case stock:
		p.stock(s.stocking)
	default:
		p.takeInGame(s, player)
	}
}

// wait lets time pass, and returns how much did. It goes in growing strides, so that it can stop early when the play
// halts or has used up its work.
func (p *play) wait(length time.Duration) (waited time.Duration) {
	const (
		firstStride   = 50 * time.Millisecond
		longestStride = 10 * time.Second
	)
	for stride := firstStride; waited < length && !p.halted; stride = min(2*stride, longestStride) {
		next := min(stride, length-waited)
		p.Loop.Advance(next)
		waited += next
		if p.maxWork > 0 && p.work() > p.maxWork {
			break
		}
	}
	return waited
}

// lastCallback returns the id of the latest callback that a player was sent, or 0 if there has been none.
func lastCallback(player *sim.Player) rt.Value {
	for _, frame := range slices.Backward(player.Frames) {
		if strings.HasPrefix(frame, wire.Prefix(wire.CallbackRequest)) {
			items, _ := luajson.Decoder{}.DecodeArray([]byte(frame)) // The host wrote it.
			return items[1]
		}
	}
	return rt.Int(0)
}
