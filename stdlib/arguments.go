package stdlib

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// argsFrom returns the arguments from the nth on, counting from 1. The slice is valid until the next push.
func argsFrom(t *rt.Thread, n int) []rt.Value {
	count := t.ArgCount()
	return t.Args()[min(n-1, count):count]
}

// nth returns values[n], or nil if there are too few values.
func nth(values []rt.Value, n int) rt.Value {
	if n < len(values) {
		return values[n]
	}
	return rt.Nil
}

// orDefault returns an optional argument, or the fallback if the script left the argument out.
func orDefault[T any](given *T, fallback T) T {
	if given != nil {
		return *given
	}
	return fallback
}

// readOptions fills a struct from an optional table, and refuses a wrong table with invalid_options.
func readOptions(t *rt.Thread, given rt.Value, options any) error {
	if rt.IsNil(given) {
		return nil
	}
	if err := t.FromValue(given, options); err != nil {
		return fmt.Errorf("%w: %w", errOptions, err)
	}
	return nil
}

// strictBool takes true or false, for the calls where a forgotten argument must not mean false.
func strictBool(given rt.Value) (bool, error) {
	on, isBool := given.Bool()
	if !isBool {
		return false, fmt.Errorf("%w: true or false expected, got %s", engine.ErrArgument, rt.TypeName(given))
	}
	return on, nil
}

// isFalse reports whether a value is false itself, for the switches that are on when they are left out.
func isFalse(v rt.Value) bool { return rt.RawEqual(v, rt.Bool(false)) }

func isFunction(v rt.Value) bool { return v.Kind() == rt.FunctionKind }

// checkFunction refuses, with the given reason, a value that is not a function.
func checkFunction(v rt.Value, refusal rt.Reason) error {
	if !isFunction(v) {
		return fmt.Errorf("%w: a function expected, got %s", refusal, rt.TypeName(v))
	}
	return nil
}

// checkRange refuses an option that was given and is out of its range.
func checkRange(name string, given *float64, least, most float64) error {
	if isOutside(given, least, most) {
		return fmt.Errorf("%w: %s must be from %g to %g", engine.ErrArgument, name, least, most)
	}
	return nil
}

// isOutside reports whether an option was given and is out of its range. NaN is outside every range.
func isOutside[N int | float64](given *N, least, most N) bool {
	if given == nil {
		return false
	}
	inside := *given >= least && *given <= most
	return !inside
}

// isOneLine reports whether a text has at most maxBytes and no control characters.
func isOneLine(line string, maxBytes int) bool {
	return len(line) <= maxBytes && !strings.ContainsFunc(line, unicode.IsControl)
}
