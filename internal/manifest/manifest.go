// Package manifest reads open77.lua. The file looks like Lua but is never run:
// it is a list of `key "value"` and `keys { "a", "b" }`.
package manifest

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/bmatcuk/doublestar/v4"

	"github.com/readyroom/readyroom/internal/lua/syntax"
	"github.com/readyroom/readyroom/internal/text"
)

const (
	// FileName marks a folder as a resource.
	FileName = "open77.lua"
	// MaxBytes limits the file.
	MaxBytes = 256 << 10
)

// Entry is one value, with its place in the file.
type Entry struct {
	syntax.Pos
	Value string
}

// Dependency is a resource that must be running first.
type Dependency struct {
	syntax.Pos
	Name     string
	Versions *semver.Constraints // nil for any
}

// Manifest is a parsed open77.lua.
type Manifest struct {
	File         string
	Version      string
	AutoStart    bool
	Scripts      []Entry // globs: the shared ones, then the server's
	Dependencies []Dependency
	// Namespace is the field of Open77 that the resource's exports make, or has no Value.
	Namespace Entry
	// StandIn marks a resource that only imitates a part of the game.
	StandIn bool
	// Entries has every value by the singular form of its key.
	Entries map[string][]Entry
	// Ignored lists the keys that mean nothing to a Readyroom host.
	Ignored []string
}

// Values gives those of a key, in either its singular or plural form.
func (m *Manifest) Values(key string) []string {
	var values []string
	for _, entry := range m.Entries[singular(key)] {
		values = append(values, entry.Value)
	}
	return values
}

// DependsOn reports whether a resource is among the declared dependencies.
func (m *Manifest) DependsOn(resource string) bool {
	return slices.ContainsFunc(m.Dependencies, func(d Dependency) bool { return d.Name == resource })
}

// CutShared splits a path such as "@lib/util.lua", which names a file of another
// resource. For any other path it reports false.
func CutShared(name string) (resource, file string, shared bool) {
	name, shared = strings.CutPrefix(name, "@")
	if !shared {
		return "", name, false
	}
	resource, file, _ = strings.Cut(name, "/")
	return resource, file, true
}

// Fault makes an error about a place in the file.
func (m *Manifest) Fault(at syntax.Pos, format string, args ...any) error {
	return &syntax.Error{File: m.File, Pos: at, Message: fmt.Sprintf(format, args...)}
}

var (
	// Keys that the host reads, or that an Open77 client does.
	known = strings.Fields(`resource version open77_version auto_start reload_policy dependency dependencies
		permission permissions shared_script shared_scripts server_script server_scripts client_script client_scripts
		server_export server_exports export exports file files web_file web_files web_ui_page ui_page
		web_ui_auto_create loadscreen pause_menu_logo preload_mod preload_mods controller_command controller_commands
		namespace stand_in`)
	// Keys that are taken without being mistaken for a misspelling.
	harmless = strings.Fields(`fx_version game games lua54 use_experimental_fxv2_oal author description
		provide provides escrow escrow_ignore name license repository`)
)

// Keys lists those that a manifest may have.
func Keys() []string { return slices.Concat(known, harmless) }

func singular(key string) string {
	if key == "dependencies" {
		return "dependency"
	}
	if short := strings.TrimSuffix(key, "s"); slices.Contains(known, short) {
		return short
	}
	return key
}

// Parse reads the manifest of the resource in a folder called name. The error,
// if any, is a *syntax.Error.
func Parse(name, source string) (m *Manifest, err error) {
	defer syntax.Catch(&err)
	p := parser{Manifest: &Manifest{File: path.Join(name, FileName), Version: "0.0.0", Entries: map[string][]Entry{}}}
	p.lexer = syntax.NewLexer(p.File, source)
	for p.advance(); p.token.Kind != syntax.EOF; {
		p.directive()
	}
	p.interpret(name)
	return p.Manifest, nil
}

type parser struct {
	*Manifest
	lexer *syntax.Lexer
	token syntax.Token
}

func (p *parser) fail(at syntax.Pos, format string, args ...any) { panic(p.Fault(at, format, args...)) }

func (p *parser) advance() { p.token = p.lexer.Next() }

func (p *parser) accept(kinds ...syntax.Kind) bool {
	found := slices.Contains(kinds, p.token.Kind)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) directive() {
	key := p.token
	if !p.accept(syntax.Identifier) {
		p.fail(key.Pos, `expected a key such as server_script, not '%.40s'; a manifest is a list of key "value" lines and is never run`, key.Source)
	}
	if !slices.Contains(known, key.Source) {
		if hint := text.Suggest(key.Source, known); hint != "" && !slices.Contains(harmless, key.Source) {
			p.fail(key.Pos, "unknown key '%s'%s", key.Source, hint)
		}
		p.Ignored = append(p.Ignored, key.Source)
	}
	inParentheses := p.accept(syntax.LeftParen)
	if p.accept(syntax.LeftBrace) {
		for !p.accept(syntax.RightBrace) {
			p.value(key.Source)
			if !p.accept(syntax.Comma, syntax.Semicolon) && p.token.Kind != syntax.RightBrace {
				p.fail(p.token.Pos, "expected ',' or '}' in the list of '%s' from line %d", key.Source, key.Line)
			}
		}
	} else {
		p.value(key.Source)
	}
	if inParentheses && !p.accept(syntax.RightParen) {
		p.fail(p.token.Pos, "expected ')' after the value of '%s'", key.Source)
	}
	p.accept(syntax.Comma, syntax.Semicolon)
}

func (p *parser) value(key string) {
	entry := Entry{p.token.Pos, p.token.Source}
	if p.token.Kind == syntax.Quoted {
		entry.Value = p.token.Text
	}
	if !p.accept(syntax.Quoted, syntax.True, syntax.False, syntax.Numeral) {
		p.fail(entry.Pos, `expected a value in quotes, as in %s "value", not '%.40s'`, key, entry.Value)
	}
	p.Entries[singular(key)] = append(p.Entries[singular(key)], entry)
}

func (p *parser) interpret(name string) {
	slices.Sort(p.Ignored)
	p.Ignored = slices.Compact(p.Ignored)
	for _, entry := range p.Entries["resource"] {
		if entry.Value != name {
			p.fail(entry.Pos, "the resource is called %q here, but its folder is %q", entry.Value, name)
		}
	}
	for _, entry := range p.Entries["version"] {
		p.Version = entry.Value
	}
	p.AutoStart = p.flag("auto_start", true)
	p.StandIn = p.flag("stand_in", false)
	for _, entry := range p.Entries["namespace"] {
		p.namespace(entry)
	}
	for _, entry := range p.Entries["dependency"] {
		p.Dependencies = append(p.Dependencies, p.dependency(entry))
	}
	for _, entry := range slices.Concat(p.Entries["shared_script"], p.Entries["server_script"]) {
		p.Scripts = append(p.Scripts, p.script(entry))
	}
}

// flag gives the last value of a key that is true or false.
func (p *parser) flag(key string, value bool) bool {
	for _, entry := range p.Entries[key] {
		if entry.Value != "true" && entry.Value != "false" {
			p.fail(entry.Pos, "%s must be true or false", key)
		}
		value = entry.Value == "true"
	}
	return value
}

var namespaceName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]{0,63}$`)

func (p *parser) namespace(entry Entry) {
	if !namespaceName.MatchString(entry.Value) {
		p.fail(entry.Pos, `the namespace %q must be one word, as in namespace "vehicles" for Open77.vehicles`, entry.Value)
	}
	if p.Namespace.Value != "" {
		p.fail(entry.Pos, "a resource has one namespace, and line %d has named it", p.Namespace.Line)
	}
	p.Namespace = entry
}

func (p *parser) script(entry Entry) Entry {
	glob := path.Clean(strings.ReplaceAll(entry.Value, `\`, "/"))
	owner, _, shared := CutShared(glob)
	switch extension := strings.ToLower(path.Ext(glob)); {
	case shared && !p.DependsOn(owner):
		p.fail(entry.Pos, "cross_resource_include_refused:%s (to load its files, add this line: dependency %q)", entry.Value, owner)
	case !fs.ValidPath(glob) || strings.Contains(glob, ":") || strings.Contains("/"+entry.Value, "/../"):
		p.fail(entry.Pos, "the script %q must be a path inside the resource's folder", entry.Value)
	case !doublestar.ValidatePattern(glob):
		p.fail(entry.Pos, "%q is not a valid glob", entry.Value)
	case extension != ".lua" && !strings.HasSuffix(glob, "*"):
		p.fail(entry.Pos, "the script %q is not a .lua file", entry.Value)
	}
	return Entry{entry.Pos, glob}
}

func (p *parser) dependency(entry Entry) Dependency {
	value := strings.TrimSpace(entry.Value)
	dependency := Dependency{Pos: entry.Pos, Name: value}
	if end := strings.IndexAny(value, " <>=^~"); end >= 0 {
		versions, err := semver.NewConstraint(value[end:])
		if err != nil {
			p.fail(entry.Pos, `the dependency %q should look like "name" or "name >=1.0.0"`, entry.Value)
		}
		dependency.Name, dependency.Versions = value[:end], versions
	}
	return dependency
}

// Accepts reports whether a version of the resource will do.
func (d Dependency) Accepts(version string) bool {
	parsed, err := semver.NewVersion(version)
	return d.Versions == nil || err == nil && d.Versions.Check(parsed)
}
