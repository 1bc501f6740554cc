// Package check finds faults in a server's folder without running any of its scripts.
package check

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/cmd/internal/server"
	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/host/loop"
	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/jsonc"
	"github.com/readyroom/readyroom/internal/lua/syntax"
	"github.com/readyroom/readyroom/internal/manifest"
	"github.com/readyroom/readyroom/internal/text"
)

// The rules, as --json names them.
const (
	ruleConfig     = "config"
	ruleManifest   = "manifest"
	ruleSyntax     = "syntax"
	ruleName       = "unknown-name"
	rulePermission = "permission"
	ruleTrap       = "trap"
	ruleStringID   = "string-id"
	ruleOption     = "option"
	ruleUnheard    = "unheard-event"
)

// Finding is one fault.
type Finding struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Rule    string `json:"rule"`
	Message string `json:"message"`
}

func (f Finding) String() string {
	return text.Escape(fmt.Sprintf("%s:%d:%d: %s", f.File, f.Line, f.Column, f.Message))
}

// findingOf places an error, in a given file unless it knows its own place.
func findingOf(err error, rule, file string) Finding {
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		return Finding{e.File, int(e.Line), int(e.Column), rule, e.Message}
	}
	if e, ok := errors.AsType[*jsonc.Error](err); ok {
		return Finding{e.File, e.Line, e.Column, rule, e.Message}
	}
	return Finding{file, 1, 1, rule, strings.TrimPrefix(err.Error(), file+": ")}
}

// Folder checks a server's folder, given with the error of opening it. only, if set, is the one resource to report on.
func Folder(folder server.Folder, unopened error, only string) (findings []Finding, resources int) {
	settings := filepath.Join(folder.Dir, config.FileName)
	if unopened != nil {
		findings = append(findings, findingOf(unopened, ruleConfig, settings))
	}
	for _, err := range folder.ServiceProblems() {
		findings = append(findings, findingOf(err, ruleConfig, settings))
	}
	plan, err := rig.NewPlan(folder)
	if err != nil {
		findings = append(findings, findingOf(err, ruleConfig, folder.Path(folder.Config.Arena.Map)))
	}
	_, unmatched := plan.Catalog.Select(folder.Config.Resources.Load)
	for _, problem := range unmatched {
		findings = append(findings, Finding{settings, 1, 1, ruleConfig, problem})
	}
	for _, problem := range plan.Catalog.Problems {
		findings = append(findings, Finding{folder.Root(), 1, 1, ruleManifest, problem})
	}
	h := startWithoutScripts(plan)
	defer h.Close()
	if err := folder.LoadRights(h); err != nil {
		findings = append(findings, findingOf(err, ruleConfig, h.Rights.Path))
	}
	others := readNeighbours(plan, h)
	for _, r := range h.Resources() {
		if r.Bundle.BuiltIn || only != "" && r.Name != only {
			continue
		}
		resources++
		own := others.sources[r.Name].check(others)
		for _, err := range []error{r.Bundle.Err, r.Err} {
			if err != nil {
				own = append(own, startFinding(err, r.Name))
			}
		}
		for _, finding := range own {
			finding.File = plan.PathOf(finding.File)
			findings = append(findings, finding)
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return slices.Compact(findings), resources
}

// startFinding says why a resource cannot start.
func startFinding(err error, resource string) Finding {
	finding := findingOf(err, ruleManifest, resource+"/"+manifest.FileName)
	if !strings.HasPrefix(finding.Message, "missing dependency") {
		return finding
	}
	if guess, isQuestion := strings.CutSuffix(finding.Message, "?"); isQuestion {
		finding.Message = guess + "? If not, " + strings.TrimPrefix(stubAdvice, "; ")
	} else {
		finding.Message += stubAdvice
	}
	return finding
}

// startWithoutScripts has the real host resolve the dependencies of resources that have been emptied.
func startWithoutScripts(plan *rig.Plan) *engine.Host {
	emptied := &catalog.Catalog{Bundles: map[string]*catalog.Bundle{}}
	for name, b := range plan.Catalog.Bundles {
		empty := *b
		empty.Scripts = nil
		if b.Manifest != nil {
			empty.Manifest = new(*b.Manifest)
			empty.Manifest.Entries = maps.Clone(b.Manifest.Entries)
			delete(empty.Manifest.Entries, "server_export")
		}
		emptied.Bundles[name] = &empty
	}
	h := engine.New(engine.Options{Config: &plan.Config, Clock: &loop.VirtualClock{}, Resources: catalog.Fixed(emptied)})
	h.Start()
	h.Loop.Run(func() {
		for _, r := range h.Resources() {
			if r.State == engine.Discovered && !r.Bundle.BuiltIn && (r.Bundle.Err != nil || !r.Bundle.Manifest.AutoStart || !plan.Config.Resources.AutoStart) {
				h.StartResource(r, nil) // A failure is kept in r.Err.
			}
		}
	})
	return h
}
