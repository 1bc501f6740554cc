package stub

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/readyroom/readyroom/internal/lua/syntax"
)

// What the names of functions and fields say of their values. A verb must end
// where a word of a camel-case name does, so that "issue" is no question.
var (
	makes    = verbs("create|spawn|adopt|attach|play|register|subscribe|on")
	asks     = verbs("is|has|can|exists")
	lists    = verbs("all|list|catalog|nearby|owned|search")
	looksUp  = verbs("get|find|current|closest|state|occupant|owner|driver")
	removes  = regexp.MustCompile(`^(remove|delete|destroy|despawn)$`)
	counts   = regexp.MustCompile(`^count|(Count|[bB]alance)$`)
	idField  = regexp.MustCompile(`^id$|Id$`)
	wordy    = regexp.MustCompile(`(?i)(name|label|record|model|kind|type|state|status|reason|text)$`)
	isPlace  = regexp.MustCompile(`(?i)(position|coords)$`)
	isCoord  = regexp.MustCompile(`^[xyz]$`)
	isSimple = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
)

func verbs(choices string) *regexp.Regexp {
	return regexp.MustCompile(`^(` + choices + `)($|[A-Z_])`)
}

// answer is the body of one function of a stand-in.
type answer struct {
	parameters string
	lines      []string
}

func returning(value string) answer { return answer{lines: []string{"return " + value}} }

// answerOf guesses what a function should give, from its name and from what scripts
// do with its result. It answers as an empty world in which every request succeeds.
func answerOf(name string, result *shape) answer {
	switch {
	case result.awaited != nil:
		return returning("resolved(" + valueOf(name, result.awaited, "true") + ")")
	case asks.MatchString(name):
		return returning("false")
	case result.isList, lists.MatchString(name) && len(result.fields) == 0:
		return returning("{}")
	case counts.MatchString(name):
		return returning("0")
	case looksUp.MatchString(name) && result.tested && !result.isNumber:
		nothing := returning(`nil, "not_found"`)
		if len(result.fields) > 0 {
			nothing.lines = append([]string{"-- When there is one, callers read " + valueOf(name, result, "")}, nothing.lines...)
		}
		return nothing
	case looksUp.MatchString(name):
		return returning(valueOf(name, result, "{}"))
	case makes.MatchString(name) && len(result.fields) == 0:
		return returning("nextId()")
	}
	return returning(valueOf(name, result, "true"))
}

// registryAnswer makes the usual functions of a namespace agree with each other, so that
// what `create` has made is there for `get` and `all`. It reports false for any other name.
func registryAnswer(name string, namespace *shape) (a answer, belongs bool) {
	if create := namespace.fields["create"]; create == nil || create.result == nil || len(create.result.fields) > 0 {
		return a, false
	}
	switch {
	case name == "create":
		thing := "{}"
		if get := namespace.fields["get"]; get != nil && get.result != nil {
			thing = tableOf(get.result)
		}
		return answer{"definition", []string{"return remember(" + thing + ", definition)"}}, true
	case name == "get":
		return answer{"id", []string{"return things[tonumber(id)]"}}, true
	case name == "exists":
		return answer{"id", []string{"return things[tonumber(id)] ~= nil"}}, true
	case name == "all":
		return returning("everything()"), true
	case removes.MatchString(name):
		return answer{"id", []string{"things[tonumber(id) or 0] = nil", "return true"}}, true
	}
	return a, false
}

// valueOf gives Lua for a value that scripts can use as they do, or the fallback if nothing is known of it.
func valueOf(name string, s *shape, fallback string) string {
	switch {
	case s.isText && len(s.fields) == 0, usesStringMethods(s):
		return quote(name)
	case isPlace.MatchString(name):
		return "{ x = 0.0, y = 0.0, z = 0.0 }"
	case len(s.fields) > 0, s.isList:
		return tableOf(s)
	case s.sample != "":
		return quote(s.sample)
	case idField.MatchString(name):
		return "1"
	case s.isNumber, isCoord.MatchString(name):
		return "0"
	case wordy.MatchString(name):
		return quote(name)
	}
	return fallback
}

// usesStringMethods reports a value on which a method is called. No function can be
// among the results of a stand-in, so only a string has any.
func usesStringMethods(s *shape) bool {
	for _, field := range s.fields {
		if field.result != nil {
			return true
		}
	}
	return false
}

func tableOf(s *shape) string {
	return constructor(s, func(_ int, name string, field *shape) string {
		if field.tested {
			return valueOf(name, field, "false")
		}
		return valueOf(name, field, "0")
	})
}

// dataOf gives Lua for constants of a namespace. Those that are most likely flags or
// an enumeration get a bit each, so that they differ and can be combined.
func dataOf(name string, s *shape) string {
	const bits = 62
	if len(s.fields) == 0 {
		return valueOf(name, s, "{}")
	}
	return constructor(s, func(at int, name string, field *shape) string {
		if len(field.fields) > 0 || field.isList {
			return dataOf(name, field)
		}
		return strconv.Itoa(1 << (at % bits))
	})
}

// constructor gives Lua for a table that has each field of a shape.
func constructor(s *shape, valueOf func(at int, name string, field *shape) string) string {
	var items []string
	for at, name := range s.fieldNames() {
		key := name
		if !isSimple.MatchString(name) || syntax.NewLexer("", name).Next().Kind != syntax.Identifier {
			key = "[" + quote(name) + "]"
		}
		items = append(items, key+" = "+valueOf(at, name, s.fields[name]))
	}
	if len(items) == 0 {
		return "{}"
	}
	return "{ " + strings.Join(items, ", ") + " }"
}

// quote gives a string as a literal of Lua.
func quote(text string) string {
	var out strings.Builder
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			fmt.Fprintf(&out, `\%03d`, b)
		} else {
			out.WriteByte(b)
		}
	}
	return `"` + out.String() + `"`
}
