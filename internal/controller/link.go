// Package controller links a host to its controller: commands in, and one durable
// sequenced log of events out.
package controller

import (
	"errors"
	"fmt"
	"math"

	"github.com/google/uuid"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/lua/luajson"
	"github.com/readyroom/readyroom/internal/storage"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	// MaxEventBytes limits the JSON of an event, and of a reply.
	MaxEventBytes = 256 << 10
	// maxBacklog is how far the disk may fall behind before scripts' events are refused.
	maxBacklog = 64 << 20

	// ErrLogFull refuses an event while the disk is that far behind.
	ErrLogFull = rt.Reason("event_log_full")
	// ExitEvent is the type of the one event that is the host's own.
	ExitEvent = "server_exited"
)

// Why a server exits.
const (
	ExitRequested = "requested"
	ExitIdle      = "idle_empty"
	// ExitRejected is a start that failed.
	ExitRejected = "config_rejected"
	exitCrashed  = "crashed"
)

// Link is a host's end. Its methods are the loop's, unless they say otherwise.
type Link struct {
	Log *Log
	// ExitReason is what server_exited will say.
	ExitReason string

	host *engine.Host
	// contexts has, by resource, the fields that all its events and replies carry,
	// and wills the events that are emitted for it if it ends.
	contexts, wills *storage.Table[*rt.Table]
	exitContext     *rt.Table
	registered      map[string]bool // every type of command that there has been
}

// Of gives a host's link. Unless Open has made it, its allocation comes from the host's seed.
func Of(h *engine.Host) *Link {
	return engine.SharedFrom(h, func(h *engine.Host) *Link {
		return newLink(h, uuid.NewSHA1(uuid.Nil, encodeNumber(h.Config.Simulation.Seed)))
	})
}

// Open makes the link of a host that has not started, and reports what a crash cut off.
// Close must follow the host's own.
func Open(h *engine.Host) *Link {
	l := newLink(h, uuid.New())
	*engine.Shared[*Link](h) = l
	h.Loop.Run(func() {
		for _, resource := range append(l.wills.Keys(), l.contexts.Keys()...) {
			l.executeWill(resource, true)
		}
		if l.Log.state.Running {
			l.emitExit(exitCrashed, rt.Null, "the server did not stop cleanly; this is reported at its next start")
		}
		l.Log.state.Running = true
		l.Log.flush()
	})
	return l
}

func newLink(h *engine.Host, name uuid.UUID) *Link {
	codec := storage.Codec[*rt.Table]{
		Encode: func(table *rt.Table) []byte {
			data, _ := encode(table.Value(), math.MaxInt)
			return data
		},
		Decode: func(data []byte) (*rt.Table, error) {
			v, err := luajson.Decoder{}.Decode(data)
			table, isTable := rt.AsTable(v)
			if err == nil && !isTable {
				err = errors.New("it is not a table")
			}
			return table, err
		},
	}
	l := &Link{
		Log: openLog(h.Store, name), ExitReason: ExitRequested, host: h, exitContext: rt.NewTable(0, 0), registered: map[string]bool{},
		contexts: storage.OpenTable(h.Store, "control/contexts", codec), wills: storage.OpenTable(h.Store, "control/wills", codec),
	}
	h.Hooks.Stopped.Add(func(i *engine.Instance) { l.executeWill(i.Name(), h.Closing()) })
	return l
}

// Close logs the exit.
func (l *Link) Close() {
	if l.host.Loop.Err() != nil {
		l.ExitReason = exitCrashed
	}
	code := rt.Int(0)
	if l.ExitReason == ExitRejected || l.ExitReason == exitCrashed {
		code = rt.Int(1)
	}
	l.emitExit(l.ExitReason, code, "")
	l.Log.state.Running = false
	l.Log.flush()
	l.host.Store.Commit()
}

func (l *Link) emitExit(reason string, code rt.Value, detail string) {
	l.emit(ExitEvent, l.exitContext, record("allocation_id", l.Log.Allocation, "slot_id", rt.Null, "reason", reason, "exit_code", code, "detail", detail))
	l.exitContext = rt.NewTable(0, 0)
}

// executeWill speaks for a resource that has ended. An idle exit speaks for all of them instead.
func (l *Link) executeWill(resource string, exiting bool) {
	context, _ := l.contexts.Get(resource)
	if will, has := l.wills.Get(resource); has && l.ExitReason != ExitIdle {
		for _, item := range will.Items() {
			event, _ := rt.AsTable(item)
			l.emit(event.Field("type").String(), context, event)
		}
	}
	if exiting {
		extend(l.exitContext, context)
	}
	l.contexts.Delete(resource)
	l.wills.Delete(resource)
}

// record makes a table of names and values, which keeps their order.
func record(pairs ...any) *rt.Table {
	table := rt.NewTable(0, len(pairs)/2+8)
	for n := 0; n < len(pairs); n += 2 {
		table.SetField(pairs[n].(string), rt.ToValue(pairs[n+1]))
	}
	return table
}

// extend adds to a table the fields of others, which may be nil, that it lacks.
func extend(table *rt.Table, others ...*rt.Table) *rt.Table {
	for _, other := range others {
		if other == nil {
			continue
		}
		for key, v := range other.Keyed() {
			if rt.IsNil(table.Get(key)) {
				table.Set(key, v)
			}
		}
		for key := range other.Nulls() {
			if rt.IsNil(table.Get(key)) {
				table.Set(key, rt.Null)
			}
		}
	}
	return table
}

func encode(v rt.Value, maxBytes int) ([]byte, error) {
	return luajson.Encoder{MaxBytes: maxBytes, MendText: true}.Append(make([]byte, 0, 256), v)
}

func (l *Link) emit(kind string, fields ...*rt.Table) {
	now := l.host.Now()
	event, err := encode(extend(record("type", kind, "timestamp", now.UnixMilli(), "tick", l.host.Tick()), fields...).Value(), math.MaxInt)
	if err != nil {
		l.host.Log.Error(fmt.Sprintf("cannot log the event %s: %s", kind, err))
		return
	}
	l.Log.append(now, event)
	if !l.Log.flushQueued {
		l.Log.flushQueued = true
		l.host.Defer(l.Log.flush)
	}
}

// Keep gives a copy of a script's table for an event, a context or a will, and the size of its JSON.
func Keep(table *rt.Table) (kept *rt.Table, bytes int, err error) {
	data, err := encode(table.Value(), MaxEventBytes)
	if err != nil {
		return nil, MaxEventBytes, engine.PayloadError(err)
	}
	copied, err := rt.Copy([]rt.Value{table.Value()}, rt.CopyLimits{Depth: luajson.MaxDepth - 4, Bytes: math.MaxInt})
	if err != nil {
		return nil, len(data), engine.PayloadError(err)
	}
	kept, _ = rt.AsTable(copied[0])
	return kept, len(data), nil
}

func checkType(kind string) error {
	if kind == ExitEvent {
		return engine.ErrReservedEvent
	} else if kind == "" || len(kind) > maxNameLength {
		return engine.ErrEventName
	}
	return nil
}

// Emit logs a resource's event, as an Effect. fields, from Keep, may be nil.
func (l *Link) Emit(i *engine.Instance, kind string, fields *rt.Table) error {
	switch err := checkType(kind); {
	case err != nil:
		return err
	case fields != nil && fields.Len() > 0:
		return errors.New("an event's fields must have names")
	case l.host.Store.Backlog() > maxBacklog:
		return fmt.Errorf("%w: %d MiB are waiting for the disk", ErrLogFull, maxBacklog>>20)
	}
	i.Effect(func() {
		context, _ := l.contexts.Get(i.Name())
		l.emit(kind, fields, context)
	})
	return nil
}

func setOrDelete(table *storage.Table[*rt.Table], i *engine.Instance, value *rt.Table) {
	i.Effect(func() {
		if value == nil {
			table.Delete(i.Name())
		} else {
			table.Set(i.Name(), value)
		}
	})
}

// SetContext sets, or with nil clears, the fields that a resource's events and replies carry.
func (l *Link) SetContext(i *engine.Instance, fields *rt.Table) { setOrDelete(l.contexts, i, fields) }

// SetWill sets, or with nil clears, the list of events that the host emits when
// the resource stops or fails, or at the next start after a crash.
func (l *Link) SetWill(i *engine.Instance, events *rt.Table) error {
	if events != nil {
		for n, item := range events.Items() {
			event, _ := rt.AsTable(item)
			if kind, _ := event.Field("type").Text(); checkType(kind) != nil {
				return fmt.Errorf("item %d of the will must be a table with a type of its own", n+1)
			}
		}
	}
	setOrDelete(l.wills, i, events)
	return nil
}
