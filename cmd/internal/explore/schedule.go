package explore

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/readyroom/readyroom/internal/wire"
)

const (
	// maxOnline limits the people who are on the server at once.
	maxOnline = 3
	// A schedule has between minMoves and maxMoves moves, and then a last wait.
	minMoves = 5
	maxMoves = 18
)

// Each use of a seed has its own stream of random numbers, so that one use does not shift another.
const (
	scheduleStream = 1
	castStream     = 2
	stockStream    = 3
)

// A schedule picks from these lists at random, so an item that is repeated is likelier.
var (
	// These lengths are in milliseconds. The longest waits outlast the default hold, and the longest possible one.
	waits     = []time.Duration{1, 2, 10, 40, 100, 100, 300, 600, 1000, 1000, 2500, 6000, 11000, 31000}
	lastWaits = []time.Duration{1500, 1500, 6000, 6000, 16000, 31000, 31000, 65000, 601000}
	delays    = []time.Duration{0, 200, 1000, 4000, 20000}

	// outages are the lengths of outage steps, of which 0 ends an outage and any other starts one.
	outages = []time.Duration{0, 1, 1}
	// weightFactors make a move absent, usual or common in one schedule.
	weightFactors = []int{0, 1, 1, 1, 2, 3}
	operatorVerbs = []string{"reload", "reload", "restart", "stop"}
	// Words are the likeliest arguments to be right, so they get the most tries.
	guessedShapes = []shape{
		noArguments, words, words, words, numbers, booleans, tableOfWords, tableOfWords, tableOfNumbers,
	}
)

// scheduler makes up the steps of one seed. It tracks what its steps should have done, so that most of them make
// sense when they are played.
type scheduler struct {
	*survey
	random *rand.Rand
	steps  []step

	// cast has those who may join, and newcomers counts how many of them have had their turn.
	cast      []person
	newcomers int
	// online and departed are in the order of joining and of leaving.
	online, departed []person
	spawned          map[person]bool
	// stopped has the resources that the operator has stopped, the earliest first.
	stopped []string
}

// move is a way to extend a schedule.
type move struct {
	// weight is how likely the move is in a usual schedule. It is 0 if the server offers nothing for it.
	weight int
	// needsPlayer says that someone must be online.
	needsPlayer bool
	add         func()
}

// schedule makes up the steps of a seed. Each seed has its own mix, in which some moves are common and others absent.
func (s *survey) schedule(seed uint64) []step {
	g := &scheduler{
		survey:  s,
		random:  rand.New(rand.NewPCG(seed, scheduleStream)),
		cast:    s.cast(seed),
		spawned: map[person]bool{},
	}
	if s.usesSQL {
		g.steps = stockSteps(seed)
	}

	var mix []move
	for _, m := range g.moves() {
		for range m.weight * oneOf(g.random, weightFactors) {
			mix = append(mix, m)
		}
	}
	mix = append(mix, move{add: g.arrive}) // No mix is without joins.

	for range minMoves + g.random.IntN(maxMoves-minMoves+1) {
		m := oneOf(g.random, mix)
		if m.needsPlayer && len(g.online) == 0 {
			g.arrive()
		} else {
			m.add()
		}
	}
	g.add(step{action: wait, length: g.lengthFrom(lastWaits)})
	return g.steps
}

// moves lists what can happen on this server.
func (g *scheduler) moves() []move {
	moves := []move{
		{weight: 2, add: g.arrive},
		{weight: 1, add: g.depart, needsPlayer: true},
		{weight: 2, add: g.reuseID, needsPlayer: true},
		{weight: 4, add: g.spawn, needsPlayer: true},
		{weight: 5, add: g.pause},
		{weight: 2 * min(len(g.sends), 3), add: g.sendKnown, needsPlayer: true},
		{weight: 2 * min(len(g.inputs), 3), add: g.sendGuess, needsPlayer: true},
		{weight: min(len(g.consoles), 2), add: g.typeAtConsole},
		{weight: min(len(g.resources), 1), add: g.changeResource},
	}
	if g.callbacks != nil {
		moves = append(moves, move{weight: 3, add: g.answerCallback, needsPlayer: true})
	}
	if g.simulatesGame {
		moves = append(moves, g.gameMoves()...)
	}
	if g.usesServices || g.usesOwnCalls || g.simulatesGame {
		moves = append(moves, move{weight: 2, add: g.changeDelay})
	}
	if g.usesServices {
		moves = append(moves, move{weight: 1, add: g.changeOutage})
	}
	return moves
}

// arrive has the next person join, or now and then someone who has left. It adds nothing if the server is full.
func (g *scheduler) arrive() {
	who := g.cast[g.newcomers%len(g.cast)]
	if len(g.departed) > 0 && g.oneTimeIn(6) {
		who = oneOf(g.random, g.departed)
	} else {
		g.newcomers++
	}
	if len(g.online) >= maxOnline || slices.Contains(g.online, who) {
		return
	}

	g.online = append(g.online, who)
	g.spawned[who] = false
	g.add(step{action: join, who: who})
}

func (g *scheduler) depart() {
	who := g.someone()
	g.online = slices.DeleteFunc(g.online, func(other person) bool { return other == who })
	g.departed = append(g.departed, who)
	g.add(step{action: leave, who: who})
}

// reuseID has someone join right after another has left, and so get their id.
func (g *scheduler) reuseID() {
	g.depart()
	g.arrive()
}

// spawn has a client announce that it is in the world. Now and then a client does so twice.
func (g *scheduler) spawn() {
	who := g.someone()
	if !g.spawned[who] || g.oneTimeIn(4) {
		g.spawned[who] = true
		g.add(step{action: send, who: who, text: wire.GameplayReady})
	}
}

func (g *scheduler) pause() { g.add(step{action: wait, length: g.lengthFrom(waits)}) }

func (g *scheduler) sendKnown() {
	sent := oneOf(g.random, g.sends)
	sent.who = g.someone()
	g.add(sent)
}

func (g *scheduler) sendGuess() { g.addGuess(send, oneOf(g.random, g.inputs)) }

func (g *scheduler) answerCallback() { g.addGuess(answer, g.callbacks) }

// addGuess adds a step in which someone's client sends made-up arguments.
func (g *scheduler) addGuess(kind action, in *input) {
	const variants = 1 << 16
	s := step{action: kind, who: g.someone(), text: in.event, input: in}
	s.guess.variant = g.random.IntN(variants)
	g.add(s.withShape(oneOf(g.random, guessedShapes)))
}

func (g *scheduler) typeAtConsole() { g.add(step{action: operate, text: oneOf(g.random, g.consoles)}) }

// changeResource reloads, restarts or stops a resource, or starts the one that has been stopped the longest.
func (g *scheduler) changeResource() {
	verb := oneOf(g.random, operatorVerbs)
	resource := oneOf(g.random, g.resources)
	startsInstead := len(g.stopped) > 0 && g.oneTimeIn(2) || slices.Contains(g.stopped, resource)
	if startsInstead {
		verb = "start"
		resource = g.stopped[0]
		g.stopped = g.stopped[1:]
	} else if verb == "stop" {
		g.stopped = append(g.stopped, resource)
	}
	g.add(step{action: operate, text: verb + " " + resource})
}

func (g *scheduler) changeDelay() {
	delayed := "SQL and HTTP"
	if g.usesOwnCalls {
		delayed = "SQL, HTTP and the program's slow calls"
	} else if g.simulatesGame {
		delayed = "SQL, HTTP and orders to the game"
	}
	g.add(step{action: slow, text: delayed, length: g.lengthFrom(delays)})
}

func (g *scheduler) changeOutage() { g.add(step{action: outage, length: oneOf(g.random, outages)}) }

func (g *scheduler) add(s step) { g.steps = append(g.steps, s) }

// someone picks a person who is online. It favours those who joined lately, since their joins are still going on.
func (g *scheduler) someone() person {
	count := len(g.online)
	return g.online[max(g.random.IntN(count), g.random.IntN(count))]
}

func (g *scheduler) oneTimeIn(times int) bool { return g.random.IntN(times) == 0 }

func (g *scheduler) lengthFrom(milliseconds []time.Duration) time.Duration {
	return oneOf(g.random, milliseconds) * time.Millisecond
}

func oneOf[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }
