package annotations

import (
	"fmt"
	"strings"
	"testing"
)

const sample = `---@class Base
---@field id integer The key, which is | never reused.

---Some prose.
---@class (exact) Item: Base
---@field tags? (string|number)[]
---@field size "small"|'big'|nil
---@field [string] any

---@alias Mode
---| "on" # the usual one
---| "off"

---@alias Loop Loop|Mode

---@param item Item|{ at: table<string, number>, done?: fun(ok: boolean, ...): string }
---@param mode? Loop
---@overload fun(name: string): boolean, string?
function shop.add(item, mode) end

function shop.close() end
`

var forms = map[Kind]string{Named: "%s%s", Literal: "'%s%s'", List: "[%s%s]", Record: "{%s%s}", Function: "fun(%s%s)"}

// spell writes a type out to some depth, with the names of classes and aliases replaced.
func spell(d *Definitions, t *Type, depth int) string {
	var choices []string
	for _, choice := range d.Choices(t) {
		inner := ""
		if depth > 0 {
			inner = spellFields(d, choice.Fields, depth-1)
			if choice.Item != nil {
				inner += "*" + spell(d, choice.Item, depth-1)
			}
		}
		choices = append(choices, fmt.Sprintf(forms[choice.Kind], choice.Text, inner))
	}
	return strings.Join(choices, "|")
}

func spellFields(d *Definitions, fields []Field, depth int) (all string) {
	for _, f := range fields {
		separator := ":"
		if f.Optional {
			separator = "?"
		}
		all += f.Name + separator + spell(d, f.Type, depth) + " "
	}
	return all
}

func TestRead(t *testing.T) {
	d := Read(sample)
	var got []string
	for _, parameters := range append(d.Functions["shop.add"], d.Functions["shop.close"]...) {
		got = append(got, spellFields(d, parameters, 3))
	}
	want := "item:{tags?[*string|number] size?'small'|'big'|nil id:integer *any}" +
		"|{at:{*number} done?fun(ok:boolean ...:any ) } mode?'on'|'off' ;name:string ;"
	if joined := strings.Join(got, ";"); joined != want {
		t.Fatalf(" got %s\nwant %s", joined, want)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample)
	f.Add("---@class A: A, B\n---@class B: A\n---@param a A|{ [\nfunction f(a) end")
	f.Fuzz(func(t *testing.T, source string) {
		d := Read(source)
		for _, lists := range d.Functions {
			for _, parameter := range lists[0] {
				for _, choice := range d.Choices(parameter.Type) {
					if choice.Kind == Union {
						t.Fatalf("a union is left in %s", spell(d, parameter.Type, 1))
					}
				}
			}
		}
	})
}
