// Package luatest runs resources' tests: Lua files that drive a rig.
package luatest

import (
	_ "embed" // for the tests' globals
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/host/loop"
	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/lua/luajson"
	"github.com/readyroom/readyroom/internal/lua/lualib"
	"github.com/readyroom/readyroom/internal/luamodule"
	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

// Globals is the Lua that defines what tests see, with annotations for editors.
//
//go:embed testing.lua
var Globals string

const testsDir = "tests"

var prelude = sync.OnceValue(func() *rt.Chunk {
	chunk, err := rt.Compile("(testing)", Globals)
	if err != nil {
		panic(err)
	}
	return chunk
})

var library = sync.OnceValue(func() *rt.Library {
	l := rt.StandardLibrary()
	luajson.Open(l)
	lualib.OpenOS(l, func(t *rt.Thread) (time.Time, time.Duration) { return t.VM().Owner.(*Session).readClock() })
	l.Set("print", func(t *rt.Thread, s *Session) { s.printed = append(s.printed, text.Escape(lualib.Printed(t))) })
	l.Set("require", func(t *rt.Thread, s *Session, name string) rt.Value {
		return s.modules.Require(t, name, s.file.Bundle, s.file.Bundle.File)
	})
	return l
})

// File is a Lua file in a tests folder, with the files that it may require.
type File struct {
	*catalog.File
	Bundle *catalog.Bundle
	// Resource is "" for the server's own tests folder.
	Resource string
}

// Find lists the files in the tests folders of the server and its resources whose names are wanted.
func Find(plan *rig.Plan, wanted func(name string) bool) (found []File, err error) {
	add := func(b *catalog.Bundle, resource, prefix string) {
		for _, name := range slices.Sorted(maps.Keys(b.Files)) {
			if lower := strings.ToLower(name); strings.HasPrefix(lower, prefix) && wanted(path.Base(lower)) {
				found = append(found, File{b.Files[name], b, resource})
			}
		}
	}
	own, err := catalog.ReadFolder(os.DirFS(plan.Dir), testsDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	add(own, "", "")
	for _, name := range plan.Catalog.Names() {
		if b := plan.Catalog.Bundles[name]; !b.BuiltIn {
			add(b, name, testsDir+"/")
		}
	}
	return found, nil
}

// IsExploreFile is for Find.
func IsExploreFile(name string) bool { return name == "explore.lua" }

// Session is a VM for tests. What they call acts on its present rig.
type Session struct {
	vm      *rt.VM
	exports *rt.Table
	plan    *rig.Plan
	file    File // whose require is in effect
	modules luamodule.Loaded
	// exploreFiles are those that explore.begin runs, once they are known.
	exploreFiles []File
	instructions int64

	trial
}

// trial is what belongs to one case.
type trial struct {
	rig            *rig.Rig
	printed        []string
	refusals       []string
	calls          []call
	expectedErrors []string
	forgottenLogs  int
	firstEvent     uint64
}

// OwnerOf implements runtime.Owner.
func (*Session) OwnerOf(vm *rt.VM) rt.Owner { return vm.Owner }

// NewSession makes one, which must be closed.
func NewSession(plan *rig.Plan, exploreFiles []File, lines func(rt.Site)) *Session {
	s := &Session{plan: plan, exploreFiles: exploreFiles}
	s.vm = rt.New(rt.Options{Library: library(), Owner: s, Limits: rt.Limits{
		Instructions: config.Default().Limits.LoadInstructions,
		MemoryBytes:  1 << 30, Coroutines: 4096, CallDepth: 20000, ResultBytes: 256 << 20,
	}})
	s.vm.SetHooks(lualib.LineHooks(lines))
	exports, _ := s.call(prelude().Function(s.vm.Globals), ownNatives())
	s.exports, _ = rt.AsTable(exports[0])
	s.vm.Keep(&rt.Ref{}, exports[0])
	return s
}

// Close ends the VM.
func (s *Session) Close() { s.vm.Close() }

// Instructions counts those that the VM has run.
func (s *Session) Instructions() int64 { return s.instructions }

// Use makes a rig the one that calls act on.
func (s *Session) Use(r *rig.Rig) { s.trial = trial{rig: r} }

// readClock gives the time of the present rig's host. Before there is one, it gives the time at which each starts.
func (s *Session) readClock() (now time.Time, elapsed time.Duration) {
	var clock loop.Clock = &loop.VirtualClock{}
	if s.rig != nil && s.rig.Host != nil {
		clock = s.rig.Loop.Clock()
	}
	return clock.Now(), clock.Elapsed()
}

func (s *Session) call(fn rt.Value, args ...rt.Value) ([]rt.Value, *rt.Error) {
	task := &rt.Task{Inline: "a test cannot wait; call server.advance"}
	s.vm.Prepare(task, fn, args)
	_, err := task.Resume()
	s.instructions += int64(task.Spent())
	return task.Results(), err
}

// Explore calls a function of the global explore.
func (s *Session) Explore(name string) *rt.Error {
	explore, _ := rt.AsTable(s.vm.Globals.Field("explore"))
	_, err := s.call(explore.Field(name))
	return err
}

// Description is what the explore files have said.
type Description struct {
	Players []struct{ Name, Identifier string }
	Sends   []struct {
		Event string
		Args  []rt.Value
	}
	Consoles []string
}

// Described gives it, after Explore("begin").
func (s *Session) Described() (d Description, err error) {
	err = rt.FromValue(s.exports.Field("described"), &d)
	return d, err
}

func include(t *rt.Thread, s *Session) error {
	defer func(file File) { s.file = file }(s.file)
	s.rig.TurnOn()
	for _, s.file = range s.exploreFiles {
		chunk, err := s.file.Chunk()
		if err != nil {
			return err
		}
		t.Apply(chunk.Function(s.vm.Globals))
	}
	return nil
}
