package explore

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/readyroom/readyroom/internal/wire"
)

const maxAtOnce = 3

// The lengths of waits and delays, in milliseconds. The longest outlast the default and the longest hold.
var (
	waits     = []time.Duration{1, 2, 10, 40, 100, 100, 300, 600, 1000, 1000, 2500, 6000, 11000, 31000}
	lastWaits = []time.Duration{1500, 1500, 6000, 6000, 16000, 31000, 31000, 65000, 601000}
	delays    = []time.Duration{0, 200, 1000, 4000, 20000}
)

// schedule makes up the steps of a seed. Each seed has its own mix, in which some
// kinds of step are common and others absent.
func (s *survey) schedule(seed uint64) (steps []step) {
	random := rand.New(rand.NewPCG(seed, 1))
	people := s.cast(seed)
	if s.queries {
		steps = stockSteps(seed)
	}
	var here, gone []person
	next, spawned, stopped := 0, map[person]bool{}, []string(nil)
	add := func(one step) { steps = append(steps, one) }
	someone := func() person { return here[max(random.IntN(len(here)), random.IntN(len(here)))] }
	arrive := func() {
		who := people[next%len(people)]
		if len(gone) > 0 && random.IntN(6) == 0 {
			who = oneOf(random, gone)
		} else {
			next++
		}
		if len(here) < maxAtOnce && !slices.Contains(here, who) {
			here, spawned[who] = append(here, who), false
			add(step{action: join, who: who})
		}
	}
	depart := func() {
		who := someone()
		here, gone = slices.DeleteFunc(here, func(other person) bool { return other == who }), append(gone, who)
		add(step{action: leave, who: who})
	}
	guess := func(kind action, in *input) {
		// Words are the likeliest to be right, so they get the most tries.
		add(step{action: kind, who: someone(), text: in.event, input: in, guess: random.IntN(1<<16) * shapes}.
			withGuess(oneOf(random, []int{noArguments, words, words, words, numbers, booleans, tableOfWords, tableOfWords, tableOfNumbers})))
	}
	type move struct {
		weight       int
		needsSomeone bool
		make         func()
	}
	moves := []move{
		{2, false, arrive},
		{1, true, depart},
		{2, true, func() { depart(); arrive() }},
		{4, true, func() {
			if who := someone(); !spawned[who] || random.IntN(4) == 0 {
				spawned[who] = true
				add(step{action: send, who: who, text: wire.GameplayReady})
			}
		}},
		{5, false, func() { add(step{action: wait, length: oneOf(random, waits) * time.Millisecond}) }},
		{2 * min(len(s.sends), 3), true, func() {
			one := oneOf(random, s.sends)
			one.who = someone()
			add(one)
		}},
		{2 * min(len(s.inputs), 3), true, func() { guess(send, oneOf(random, s.inputs)) }},
		{min(len(s.consoles), 2), false, func() { add(step{action: operate, text: oneOf(random, s.consoles)}) }},
		{min(len(s.resources), 1), false, func() {
			verb, resource := oneOf(random, []string{"reload", "reload", "restart", "stop"}), oneOf(random, s.resources)
			if len(stopped) > 0 && random.IntN(2) == 0 || slices.Contains(stopped, resource) {
				verb, resource, stopped = "start", stopped[0], stopped[1:]
			} else if verb == "stop" {
				stopped = append(stopped, resource)
			}
			add(step{action: operate, text: verb + " " + resource})
		}},
	}
	if s.callbacks != nil {
		moves = append(moves, move{3, true, func() { guess(answer, s.callbacks) }})
	}
	if s.awaits {
		moves = append(moves,
			move{2, false, func() { add(step{action: slow, length: oneOf(random, delays) * time.Millisecond}) }},
			move{1, false, func() { add(step{action: outage, length: time.Duration(min(random.IntN(3), 1))}) }})
	}
	var urn []move
	for _, m := range moves {
		urn = append(urn, slices.Repeat([]move{m}, m.weight*oneOf(random, []int{0, 1, 1, 1, 2, 3}))...)
	}
	urn = append(urn, moves[0])
	for count := 5 + random.IntN(14); count > 0; count-- {
		if m := oneOf(random, urn); m.needsSomeone && len(here) == 0 {
			arrive()
		} else {
			m.make()
		}
	}
	return append(steps, step{action: wait, length: oneOf(random, lastWaits) * time.Millisecond})
}

func oneOf[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }
