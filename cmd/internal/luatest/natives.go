package luatest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"testing/fstest"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/internal/controller"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/lua/luajson"
	"github.com/readyroom/readyroom/internal/lua/lualib"
	"github.com/readyroom/readyroom/internal/sim"
	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

// ownNatives gives a VM its own table of the natives, since a VM marks the tables that it is handed.
func ownNatives() rt.Value {
	own := rt.NewTable(0, natives().Slots())
	for name, function := range natives().Keyed() {
		own.Set(name, function)
	}
	return own.Value()
}

// natives are the Go functions that testing.lua is made of.
var natives = sync.OnceValue(func() *rt.Table {
	table, _ := rt.AsTable(rt.ToValue(map[string]any{
		"suggest": func(name string, known map[string]rt.Value) string {
			return text.Suggest(name, slices.Sorted(maps.Keys(known)))
		},
		"diff": func(wanted, actual string) string {
			return strings.TrimSpace(strings.SplitN(udiff.Unified("", "", wanted+"\n", actual+"\n")+"\n\n\n", "\n", 4)[3])
		},
		"definedAt": func(fn rt.Value) string { return rt.DefinedAt(fn).String() },
		"include":   include,

		"configure": (*Session).configure, "join": (*Session).join, "players": (*Session).players,
		"advance": func(s *Session, ms float64) { s.host().Loop.Advance(duration(ms)) },
		"stall":   func(s *Session, ms float64) { s.host().Clock.Jump(duration(ms)) },
		"now":     func(s *Session) int64 { return s.host().Clock.Elapsed().Milliseconds() },
		"console": func(s *Session, line string) string { return s.host().Type(line) },
		"reload":  verb("reload"), "stop": verb("stop"), "start": verb("start"), "restart": verb("restart"),
		"add": (*Session).add, "run": (*Session).run, "control": (*Session).control, "events": (*Session).events,
		"logs": (*Session).logs, "grant": (*Session).grant, "forget": (*Session).forget, "queries": (*Session).queries,
		"sql":         func(s *Session, text string, answer rig.Answer) { s.current().ScriptSQL(scripted(text, answer)) },
		"http":        func(s *Session, text string, answer rig.Answer) { s.current().ScriptHTTP(scripted(text, answer)) },
		"slow":        func(s *Session, ms float64) { s.current().Delay = duration(ms) },
		"outage":      func(s *Session, failing bool) { s.current().Outage = failing },
		"requests":    func(s *Session) any { return s.host().Requests },
		"calls":       (*Session).callsOf,
		"refusals":    func(s *Session) []string { return s.refusals },
		"expectError": func(s *Session, text string) { s.expectedErrors = append(s.expectedErrors, text) },

		"emit": func(s *Session, handle int, event string, args ...rt.Value) error {
			if err := s.player(handle).Emit(event, args...); err != nil {
				return errors.New(err.Error()) // and so is raised
			}
			return nil
		},
		"id":       func(s *Session, handle int) any { return unlessZero(s.player(handle).ID) },
		"closed":   func(s *Session, handle int) any { return unlessZero(s.player(handle).Gone) },
		"leave":    func(s *Session, handle int) { s.player(handle).Leave() },
		"heldBy":   func(s *Session, handle int) []string { return s.player(handle).Holders() },
		"body":     (*Session).body,
		"received": (*Session).received,
	}))
	return table
})

func raise(format string, args ...any) {
	panic(&rt.Error{Value: rt.String(fmt.Sprintf(format, args...))})
}

func unlessZero[T comparable](value T) any {
	if value == *new(T) {
		return nil
	}
	return value
}

func duration(ms float64) time.Duration {
	if !(ms >= 0 && ms <= 1e11) {
		raise("%v is not a number of milliseconds", ms)
	}
	return time.Duration(ms * float64(time.Millisecond))
}

func (s *Session) current() *rig.Rig {
	if s.rig == nil {
		raise("there is a server only inside it() and beforeEach()")
	}
	return s.rig
}

// host gives the rig, started. The resource whose test it is runs, whatever the settings say.
func (s *Session) host() *rig.Rig {
	r := s.current()
	if r.Host == nil {
		prepare := r.Prepare
		r.Prepare = func(h *engine.Host) {
			h.Hooks.Refused.Add(func(call engine.GateCall) {
				s.refusals = append(s.refusals, fmt.Sprint(call.Thread.Site(), ": ", call.Refusal))
			})
			h.Hooks.Called.Add(s.noteCall)
			if prepare != nil {
				prepare(h)
			}
		}
		r.Start()
		if own := r.Resource(s.file.Resource); own != nil && own.State == engine.Discovered {
			r.Loop.Run(func() { r.StartResource(own, nil) })
		}
	}
	return r
}

func (s *Session) player(handle int) *sim.Player {
	if handle >= len(s.current().Players) {
		raise("that player is of another case")
	}
	return s.rig.Players[handle]
}

func (s *Session) configure(setting string) error {
	if s.current().Host != nil {
		return errors.New("server.configure must come before the host has started")
	}
	s.rig.Settings.Convars = maps.Clone(s.rig.Settings.Convars)
	return s.rig.Settings.Set(setting)
}

type joining struct {
	Identifier string
	PingMs     float64
}

func (s *Session) join(name string, given *joining) (handle int, _, identifier string) {
	options := *cmp.Or(given, &joining{})
	p := s.host().Join(name, cmp.Or(options.Identifier, "sim:"+name), duration(options.PingMs))
	return len(s.rig.Players) - 1, p.Name, p.Identifier
}

func (s *Session) players() (rows []map[string]any) {
	for handle, p := range s.host().Players {
		if p.Gone == "" && p.ID != 0 {
			rows = append(rows, map[string]any{"handle": handle, "name": p.Name, "identifier": p.Identifier})
		}
	}
	return rows
}

func (s *Session) body(handle int) any {
	if p := s.player(handle); p.Life != nil {
		return map[string]any{"phase": p.Life.Phase, "position": p.Life.Position, "heading": p.Life.Heading, "health": p.Life.Health, "bucket": p.Bucket}
	}
	return nil
}

func (s *Session) received(handle int, event string, onlyLast bool) (all []*rt.Table) {
	p, decoder := s.player(handle), luajson.Decoder{}
	prefix, _ := luajson.Encoder{MaxBytes: math.MaxInt}.Append([]byte("["), rt.String(event))
	for _, frame := range slices.Backward(append(slices.Clip(p.Frames), string(p.ArenaState))) {
		if strings.HasPrefix(frame, string(prefix)) && (!onlyLast || all == nil) {
			items, _ := decoder.DecodeArray([]byte(frame))
			args := rt.NewList(items[1:])
			all = append(all, args)
			if onlyLast {
				args.SetField("n", rt.Int(len(items)-1))
			}
		}
	}
	slices.Reverse(all)
	return all
}

func verb(name string) any {
	return func(s *Session, resource string) error {
		r, err := s.host().FindResource(resource)
		if err != nil {
			return err
		}
		// A load that fails is logged, where the case may expect it.
		if reply := s.rig.Type(name + " " + r.Name); strings.HasPrefix(reply, "error") && r.Err == nil {
			return errors.New(reply)
		}
		return nil
	}
}

// everyPermission returns the line of a manifest that declares all that the API asks for.
func (s *Session) everyPermission() string {
	all := slices.Concat([]string{engine.GatePermission, "state.write"}, s.plan.Program.API().Permissions)
	slices.Sort(all)
	return `permissions { "` + strings.Join(slices.Compact(all), `", "`) + `" }`
}

func (s *Session) add(resource, script string) {
	_ = s.host().Add(fstest.MapFS{ // a failure is logged
		resource + "/open77.lua": {Data: []byte(`server_script "main.lua" ` + s.everyPermission())},
		resource + "/main.lua":   {Data: []byte(script)},
	})
}

var copyLimits = rt.CopyLimits{Depth: luajson.MaxDepth, Bytes: 64 << 20}

func (s *Session) run(resource, code string, args ...rt.Value) (results rt.Results, err error) {
	r, err := s.host().FindResource(resource)
	if err != nil {
		return nil, err
	} else if r.Instance == nil {
		return nil, fmt.Errorf("%s is not running: it is %s", resource, r.State)
	}
	chunk, err := lualib.CompileLine("(server.run)", code)
	if err == nil {
		args, err = rt.Copy(args, copyLimits)
	}
	if err != nil {
		return nil, err
	}
	err = errors.New("the code has not ended after a minute")
	done := false
	s.rig.Loop.Run(func() {
		task := r.Instance.NewTask(engine.Origin{Kind: "test"}, chunk.Function(r.Instance.VM.Globals), args...)
		task.Quiet, task.Done = true, func(values []rt.Value, failure error) {
			done, err = true, failure
			if err == nil {
				results, err = rt.Copy(values, copyLimits)
			}
		}
		task.Start()
	})
	s.rig.Until(func() bool { return done })
	if err != nil {
		return nil, errors.New(err.Error())
	}
	return results, nil
}

func (s *Session) control(command rt.Value) (_ rt.Value, err error) {
	body := []byte(command.String())
	if _, isText := command.Text(); !isText {
		body, err = (luajson.Encoder{MaxBytes: copyLimits.Bytes}).Append(nil, command)
		if err != nil {
			return rt.Nil, err
		}
	}
	return luajson.Decoder{}.Decode(s.host().Control(body))
}

func (s *Session) events(kind *string) (events []rt.Value, err error) {
	batch, err := controller.Of(s.host().Host).Log.Read(s.firstEvent, math.MaxInt, math.MaxInt)
	var decoder luajson.Decoder
	for _, frame := range batch.Frames {
		event, _ := decoder.Decode(frame.Event)
		if fields, _ := rt.AsTable(event); kind == nil || fields.Field("type").IsText(*kind) {
			events = append(events, event)
		}
	}
	return events, err
}

func (s *Session) logs() (lines []string) {
	logged := s.host().Recorder.Entries()
	for _, entry := range logged[min(s.forgottenLogs, len(logged)):] {
		lines = append(lines, entry.String())
	}
	return lines
}

func (s *Session) grant(identifier, right string) {
	granted := s.host().Rights.Granted
	grants, _ := granted.Get(identifier)
	grants.Permissions = append(slices.Clip(grants.Permissions), right)
	granted.Set(identifier, grants)
}

func scripted(text string, answer rig.Answer) rig.Answer {
	var err error
	answer.Rows, err = rt.Copy(answer.Rows, copyLimits)
	if err != nil {
		raise("rows: %s", err)
	}
	answer.Text = text
	return answer
}

func (s *Session) queries() (rows []map[string]any) {
	for _, statement := range s.host().Queries {
		rows = append(rows, map[string]any{"sql": statement.SQL, "values": statement.Args})
	}
	return rows
}

func (s *Session) forget() {
	r := s.host()
	for _, p := range r.Players {
		p.Frames, p.ArenaState = nil, nil
	}
	s.calls = nil
	r.Queries, r.Requests, s.refusals, s.forgottenLogs = nil, nil, nil, len(r.Recorder.Entries())
	s.firstEvent, _ = controller.Of(r.Host).Log.Next()
}
