// Package stub writes stand-ins: small resources that imitate the game namespaces and
// the dependencies that a server's scripts use and that are not there.
//
// A reader (usage.go, helper.go) follows each value that comes from Open77 or from an export, and records what the
// scripts do with it as a shape. The planner (stub.go) decides which stand-ins are needed. For each function,
// answers.go guesses a result that fits the shape, and script.go writes the Lua.
package stub

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/apidoc"
	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/luamodule"
	"github.com/readyroom/readyroom/internal/manifest"
	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

// StandIn is a resource that is to be written.
type StandIn struct {
	Name string
	// For says what it stands for, such as "Open77.vehicles".
	For string
	// Files has the text of each by its path in the resource's folder.
	Files map[string]string
}

// Plan has the stand-ins that a server lacks.
type Plan struct {
	StandIns []StandIn
	// Notes are about what a stand-in cannot mend, or what one that is there already lacks.
	Notes []string
}

// For reads some of a catalog's resources, and plans the stand-ins that they need. The library is the running
// program's, and a namespace that it has needs no stand-in.
func For(found *catalog.Catalog, resources []string, library *rt.Library) Plan {
	p := planner{found: found, demands: map[string][]manifest.Dependency{}}
	for _, name := range resources {
		b := found.Bundles[name]
		if b.Manifest == nil {
			p.note("%s was passed over: %s", name, b.Err)
			continue
		}
		p.read(b)
		for _, demand := range b.Manifest.Dependencies {
			p.demands[demand.Name] = append(p.demands[demand.Name], demand)
		}
		for _, script := range b.Manifest.Scripts {
			p.shared = append(p.shared, script.Value)
		}
	}

	for _, name := range p.open77.fieldNames() {
		if rt.IsNil(library.Get("Open77." + name)) {
			p.namespace(name, library)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.demands)) {
		p.dependency(name)
	}
	return p.Plan
}

// planner makes a Plan from the usage of all the resources that it has read.
type planner struct {
	Plan
	usage
	found *catalog.Catalog
	// demands has, by the name of a dependency, every manifest's declaration of it.
	demands map[string][]manifest.Dependency
}

func (p *planner) note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

// namespace plans a stand-in for a field of Open77 that scripts use, or notes why it gets none.
func (p *planner) namespace(name string, library *rt.Library) {
	offerings := namespaceOfferings("", p.open77.fields[name])
	for _, resource := range p.found.Names() {
		if b := p.found.Bundles[resource]; b.Manifest != nil && b.Manifest.Namespace.Value == name {
			p.noteGaps(b, offerings)
			return
		}
	}

	resource := "game_" + name
	switch {
	case !slices.Contains(apidoc.GameNamespaces(), name):
		hint := text.Suggest(name, slices.Concat(library.Names("Open77"), apidoc.GameNamespaces()))
		p.note("Open77.%s gets no stand-in, as Open77's server has no such namespace%s", name, hint)
	case p.found.Bundles[resource] != nil:
		p.note("Open77.%s gets no stand-in, as there is a resource called %s already", name, resource)
	default:
		p.add(resource, "Open77."+name, "namespace "+quote(name), offerings)
	}
}

// dependency plans a stand-in for a resource that others depend on, or notes why it gets none.
func (p *planner) dependency(name string) {
	offerings := exportOfferings(p.exports.field(name))
	if b := p.found.Bundles[name]; b != nil {
		p.noteGaps(b, offerings)
		return
	}
	version := versionFor(p.demands[name])
	switch {
	case catalog.CheckName(name) != nil:
		p.note("the dependency %q gets no stand-in: %s", name, catalog.CheckName(name))
	case version == "":
		p.note("the dependency %s gets no stand-in, as no version is all of %s", name, ranges(p.demands[name]))
	default:
		p.add(name, "the resource "+name, "version "+quote(version), offerings)
	}
}

// ranges returns the ranges of versions that some manifests ask for, as words for a note.
func ranges(demands []manifest.Dependency) string {
	var written []string
	for _, demand := range demands {
		if demand.Versions != nil {
			written = append(written, demand.Versions.String())
		}
	}
	return strings.Join(written, " and ")
}

// add plans a stand-in whose manifest has a given line.
func (p *planner) add(resource, what, line string, offerings []offering) {
	heading := "-- A stand-in for " + what + ", from `readyroom stub`. It is yours to edit."
	files := map[string]string{
		manifest.FileName: line + "\nstand_in true\nserver_script \"stand_in.lua\"\n",
		"stand_in.lua":    script(heading, offerings),
	}
	for _, wanted := range p.shared {
		if owner, file, _ := manifest.CutShared(wanted); owner == resource {
			file = sharedFile(file)
			if files[file] == "" && fs.ValidPath(file) {
				files[file] = "-- A stand-in for shared code. Define here what its users need.\nreturn {}\n"
			}
		}
	}
	p.StandIns = append(p.StandIns, StandIn{Name: resource, For: what, Files: files})
}

// sharedFile returns a file that a module's name, or a plain glob, will find.
func sharedFile(wanted string) string {
	name := strings.NewReplacer("**", "shared", "*", "shared", "?", "x").Replace(wanted)
	return luamodule.Path(name) + ".lua"
}

// noteGaps names what scripts use of a stand-in that is there, and that it does not seem to offer.
func (p *planner) noteGaps(b *catalog.Bundle, offerings []offering) {
	if !b.IsStandIn() {
		return
	}
	for _, o := range offerings {
		mentions := func(script string) bool { return strings.Contains(b.File(script).Source, quote(o.name)) }
		if !slices.ContainsFunc(b.Scripts, mentions) {
			p.note("%s does not offer %s; add it there, or delete that folder and run stub again", b.Dir, o.name)
		}
	}
}
