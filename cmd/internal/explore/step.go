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

type action int

const (
	join action = iota
	leave
	send
	answer // the latest callback
	wait
	operate // a console line
	slow
	outage
	stock // the database with made-up rows
)

// step is one thing that happens in a schedule.
type step struct {
	action
	who    person
	text   string // the event or the console line
	args   []rt.Value
	length time.Duration // of a wait or a delay; for an outage, 0 ends it
	// input is set when the arguments are a guess.
	input *input
	guess int
	// stocking says which made-up rows a stock step puts in the database.
	stocking stocking
	// id is the one that a joiner got, once the step has been played.
	id int
}

// withGuess gives the step with another kind of made-up arguments.
func (s step) withGuess(shape int) step {
	s.guess = shape + s.guess/shapes*shapes
	s.args = s.input.arguments(s.guess)
	return s
}

func seconds(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return strconv.FormatFloat(d.Seconds(), 'f', -1, 64) + " s"
}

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

// asLua writes a value as source.
func asLua(v rt.Value) string {
	if _, isTable := rt.AsTable(v); isTable || strings.Contains(asJSON(v), `\u`) {
		return "json.decode([==[" + asJSON(v) + "]==])"
	} else if rt.IsNil(v) {
		return "nil"
	}
	return asJSON(v)
}

// tell gives the step as a story has it.
func (s step) tell() string {
	args := strings.TrimPrefix(s.arguments(asJSON), ", ")
	switch {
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
		return fmt.Sprintf("SQL and HTTP now take %s longer", seconds(s.length))
	case s.length > 0:
		return "SQL and HTTP begin to fail"
	}
	return "SQL and HTTP work again"
}

// code gives the step as a line of a test.
func (s step) code() string {
	who, text := s.who.variable(), asLua(rt.String(s.text))
	switch {
	case s.action == join && s.who.identifier == "sim:"+s.who.name:
		return fmt.Sprintf("%s = server.join(%s)", who, asLua(rt.String(s.who.name)))
	case s.action == join:
		return fmt.Sprintf("%s = server.join(%s, { identifier = %s })", who, asLua(rt.String(s.who.name)), asLua(rt.String(s.who.identifier)))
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
