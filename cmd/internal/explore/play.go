package explore

import (
	"fmt"
	"regexp"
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

// The kinds of fault, as reports name them.
const (
	placedWhileHeld = "a placement while another resource holds the player"
	placedBodiless  = "a placement before the player has a body"
	staleRelease    = "a release meant for one player opens the gate of the id's next owner"
	neverReleases   = "a participant never releases"
	uncaught        = "an uncaught Lua error"
	runaway         = "an exhausted budget"
	unloadable      = "a resource does not start"
	invariant       = "a failed invariant"
)

// Work is counted and never timed, so that a run is the same on any machine.
// Its unit is about a nanosecond.
const (
	workPerInstruction       = 4
	workPerTracedInstruction = 14
	workPerTurn              = 1200
	workPerLoad              = 25_000
)

// fault is something wrong that a play met.
type fault struct {
	kind, site, resource string
	message              string
	step                 int // the number of steps that had begun
	at                   time.Duration
	victim               string // the name of the player whose gate was opened
	// fix is the advice that fits what the play saw, if any does.
	fix string
	// doubtful says that it may come of nothing but a made-up row.
	doubtful bool
}

var digits = regexp.MustCompile(`\d+`)

// key is equal for two meetings with the same fault.
func (f fault) key() string {
	if f.kind == uncaught {
		return f.kind + f.site + digits.ReplaceAllString(f.message, "")
	}
	return f.kind + f.site
}

// release is a hold that a script cleared.
type release struct {
	fault
	join     int // the number of the player among the rig's
	suspects bool
}

// play is one run of some steps on a fresh host.
type play struct {
	*rig.Rig
	session  *luatest.Session
	unusable error // why the explore files cannot be used
	playOptions

	played   []step // as they turned out
	online   map[person]*sim.Player
	faults   []fault
	releases []release
	// botched has, by resource, a release that was refused and left its player held.
	botched map[string]fault
	halted  bool
	// letThrough names the resources whose reload dropped a hold that the new code did not take again.
	letThrough []string

	schema  *schema
	madeUp  []madeUpAnswer
	reached *reached // nil unless the play is traced
}

// playOptions say how steps are played.
type playOptions struct {
	// patience is the work after which waits are cut short; 0 never cuts them.
	patience int64
	// traced records which landmarks are reached.
	traced bool
	// freshIDs gives no player an id that another has had.
	freshIDs bool
}

func (e *explorer) begin(seed uint64, options playOptions) *play {
	p := &play{Rig: e.plan.New(), playOptions: options, online: map[person]*sim.Player{}, schema: e.schema}
	if options.traced {
		p.reached = e.landmarks.trace(p.Rig)
	}
	p.Recorder.Level = zap.FatalLevel
	p.Settings.Simulation.Seed = seed
	p.TurnOn()
	p.Prepare = func(h *engine.Host) {
		h.FreshIDs = options.freshIDs
		*engine.Shared[*reached](h) = p.reached
		h.Hooks.Refused.Add(p.noteRefusal)
		h.Hooks.Released.Add(p.noteRelease)
		h.Hooks.Failed.Add(p.noteFailure)
	}
	if len(e.files) > 0 {
		p.session = luatest.NewSession(e.plan, e.files, nil)
		p.session.Use(p.Rig)
		if err := p.session.Explore("begin"); err != nil {
			p.unusable = err
		}
	}
	p.Start()
	for _, r := range p.Resources() {
		if r.Err != nil && r.Errors == 0 {
			p.noteMessage(unloadable, r.Name, r.Err.Error())
		}
	}
	p.checkInvariants()
	return p
}

func (p *play) close() {
	p.halted = true
	p.Close()
	if p.session != nil {
		p.session.Close()
	}
}

// faultNow gives a fault at the present step and time.
func (p *play) faultNow(kind, site, resource, message string) fault {
	return fault{kind: kind, site: site, resource: resource, message: message, step: len(p.played), at: p.Loop.Now()}
}

func (p *play) note(kind, site, resource, message, fix string) {
	f := p.faultNow(kind, site, resource, message)
	f.fix = fix
	f.doubtful = len(p.madeUp) > 0 && (kind == uncaught || kind == runaway || kind == invariant)
	if !p.halted && !slices.ContainsFunc(p.faults, func(seen fault) bool { return seen.key() == f.key() }) {
		p.faults = append(p.faults, f)
	}
}

var placed = regexp.MustCompile(`(?s)^(.*?:\d+): (.*)`)

// noteMessage notes a fault whose message starts with its place.
func (p *play) noteMessage(kind, resource, message string) {
	site := resource + "/open77.lua:1"
	if parts := placed.FindStringSubmatch(message); parts != nil {
		site, message = parts[1], parts[2]
	}
	p.note(kind, site, resource, message, "")
}

func (p *play) noteFailure(failure engine.Failure) {
	switch resource := failure.Task.Instance.Name(); {
	case failure.Err.Stop != rt.NotStopped:
		// The line at which a loop is stopped is a matter of chance, so the fault is its task's.
		p.note(runaway, failure.Task.Site().String(), resource, failure.Message, runawayFix(failure.Err.Stop))
		p.halted = true
	case !p.Guessed:
		p.noteMessage(uncaught, resource, failure.Message)
	}
}

func (p *play) noteRefusal(call engine.GateCall) {
	task, player := engine.TaskOf(call.Thread), p.Player(call.Gate.Player)
	resource := task.Instance.Name()
	kind, whom, fix := placedBodiless, "whose client is not in the world yet", fixAwaitBody
	if holder := call.Gate.HolderOtherThan(resource); holder != "" {
		kind, whom, fix = placedWhileHeld, "whom "+holder+" still holds", fixAwaitReady
	}
	if cause := task.Cause; cause != nil && cause != player && cause.ID == player.ID {
		fix = fixCompareSession
	}
	message := fmt.Sprintf("%s places %s, %s", resource, player.Name, whom)
	p.note(kind, call.Thread.Site().String(), resource, message, fix)
}

func (p *play) noteRelease(call engine.GateCall) {
	task := engine.TaskOf(call.Thread)
	resource, site := task.Instance.Name(), call.Thread.Site().String()
	if call.Refusal != "" {
		if cause := task.Cause; cause != nil && cause.Gate != nil && cause.Gate.IsHeldBy(resource) && p.botched[resource].kind == "" {
			if p.botched == nil {
				p.botched = map[string]fault{}
			}
			p.botched[resource] = p.faultNow(neverReleases, site, resource, fmt.Sprintf("this release fails with %s", call.Refusal))
		}
		return
	}
	owner := p.Player(call.Gate.Player)
	// While Join is running, the newcomer is not among the rig's players yet.
	r := release{join: slices.IndexFunc(append(p.Players, nil), func(other *sim.Player) bool { return other == nil || other.Player == owner })}
	r.fault = p.faultNow(staleRelease, site, resource, "")
	r.fix = fixPassSession
	if call.Stamped {
		r.fix = fixKeepSession
	}
	earlierPlayers := p.Players[:r.join]
	if task.Instance.Stopping() || p.Closing() {
		earlierPlayers = nil // The hold was about to go anyway.
	}
	for _, earlier := range earlierPlayers {
		if earlier.ID == owner.ID && earlier.Identifier != owner.Identifier && (!call.Stamped || task.Cause == earlier.Player) {
			r.suspects, r.victim = true, owner.Name
			r.message = fmt.Sprintf("%s releases player %d for %s, and so lets %s through", resource, owner.ID, earlier.Name, owner.Name)
		}
	}
	p.releases = append(p.releases, r)
}

func (p *play) checkInvariants() {
	if p.session != nil && p.unusable == nil && !p.halted {
		if err := p.session.Explore("check"); err != nil {
			p.noteMessage(invariant, "", err.Error())
		}
	}
}

func (p *play) work() int64 {
	work := int64(p.Loop.Turn())*workPerTurn + 4*workPerLoad
	perInstruction := int64(workPerInstruction)
	if p.Lines != nil {
		perInstruction = workPerTracedInstruction
	}
	for _, r := range p.Resources() {
		work += r.Instructions*perInstruction + int64(r.Loads())*workPerLoad
	}
	if p.session != nil {
		work += 4*workPerLoad + p.session.Instructions()*workPerInstruction
	}
	return work
}

// play leaves out the steps that make no sense by the time they come.
func (p *play) play(steps []step) {
	for _, s := range steps {
		player := p.online[s.who]
		if isOn := player != nil && player.Gone == ""; p.halted || s.who.name != "" && isOn == (s.action == join) {
			continue
		}
		p.played = append(p.played, s)
		p.take(&p.played[len(p.played)-1], player)
		p.checkInvariants()
	}
}

func (p *play) take(s *step, player *sim.Player) {
	switch s.action {
	case join:
		p.online[s.who] = p.Join(s.who.name, s.who.identifier, 0)
		s.id = p.online[s.who].ID
	case leave:
		player.Leave()
	case send:
		_ = player.Emit(s.text, s.args...) // the survey has checked the arguments
	case answer:
		_ = player.Emit(wire.CallbackResponse, append([]rt.Value{lastCallback(player), rt.Bool(true)}, s.args...)...)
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
	}
}

func (p *play) wait(length time.Duration) (waited time.Duration) {
	for stride := 50 * time.Millisecond; waited < length && !p.halted; stride = min(2*stride, 10*time.Second) {
		p.Loop.Advance(min(stride, length-waited))
		waited += min(stride, length-waited)
		if p.patience > 0 && p.work() > p.patience {
			break
		}
	}
	return waited
}

func lastCallback(player *sim.Player) rt.Value {
	for _, frame := range slices.Backward(player.Frames) {
		if strings.HasPrefix(frame, wire.Prefix(wire.CallbackRequest)) {
			items, _ := luajson.Decoder{}.DecodeArray([]byte(frame))
			return items[1]
		}
	}
	return rt.Int(0)
}

// run plays steps on a fresh host. A release that may have been meant for an id's
// last owner was so if, with no id reused, the same player is released later or never.
func (e *explorer) run(seed uint64, steps []step, options playOptions) (p *play, work int64) {
	p = e.begin(seed, options)
	p.play(steps)
	work = p.work()
	p.close()
	if !slices.ContainsFunc(p.releases, func(r release) bool { return r.suspects }) {
		return p, work
	}
	twin := e.begin(seed, playOptions{freshIDs: true})
	twin.play(p.played)
	twin.close()
	for _, r := range p.releases {
		if r.suspects && !slices.ContainsFunc(twin.releases, func(other release) bool {
			return other.join == r.join && other.resource == r.resource && other.at <= r.at
		}) {
			p.faults = append(p.faults, r.fault)
		}
	}
	return p, 2 * work
}
