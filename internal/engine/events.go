package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	rt "github.com/readyroom/readyroom/runtime"
)

// MaxEventName limits the bytes of an event's name.
const MaxEventName = 128

// Refusals to send an event.
const (
	ErrEventName     = rt.Reason("invalid_event_name")
	ErrReservedEvent = rt.Reason("reserved_event")
	ErrQueueLimit    = rt.Reason("event_queue_limit")
)

// Handler is a function that a resource has registered for an event.
type Handler struct {
	fn      rt.Ref
	event   string
	removed bool
}

// listeners is what an instance has registered.
type listeners struct {
	handlers    map[string][]*Handler // the lists are replaced, never changed in place
	handlerByID map[int]*Handler
	lastHandler int
	netEvents   map[string]bool
	commands    map[string]*Command
}

func newListeners() listeners {
	return listeners{
		handlers: map[string][]*Handler{}, handlerByID: map[int]*Handler{},
		netEvents: map[string]bool{}, commands: map[string]*Command{},
	}
}

func (i *Instance) checkHandlerQuota(registered int) error {
	if limit := i.Host.Config.Limits.Handlers; registered >= limit {
		return fmt.Errorf("handler quota exceeded (limit is %d)", limit)
	}
	return nil
}

// On registers a handler and gives its id.
func (i *Instance) On(event string, fn rt.Value) (int, error) {
	if event == "" || len(event) > MaxEventName {
		return 0, ErrEventName
	}
	if err := i.checkHandlerQuota(len(i.handlerByID) + len(i.commands)); err != nil {
		return 0, err
	}
	handler := &Handler{event: event}
	i.VM.Keep(&handler.fn, fn)
	i.lastHandler++
	i.handlerByID[i.lastHandler] = handler
	i.handlers[event] = append(i.handlers[event], handler)
	return i.lastHandler, nil
}

// Off removes a handler, and reports whether there was one.
func (i *Instance) Off(id int) bool {
	handler := i.handlerByID[id]
	if handler == nil {
		return false
	}
	handler.removed = true
	handler.fn.Release()
	delete(i.handlerByID, id)
	left := slices.DeleteFunc(slices.Clone(i.handlers[handler.event]), func(other *Handler) bool { return other.removed })
	i.handlers[handler.event] = left
	if len(left) == 0 {
		delete(i.handlers, handler.event)
	}
	return true
}

// OpenToClients lets clients send an event to this resource's handlers.
func (i *Instance) OpenToClients(event string) error {
	if err := cmp.Or(CheckEventName(event), i.checkHandlerQuota(len(i.netEvents))); err != nil {
		return err
	}
	i.netEvents[event] = true
	return nil
}

// NetEvents lists the events that clients may send to this resource.
func (i *Instance) NetEvents() []string { return slices.Sorted(maps.Keys(i.netEvents)) }

// Overloaded reports a resource with so many tasks that it gets no more events
// from scripts and clients. Host events always reach it.
func (i *Instance) Overloaded() bool {
	return i.tasks+i.stop.postponed >= 2*i.Host.Config.Limits.Tasks
}

// Event is an event on its way to handlers.
type Event struct {
	Name string
	// Args must pass runtime.Copy, unless Shared. Each handler gets its own copy.
	Args   []rt.Value
	Source rt.Value
	// Shared hands every handler the same tables, which are the receiving VM's.
	Shared bool
}

func (e *Event) makeTasks(i *Instance, visit func(*Task)) {
	for _, handler := range i.handlers[e.Name] {
		if !i.hasMemoryForEvents() {
			return
		}
		args := slices.Clone[[]rt.Value]
		if !e.Shared {
			args = rt.Clone
		}
		visit(e.makeTask(i, handler, args(e.Args)))
	}
}

func (e *Event) makeTask(i *Instance, handler *Handler, args []rt.Value) *Task {
	task := i.NewTask(Origin{Kind: "event", Name: e.Name, Source: e.Source}, handler.fn.Value, args...)
	task.handler = handler
	return task
}

// Deliver queues the handlers that some resources have for an event.
func (e *Event) Deliver(to ...*Instance) {
	for _, i := range to {
		e.deliver(i, (*Task).Start)
	}
}

// deliver has start queue one resource's handlers, which are its successor's if it Postpones.
func (e *Event) deliver(i *Instance, start func(*Task)) {
	switch {
	case i == nil || i.phase == closed:
	case i.Postpones() && i.Handles(e.Name):
		kept := *e
		i.Postpone(func() { kept.deliver(i.Resource.Instance, start) })
	default:
		e.makeTasks(i, start)
	}
}

// hostEvent makes an event whose arguments are all strings, as Open77's are.
func hostEvent(name string, args ...any) *Event {
	values := make([]rt.Value, len(args))
	for n, arg := range args {
		switch arg := arg.(type) {
		case string:
			values[n] = rt.String(arg)
		case int:
			values[n] = rt.String(strconv.Itoa(arg))
		default:
			values[n] = rt.ToValue(arg)
		}
	}
	return &Event{Name: name, Args: values}
}

// Emit sends a host event to every running resource. An int arrives as a
// string, like the ids in all host events; the rest converts as runtime.ToValue does.
func (h *Host) Emit(name string, args ...any) { hostEvent(name, args...).Deliver(h.running...) }

func (h *Host) emitOwnFirst(own *Instance, name string, args ...any) {
	event := hostEvent(name, args...)
	event.Deliver(own)
	for _, i := range h.running {
		if i != own {
			event.Deliver(i)
		}
	}
}

// Veto is the Origin.Detail of the handlers of a cancellable event.
type Veto struct{ Cancelled bool }

// Ask runs the handlers of a cancellable event now, all of them, and reports
// whether one cancelled it, and the instructions that they took.
func (e *Event) Ask(to ...*Instance) (cancelled bool, spent int) {
	var veto Veto
	for _, i := range to {
		if i.phase == closed {
			continue
		}
		e.makeTasks(i, func(task *Task) {
			task.Detail = &veto
			_, _ = task.RunInline("a handler of the cancellable event " + e.Name + " cannot wait; move this into CreateThread") // it is logged
			spent += task.Spent()
		})
	}
	return veto.Cancelled, spent
}

// deliverFromClient queues the handlers of those among some resources that have opened an
// event to clients. The last handler takes args as they are.
func (h *Host) deliverFromClient(p *Player, name string, args []rt.Value, to ...*Instance) {
	event := Event{Name: name, Source: rt.Int(p.ID)}
	var lastInstance *Instance
	var lastHandler *Handler
	for _, i := range to {
		if i == nil || !i.netEvents[name] {
			continue
		}
		if i.Overloaded() || i.Postpones() && !i.HasRoomFromOthers(0) {
			i.WarnOnce("overloaded", "too many tasks are queued, so events from clients are being dropped")
			continue
		}
		if i.Postpones() {
			kept := rt.Clone(args)
			i.postponeForeign(rt.Weigh(kept...), func() { h.deliverFromClient(p, name, kept, i.Resource.Instance) })
			continue
		}
		for _, handler := range i.handlers[name] {
			if !i.hasMemoryForEvents() {
				break
			}
			if lastHandler != nil {
				event.makeTask(lastInstance, lastHandler, rt.Clone(args)).Start()
			}
			lastInstance, lastHandler = i, handler
		}
	}
	if lastHandler != nil {
		event.makeTask(lastInstance, lastHandler, args).Start()
	}
}

// Handles reports whether the resource has a handler for an event.
func (i *Instance) Handles(event string) bool { return len(i.handlers[event]) > 0 }

// Arity gives the most parameters that one of the resource's handlers of an event has.
func (i *Instance) Arity(event string) (most int) {
	for _, handler := range i.handlers[event] {
		most = max(most, rt.Arity(handler.fn.Value))
	}
	return most
}
