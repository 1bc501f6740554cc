package stdlib

import (
	"cmp"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/stdlib/internal/bags"
)

const (
	errHandlerRequired = rt.Reason("handler_required")
	errSubscription    = rt.Reason("invalid_subscription")
)

// A change handler is an event handler, under a name that nobody can send. The
// two ways to add one pass it different arguments, so each has its own prefix.
const (
	open77Change = "__open77:change "
	fivemChange  = "__open77:handler "
)

// bagEvent returns the name of the event for changes to a key in the bags of a selector.
func bagEvent(prefix, selector, key string) string { return prefix + selector + " " + key }

func defineBagChanges(a API) {
	a.Define(onBagChange, "Open77.state.onChange")
	a.Define(addBagChangeHandler, "AddStateBagChangeHandler")
	a.Define(unwatchBags, "Open77.state.offChange", "RemoveStateBagChangeHandler")
}

func onBagChange(t *rt.Thread, selector, key, handler rt.Value) (int, error) {
	return watchBags(t, open77Change, selector, key, handler)
}

// addBagChangeHandler is FiveM's form, which takes the key before the bag.
func addBagChangeHandler(t *rt.Thread, key, selector, handler rt.Value) (int, error) {
	return watchBags(t, fivemChange, selector, key, handler)
}

// subscriptions are the ids of a resource's change handlers.
type subscriptions map[int]bool

func watchBags(t *rt.Thread, prefix string, selector, key, handler rt.Value) (int, error) {
	if err := checkFunction(handler, errHandlerRequired); err != nil {
		return 0, err
	}
	which, selectorErr := readSelector(t, selector)
	filter, keyErr := readKeyFilter(key)
	if err := cmp.Or(selectorErr, keyErr); err != nil {
		return 0, err
	}

	i := engine.InstanceOf(t)
	engine.SharedFrom(i.Host, deliverBagChanges)
	id, err := i.On(bagEvent(prefix, which, filter), handler)
	if err == nil {
		put(engine.Local[subscriptions](i), id, true)
	}
	return id, err
}

// readKeyFilter reads a key. It returns "" for a filter that stands for all keys.
func readKeyFilter(key rt.Value) (string, error) {
	if rt.IsNil(key) || key.IsText("*") || key.IsText("") {
		return "", nil
	}
	name, _ := key.Text()
	return name, bags.CheckKey(name)
}

// unwatchBags ignores an id that is no subscription, so it never removes another kind of handler.
func unwatchBags(t *rt.Thread, i *engine.Instance, given rt.Value) error {
	id, whole := rt.ToInt(given)
	if !whole {
		return errSubscription
	}
	own := *engine.Local[subscriptions](i)
	if own[int(id)] {
		delete(own, int(id))
		t.Charge(i.OffCost(int(id)))
		i.Off(int(id))
	}
	return nil
}

// bagDelivery marks a host that passes the changes of bags on to scripts.
type bagDelivery struct{}

func deliverBagChanges(h *engine.Host) bagDelivery {
	bags.Of(h).Changed.Add(func(change *bags.Change) { deliverBagChange(h, change) })
	return bagDelivery{}
}

// deliverBagChange queues the handlers of every selector and key filter that a change matches.
func deliverBagChange(h *engine.Host, change *bags.Change) {
	deliver := func(name string, args []rt.Value) {
		event := engine.Event{Name: name, Args: args}
		event.Deliver(h.Instances()...)
	}
	key := rt.String(change.Key)
	open77Args := []rt.Value{rt.ToValue(selectorOf(change.Bag)), key, change.Value, change.Previous}
	fivemArgs := []rt.Value{rt.String(change.Bag.Name), key, change.Value, rt.Nil, rt.Bool(true)}

	for _, selector := range change.Bag.Selectors() {
		for _, filter := range []string{change.Key, ""} {
			deliver(bagEvent(open77Change, selector, filter), open77Args)
			deliver(bagEvent(fivemChange, selector, filter), fivemArgs)
		}
	}
}
