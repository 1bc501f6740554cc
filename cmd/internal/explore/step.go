package explore

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/readyroom/readyroom/internal/lua/luajson"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

// action is the kind of a step.
type action int

const (
	join    action = iota // A person connects.
	leave                 // A person disconnects.
	send                  // A client sends an event.
	answer                // A client answers its latest callback.
	wait                  // Time passes.
	operate               // The operator types a console line.
	slow                  // SQL and HTTP get another delay.
	outage                // SQL and HTTP begin to fail, or work again.
	stock                 // The database gets made-up rows.

	// These happen only in a simulated game.
	reattach   // The game attaches again, as after a restart of either side.
	die        // A person dies.
	chooseSide // A person picks a side.
	endMap     // The map ends.
	cause      // The game sends an event of its own about a person.
)

func (a action) isInGame() bool { return a >= reattach }

// step is one thing that happens in a schedule.
type step struct {
	action
	// who is the person who acts, or the zero value for a step that no player takes.
	who person
	// text is the event, the console line, the side, or what a delay applies to.
	text string
	args []rt.Value
	// length is the length of a wait or a delay. For an outage, 0 ends it and any other length starts it.
	length time.Duration
	// input and guess say how args were made up. The input is nil if they were not.
	input *input
	guess guess
	// stocking says which made-up rows a stock step puts in the database.
	stocking stocking
	// scores are those of the sides ct and t at the end of a map.
	scores [2]int
	// id is the id that a joiner got, once the step has been played.
	id int
}

// withShape returns the step with made-up arguments of another shape.
func (s step) withShape(shape shape) step {
	s.guess.shape = shape
	s.args = s.input.arguments(s.guess)
	return s
}

// seconds returns a length of time as a story has it, such as "40 ms" or "2.5 s".
func seconds(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return strconv.FormatFloat(d.Seconds(), 'f', -1, 64) + " s"
}

// arguments returns the step's arguments as write spells them, with a comma before each.
func (s step) arguments(write func(rt.Value) string) (list string) {
	for _, arg := range s.args {
		list += ", " + write(arg)
	}
	return list
}

func asJSON(v rt.Value) string {
	data, _ := luajson.Encoder{MaxBytes: math.MaxInt, MendText: true}.Append(nil, v)
	return string(data)
}

// asLua returns a value as Lua source. JSON serves for that, except for tables, nil and \u escapes.
func asLua(v rt.Value) string {
	if rt.IsNil(v) {
		return "nil"
	}
	encoded := asJSON(v)
	_, isTable := rt.AsTable(v)
	if isTable || strings.Contains(encoded, `\u`) {
		return "json.decode([==[" + encoded + "]==])"
	}
	return encoded
}

// tell returns the step as a line of a story.
func (s step) tell() string {
	args := strings.TrimPrefix(s.arguments(asJSON), ", ")
	switch {
	case s.isInGame():
		return s.tellInGame()
	case s.action == join && s.id != 0:
		return fmt.Sprintf("%s joins as player %d", s.who.introduction(), s.id)
	case s.action == join:
		return s.who.introduction() + " connects"
	case s.action == leave:
		return s.who.name + " leaves"
	case s.action == answer:
		return fmt.Sprintf("%s's client answers the callback (%s)", s.who.name, args)
	case s.action == send && s.text == wire.GameplayReady:
		return s.who.name + " spawns"
	case s.action == send && s.text == wire.ChatSubmit:
		return fmt.Sprintf("%s types %s", s.who.name, args)
	case s.action == send:
		return fmt.Sprintf("%s's client sends %s(%s)", s.who.name, s.text, args)
	case s.action == wait:
		return seconds(s.length) + " pass"
	case s.action == operate:
		return "the operator types: " + s.text
	case s.action == slow:
		return fmt.Sprintf("%s now take %s longer", s.text, seconds(s.length))
	case s.length > 0:
		return "SQL and HTTP begin to fail"
	}
	return "SQL and HTTP work again"
}

// code returns the step as a line of a test.
func (s step) code() string {
	who := s.who.variable()
	name := asLua(rt.String(s.who.name))
	text := asLua(rt.String(s.text))
	switch {
	case s.isInGame():
		return s.codeInGame()
	case s.action == join && s.who.identifier == "sim:"+s.who.name:
		return fmt.Sprintf("%s = server.join(%s)", who, name)
	case s.action == join:
		return fmt.Sprintf("%s = server.join(%s, { identifier = %s })", who, name, asLua(rt.String(s.who.identifier)))
	case s.action == leave:
		return who + ":leave()"
	case s.action == answer:
		return fmt.Sprintf("%s:answer(%s)", who, strings.TrimPrefix(s.arguments(asLua), ", "))
	case s.action == send && s.text == wire.GameplayReady:
		return who + ":spawn()"
	case s.action == send:
		return fmt.Sprintf("%s:emit(%s%s)", who, text, s.arguments(asLua))
	case s.action == wait:
		return fmt.Sprintf("server.advance(%d)", s.length.Milliseconds())
	case s.action == operate:
		return fmt.Sprintf("server.console(%s)", text)
	case s.action == slow:
		return fmt.Sprintf("server.slow(%d)", s.length.Milliseconds())
	}
	return fmt.Sprintf("server.outage(%t)", s.length > 0)
}
