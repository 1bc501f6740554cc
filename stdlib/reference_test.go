package stdlib

import (
	"fmt"
	"strings"
	"sync"

	"github.com/readyroom/readyroom/internal/apidoc"
	"github.com/readyroom/readyroom/internal/engine"
)

const introduction = "# The Lua API\n\n" +
	"This page lists every function that a resource can call. To get started, read\n" +
	"[Writing a resource](resources.md).\n\n" +
	"A call that is used wrongly raises an error with its file and line. An expected failure returns\n" +
	"`nil, reason` or `false, reason` instead, and each entry lists the reasons that its function fails with.\n" +
	"For a missing permission, the reason is `permission_denied:NAME`.\n\n" +
	"This page is generated from `stdlib/api`.\n"

// joinChoices puts the choices of an alias on one line, where the description gives each a line of its own.
var joinChoices = strings.NewReplacer("\"\n---| ", "\"|", "\n---| ", " ")

// Described describes the standard API with the arena's.
var Described = sync.OnceValue(func() *apidoc.Description {
	return apidoc.Of(engine.NewLibrary(Install, InstallArena))
})

// Reference returns the API as a page of the manual.
func Reference() string {
	var out strings.Builder
	out.WriteString(introduction)
	for _, topic := range Described().Topics {
		opening, rest, _ := strings.Cut(joinChoices.Replace(topic), "\n\n")
		out.WriteString(describeTopic(opening))
		for paragraph := range strings.SplitSeq(rest, "\n\n") {
			out.WriteString(describe(strings.Split(strings.TrimSpace(paragraph), "\n")))
		}
	}
	return out.String()
}

// describeTopic turns the comment that opens a topic into a heading and the paragraphs below it.
func describeTopic(comment string) string {
	var text strings.Builder
	for line := range strings.Lines(comment) {
		text.WriteString(strings.TrimPrefix(strings.TrimPrefix(line, "--"), " "))
	}
	return "\n#" + strings.Replace(text.String(), "\n", "\n\n", 1) + "\n"
}

// describe turns one function, class or variable into Markdown.
func describe(lines []string) string {
	var prose []string
	tags := map[string][]string{}
	for _, line := range lines {
		if tagged, ok := strings.CutPrefix(line, "---@"); ok {
			tag, text, _ := strings.Cut(tagged, " ")
			tags[tag] = append(tags[tag], text)
		} else if text, ok := strings.CutPrefix(line, "---"); ok {
			prose = append(prose, text)
		}
	}
	last := lines[len(lines)-1]
	switch found := apidoc.Declaration.FindStringSubmatch(last); {
	case found != nil:
		if permissions := Described().Bindings[found[1]].Permissions; len(permissions) > 0 {
			prose = append(prose, fmt.Sprintf("Needs `%s`.", strings.Join(permissions, "` or `")))
		}
		for _, ability := range Described().Bindings[found[1]].Abilities {
			prose = append(prose, fmt.Sprintf("The game must have the ability `%s`.", ability))
		}
		prose = append(prose, alsoKnownAs(found[1])...)
		signature := fmt.Sprintf("%s(%s)", found[1], typed(tags["param"]))
		if len(tags["return"]) > 0 {
			signature += " -> " + strings.Join(tags["return"], ", ")
		}
		return fmt.Sprintf("\n**`%s`**\n%s\n", signature, strings.Join(prose, "\n"))
	case len(tags["field"]) > 0 && (len(prose) == 0 || strings.HasPrefix(last, "---")):
		return describeClass(tags["class"][0], tags["field"], prose)
	case len(tags["alias"]) > 0:
		name, meaning, _ := strings.Cut(tags["alias"][0], " ")
		return fmt.Sprintf("\nA `%s` is `%s`.%s\n", name, meaning, following(prose))
	case len(prose) > 0:
		name, _, _ := strings.Cut(last, " =")
		prose = append(prose, alsoKnownAs(name)...)
		return fmt.Sprintf("\n**`%s`**\n%s\n", name, strings.Join(prose, "\n"))
	}
	return ""
}

// describeClass gives a class on one line, or as a list if any of its fields is explained.
func describeClass(name string, fields, prose []string) string {
	var list strings.Builder
	isExplained := false
	for _, field := range fields {
		declared, explanation := cutExplanation(field)
		isExplained = isExplained || explanation != ""
		fmt.Fprintf(&list, "- `%s`%s\n", typed([]string{declared}), explanation)
	}
	if !isExplained {
		return fmt.Sprintf("\nA `%s` is `{ %s }`.%s\n", name, typed(fields), following(prose))
	}
	return fmt.Sprintf("\nA `%s` has these fields.%s\n\n%s", name, following(prose), &list)
}

// cutExplanation splits "name type Some words." before the space that follows the type.
func cutExplanation(field string) (declared, explanation string) {
	depth := 0
	for at := strings.IndexByte(field, ' ') + 1; at < len(field); at++ {
		switch c := field[at]; {
		case strings.IndexByte("({<", c) >= 0:
			depth++
		case strings.IndexByte(")}>", c) >= 0:
			depth--
		case c == ' ' && depth == 0 && field[at-1] != ':' && field[at-1] != ',':
			return field[:at], field[at:]
		}
	}
	return field, ""
}

// following gives the prose that comes after a type's definition.
func following(prose []string) string { return strings.Join(append([]string{""}, prose...), "\n") }

// typed turns "name type" pairs into "name: type, ...".
func typed(pairs []string) string {
	for n := range pairs {
		pairs[n] = strings.Replace(pairs[n], " ", ": ", 1)
	}
	return strings.Join(pairs, ", ")
}

func alsoKnownAs(name string) []string {
	if others := Described().Aliases[name]; len(others) > 0 {
		return []string{fmt.Sprintf("Also `%s`.", strings.Join(others, "`, `"))}
	}
	return nil
}
