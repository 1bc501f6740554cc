package stdlib

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/text"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

const networkEvents = "network.events"

// handlerCost is what queueing one handler of an event spends, in instructions.
const handlerCost = 64

func defineEvents(a API) {
	a.Define(addHandler, "AddEventHandler", "Open77.events.on")
	a.Define(removeHandler, "RemoveEventHandler", "Open77.events.off")
	a.Define(triggerEvent, "TriggerEvent", "Open77.events.emit")
	a.Define(triggerLocalEvent, "TriggerLocalEvent", "Open77.events.emitLocal")
	a.Needing(networkEvents).Define(registerNetEvent, "RegisterNetEvent", "Open77.net.on", "RegisterServerEvent")
	a.Needing(networkEvents).Define(triggerClientEvent, "TriggerClientEvent", "Open77.net.emitClient")
	defineLatent(a)
}

func addHandler(i *engine.Instance, name string, fn *rt.Function) (int, error) {
	return i.On(name, fn.Value())
}

func removeHandler(t *rt.Thread, i *engine.Instance, id *int) bool {
	t.Charge(i.OffCost(orDefault(id, 0)))
	return i.Off(orDefault(id, 0))
}

// registerNetEvent keeps a reserved name shut to clients. Its handler is still
// registered, since it hears the host's own event of that name.
func registerNetEvent(t *rt.Thread, i *engine.Instance, name string, fn **rt.Function) (rt.Value, error) {
	if err := i.OpenToClients(name); err != nil {
		i.WarnOnce("net "+name, "%s: clients cannot send %q: %s", t.Site(), name, err)
		if fn == nil || !errors.Is(err, engine.ErrReservedEvent) {
			return rt.Nil, err
		}
	}
	if fn == nil {
		return rt.Bool(true), nil
	}
	id, err := i.On(name, (*fn).Value())
	return rt.Int(id), err
}

// scriptPayload has Open77's reasons for an event between scripts, which has none of its own for size.
var scriptPayload = engine.PayloadReasons{
	TooMany:         engine.ErrTooManyArgs,
	TooLarge:        engine.ErrNotSerializable,
	NotSerializable: engine.ErrNotSerializable,
}

// audience gives who hears an event that a resource triggers.
func audience(i *engine.Instance, event string) []*engine.Instance {
	if isHostWide(i, event) {
		return i.Host.Instances()
	}
	return []*engine.Instance{i}
}

func isHostWide(sender *engine.Instance, event string) bool {
	return sender.Host.Config.Resources.HostWideEvents || sender.Announces(event)
}

// scriptEvent reads an event's name and arguments, and checks that it may go to an audience.
func scriptEvent(t *rt.Thread, to []*engine.Instance, shared bool) (event *engine.Event, err error) {
	event = &engine.Event{Name: t.StringArg(1), Shared: shared}
	t.Charge(64)
	err = engine.CheckEventName(event.Name)
	if err != nil && !engine.InstanceOf(t).Announces(event.Name) {
		return nil, fmt.Errorf("%w: a script cannot send %q", err, text.Truncate(event.Name, engine.MaxEventName))
	}
	if slices.ContainsFunc(to, func(i *engine.Instance) bool { return i.Overloaded() && i.Handles(event.Name) }) {
		return nil, fmt.Errorf("%w: too many events are waiting", engine.ErrQueueLimit)
	}
	if shared {
		t.Charge(handlerCost * to[0].HandlerCount(event.Name))
		event.Args = slices.Clone(argsFrom(t, 2))
		return event, nil
	}
	event.Args, err = copyPayload(t, argsFrom(t, 2))
	if err != nil {
		return nil, scriptPayload.Rename(err)
	}
	return event, payForCopies(t, event, to)
}

// payForCopies has the sender pay for the copy of the arguments that each handler gets, before any is made.
func payForCopies(t *rt.Thread, event *engine.Event, to []*engine.Instance) error {
	const copiedBytesPerInstruction = 4
	sender := engine.InstanceOf(t)
	bytes := rt.Weigh(event.Args...)
	for _, receiver := range to {
		handlers := receiver.HandlerCount(event.Name)
		if receiver != sender && !receiver.HasRoomFromOthers(handlers*bytes) {
			return fmt.Errorf("%w: too much data is waiting for %s", engine.ErrQueueLimit, receiver.Name())
		}
		t.Charge(1 + handlers*(handlerCost+bytes/copiedBytesPerInstruction))
	}
	if sender.Loading() {
		holdUntilCommit(t, bytes, nil)
	}
	return nil
}

func triggerEvent(t *rt.Thread) int {
	i := engine.InstanceOf(t)
	event, err := scriptEvent(t, audience(i, t.StringArg(1)), false)
	if err == nil && isForChat(event) {
		return outcome(t, triggerForChat(t, event))
	}
	if err == nil {
		noteUnheard(t, event.Name)
		i.Effect(func() { event.DeliverFrom(i, rt.Weigh(event.Args...), audience(i, event.Name)...) })
	}
	return outcome(t, err)
}

func triggerLocalEvent(t *rt.Thread) int {
	i := engine.InstanceOf(t)
	event, err := scriptEvent(t, []*engine.Instance{i}, true)
	if err == nil {
		i.Effect(func() { event.Deliver(i) })
	}
	return outcome(t, err)
}

// checkClientEvent refuses a name that a script may not send to clients, since they trust it to come from the host.
func checkClientEvent(name string) error {
	switch {
	case name == "" || len(name) > engine.MaxEventName:
		return engine.ErrEventName
	case strings.HasPrefix(name, "session:"):
		return engine.ErrReservedEvent
	case strings.HasPrefix(name, "callback:"), strings.HasPrefix(name, "open77:callback:"):
		return rt.Reason("reserved_callback_event")
	case name == wire.LatentPiece:
		return rt.Reason("reserved_latent_event")
	}
	return nil
}

func triggerClientEvent(t *rt.Thread) int {
	name := t.StringArg(1)
	target, isID := rt.ToInt(t.Arg(2))
	switch err := checkClientEvent(name); {
	case err != nil:
		return refuse(t, err)
	case !isID:
		return refuse(t, fmt.Errorf("%w: the target must be a player's id or -1, not a %s", engine.ErrTarget, rt.TypeName(t.Arg(2))))
	}
	return outcome(t, sendToClients(t, int(target), name, argsFrom(t, 3)))
}

func sendToClients(t *rt.Thread, target int, name string, args []rt.Value) error {
	frame, err := clientFrame(t, target, name, args)
	if err != nil {
		return err
	}
	return engine.InstanceOf(t).SendFrame(target, frame)
}

// clientFrame encodes an event as Host.Frame does, and pays for sending it to the target.
func clientFrame(t *rt.Thread, target int, name string, args []rt.Value) ([]byte, error) {
	i := engine.InstanceOf(t)
	frame, err := i.Host.Frame(name, args)
	if err != nil {
		t.Charge(i.Host.Config.Network.MaximumFrameBytes/4 + slotsOf(args...))
		return nil, err
	}
	cost := 32 + len(frame)/2
	if target == engine.Everyone {
		cost += broadcastCost(i.Host, len(frame))
	}
	t.Charge(cost)
	if i.Loading() {
		t.Charge(4 * len(frame)) // it is kept until the commit
	}
	return frame, nil
}
