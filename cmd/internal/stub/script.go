package stub

import (
	_ "embed" // for the helpers
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// helpers has one local of Lua in each paragraph, after those that it needs. Its last
// paragraph only keeps the linters from calling them unused.
//
//go:embed helpers.lua
var helpers string

var helperName = regexp.MustCompile(`(?m)^local (?:function )?(\w+)`)

// offering is one function, or one piece of data, of a stand-in.
type offering struct {
	name string // with dots, if it is in a table of the namespace
	lua  string
}

// script returns a stand-in's Lua: a heading, the helpers that it needs, and its offerings.
func script(heading string, offerings []offering) string {
	var paragraphs []string
	for _, o := range offerings {
		paragraphs = append(paragraphs, o.lua)
	}

	// Going backwards also finds the helpers that only a later helper needs.
	for _, helper := range slices.Backward(strings.Split(helpers, "\n\n")) {
		declared := helperName.FindStringSubmatch(helper)
		if declared == nil {
			continue
		}
		use := regexp.MustCompile(`\b` + declared[1] + `\b`)
		if slices.ContainsFunc(paragraphs, use.MatchString) {
			paragraphs = slices.Insert(paragraphs, 0, helper)
		}
	}
	return strings.Join(slices.Insert(paragraphs, 0, heading), "\n\n") + "\n"
}

func offerFunction(name string, a answer) offering {
	body := strings.Join(a.lines, "\n\t")
	return offering{name, fmt.Sprintf("offer(%s, function(%s)\n\t%s\nend)", quote(name), a.parameters, body)}
}

// namespaceOfferings lists what scripts use of a namespace, or of a table in one whose path is prefix.
func namespaceOfferings(prefix string, table *shape) (offerings []offering) {
	for _, name := range table.fieldNames() {
		field := table.fields[name]
		path := prefix + name
		switch {
		case field.result != nil:
			a, belongs := registryAnswer(name, table)
			if !belongs || prefix != "" {
				a = answerOf(name, field.result)
			}
			offerings = append(offerings, offerFunction(path, a))
		case hasFunctions(field):
			offerings = append(offerings, namespaceOfferings(path+".", field)...)
		default:
			lua := fmt.Sprintf("exports(%s, %s)", quote(path), dataOf(name, field))
			offerings = append(offerings, offering{name: path, lua: lua})
		}
	}
	return offerings
}

// hasFunctions reports whether scripts call anything inside a table, at any depth.
func hasFunctions(s *shape) bool {
	for _, field := range s.fields {
		if field.result != nil || hasFunctions(field) {
			return true
		}
	}
	return false
}

// exportOfferings lists the exports of a resource that scripts use.
func exportOfferings(resource *shape) (offerings []offering) {
	for _, name := range resource.fieldNames() {
		result := *resource.fields[name].call()
		result.awaited = nil // A promise does not cross an export.
		offerings = append(offerings, offerFunction(name, answerOf(name, &result)))
	}
	return offerings
}
