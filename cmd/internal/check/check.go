// Package check finds faults in a server's folder without running any of its scripts.
//
// Folder checks the settings, and has a real host resolve the manifests. It then parses each resource into a
// source, which knows what the resource's names stand for. Each rule is a file of methods on source: names.go,
// permissions.go, options.go, traps.go, ids.go and neighbours.go. The command explore asks its own questions of
// the same parsed Lua, in survey.go.
package check

import (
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
	"github.com/readyroom/readyroom/internal/manifest"
)

// Folder checks a server's folder, and returns the findings in order with the number of resources that it read.
// The error of opening the folder, if there was one, is openErr and becomes a finding. If only is not empty, it
// names the one resource to report on.
func Folder(folder server.Folder, openErr error, only string) (findings []Finding, resources int) {
	plan, mapErr := rig.NewPlan(folder)
	h := startWithoutScripts(plan)
	defer h.Close()

	if openErr != nil {
		findings = append(findings, findingOf(openErr, ruleConfig, settingsFile(plan)))
	}
	if mapErr != nil {
		findings = append(findings, findingOf(mapErr, ruleConfig, folder.Path(folder.Config.Arena.Map)))
	}
	findings = append(findings, checkServer(plan, h)...)

	others := readNeighbours(plan, h)
	for _, r := range h.Resources() {
		isWanted := only == "" || r.Name == only
		if isWanted {
			findings = append(findings, checkDenials(plan, h, r)...)
		}
		if r.Bundle.BuiltIn || !isWanted {
			continue
		}
		resources++
		for _, finding := range checkResource(r, others) {
			finding.File = plan.PathOf(finding.File)
			findings = append(findings, finding)
		}
	}

	slices.SortStableFunc(findings, comparePlaces)
	return slices.Compact(findings), resources
}

func settingsFile(plan *rig.Plan) string { return filepath.Join(plan.Dir, config.FileName) }

// checkServer returns the faults that belong to no one resource: those of the settings, of the access list, and
// of the layout of the resources' folder.
func checkServer(plan *rig.Plan, h *engine.Host) (findings []Finding) {
	settings := settingsFile(plan)
	for _, err := range plan.ServiceProblems() {
		findings = append(findings, findingOf(err, ruleConfig, settings))
	}

	_, unmatched := plan.Catalog.Select(plan.Config.Resources.Load)
	for _, problem := range slices.Concat(unmatched, h.DenialProblems()) {
		findings = append(findings, findingIn(settings, ruleConfig, problem))
	}
	if runsPracticeWithoutArena(plan, h) {
		problem := "the bundled gamemode practice needs the arena, and this server has another game"
		findings = append(findings, findingIn(settings, ruleConfig, problem))
	}
	for _, problem := range plan.Catalog.Problems {
		findings = append(findings, findingIn(plan.Root(), ruleManifest, problem))
	}

	if err := plan.LoadRights(h); err != nil {
		findings = append(findings, findingOf(err, ruleConfig, h.Rights.Path))
	}
	return findings
}

// checkDenials reports a manifest that declares a permission which the settings deny, even if a missing dependency
// has kept the host from looking. A bundled resource counts only if it would start, and its fault is the settings'.
func checkDenials(plan *rig.Plan, h *engine.Host, r *engine.Resource) []Finding {
	if r.Bundle.Manifest == nil {
		return nil
	}
	err := h.CheckDenials(r.Name, r.Bundle.Manifest)
	switch {
	case err == nil, r.Bundle.BuiltIn && r.State == engine.Discovered:
		return nil
	case r.Bundle.BuiltIn:
		return []Finding{findingIn(settingsFile(plan), ruleConfig, err.Error())}
	}
	finding := startFinding(err, r.Name)
	finding.File = plan.PathOf(finding.File)
	return []Finding{finding}
}

// runsPracticeWithoutArena reports that the bundled aim practice would run on a server that has no arena.
// The match gamemode is no such case, since it uses the arena only if it is there.
func runsPracticeWithoutArena(plan *rig.Plan, h *engine.Host) bool {
	practice := h.Resource("practice")
	isRunning := practice != nil && practice.Bundle.BuiltIn && practice.Instance != nil
	hasArena := plan.Config.Game.Kind == "arena" && slices.Contains(plan.Program.API().Permissions, "arena")
	return isRunning && !hasArena
}

// checkResource returns the faults in a resource's Lua, and the reasons why it cannot start.
func checkResource(r *engine.Resource, others *neighbours) []Finding {
	findings := others.sources[r.Name].check(others)
	for _, err := range []error{r.Bundle.Err, r.Err} {
		if err != nil {
			findings = append(findings, startFinding(err, r.Name))
		}
	}
	return findings
}

// startFinding says why a resource cannot start. For a missing dependency it adds the advice to run stub.
func startFinding(err error, resource string) Finding {
	finding := findingOf(err, ruleManifest, resource+"/"+manifest.FileName)
	if !strings.HasPrefix(finding.Message, "missing dependency") {
		return finding
	}

	if strings.HasSuffix(finding.Message, "?") { // The host has suggested a similar name.
		finding.Message += " If not, " + stubAdvice
	} else {
		finding.Message += "; " + stubAdvice
	}
	return finding
}

// startWithoutScripts starts a real host on resources whose scripts have been taken out. The host resolves their
// dependencies and namespaces, and leaves each failure in the resource's Err.
func startWithoutScripts(plan *rig.Plan) *engine.Host {
	h := engine.New(engine.Options{
		Config:    &plan.Config,
		Clock:     &loop.VirtualClock{},
		Resources: catalog.Fixed(withoutScripts(plan.Catalog)),
		Library:   plan.Program.API().Library,
	})
	h.Start()

	// The resources that would wait for an operator's `start` are checked too.
	h.Loop.Run(func() {
		for _, r := range h.Resources() {
			if r.State != engine.Discovered || r.Bundle.BuiltIn {
				continue
			}
			startsByItself := r.Bundle.Err == nil && r.Bundle.Manifest.AutoStart && plan.Config.Resources.AutoStart
			if !startsByItself {
				h.StartResource(r, nil)
			}
		}
	})
	return h
}

// withoutScripts returns a copy of a catalog in which no resource has scripts, or exports that need them.
func withoutScripts(full *catalog.Catalog) *catalog.Catalog {
	emptied := &catalog.Catalog{Bundles: map[string]*catalog.Bundle{}}
	for name, b := range full.Bundles {
		empty := *b
		empty.Scripts = nil
		if b.Manifest != nil {
			empty.Manifest = new(*b.Manifest)
			empty.Manifest.Entries = maps.Clone(b.Manifest.Entries)
			delete(empty.Manifest.Entries, "server_export")
		}
		emptied.Bundles[name] = &empty
	}
	return emptied
}
