package explore

import (
	"fmt"
	"slices"

	rt "github.com/readyroom/readyroom/runtime"
)

// shape is the type of some made-up arguments.
type shape int

const (
	noArguments shape = iota
	words
	numbers
	booleans
	tableOfWords
	tableOfNumbers
	shapeCount
)

// guess chooses the made-up arguments of an input.
type guess struct {
	shape shape
	// variant is any number, from which the word and the number in the arguments are picked.
	variant int
}

// input is a way for clients to reach a resource, whose arguments nobody has described.
type input struct {
	// event is the event that the client sends. It is "" for the answer to a callback.
	event string
	// command is the name of a chat command, or "" if the input is not one.
	command string
	// arity is the number of arguments that the event's handlers take.
	arity int
	// words and fields come from the resource's source, and are what arguments are made of.
	words, fields []string
}

// arguments makes up what a client sends.
func (in *input) arguments(g guess) []rt.Value {
	const largestNumber = 3
	word := in.words[g.variant%len(in.words)]
	number := 1 + g.variant%largestNumber
	if in.command != "" {
		return []rt.Value{rt.String(in.commandLine(g.shape, word, number))}
	}

	var argument rt.Value
	switch g.shape {
	case words:
		argument = rt.String(word)
	case numbers:
		argument = rt.Int(number)
	case booleans:
		argument = rt.Bool(true)
	case tableOfWords:
		argument = in.table(word)
	case tableOfNumbers:
		argument = in.table(number)
	default:
		return nil
	}
	return slices.Repeat([]rt.Value{argument}, in.arity)
}

// commandLine returns the line of chat that runs the command. Two words stand in for a table.
func (in *input) commandLine(s shape, word string, number int) string {
	switch s {
	case words:
		return fmt.Sprintf("/%s %s", in.command, word)
	case numbers:
		return fmt.Sprintf("/%s %d", in.command, number)
	case booleans:
		return fmt.Sprintf("/%s on", in.command)
	case tableOfWords:
		return fmt.Sprintf("/%s %s 1", in.command, word)
	case tableOfNumbers:
		return fmt.Sprintf("/%s 1 %s", in.command, word)
	default:
		return "/" + in.command
	}
}

// table returns a table that has the same value in each field that the resource reads.
func (in *input) table(value any) rt.Value {
	fields := map[string]any{}
	for _, name := range in.fields {
		fields[name] = value
	}
	return rt.ToValue(fields)
}
