package stdlib

import (
	"cmp"
	"fmt"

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

func bagEvent(prefix, selector, key string) string { return prefix + selector + " " + key }

func defineBagChanges(a API) {
	a.Define(func(t *rt.Thread, selector, key, handler rt.Value) (int, error) {
		return watchBags(t, open77Change, selector, key, handler)
	}, "Open77.state.onChange")
	a.Define(func(t *rt.Thread, key, name, handler rt.Value) (int, error) {
		return watchBags(t, fivemChange, name, key, handler)
	}, "AddStateBagChangeHandler")
	a.Define(unwatchBags, "Open77.state.offChange", "RemoveStateBagChangeHandler")
}

// subscriptions are the ids of a resource's change handlers.
type subscriptions map[int]bool

func watchBags(t *rt.Thread, prefix string, selector, key, handler rt.Value) (int, error) {
	if _, isFunction := handler.Function(); !isFunction {
		return 0, fmt.Errorf("%w: a function expected, got %s", errHandlerRequired, rt.TypeName(handler))
	}
	which, badSelector := readSelector(t, selector)
	filter, badKey := readKeyFilter(key)
	if err := cmp.Or(badSelector, badKey); err != nil {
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

// readKeyFilter gives a key, or "" for all.
func readKeyFilter(key rt.Value) (string, error) {
	if rt.IsNil(key) || key.IsText("*") || key.IsText("") {
		return "", nil
	}
	name, _ := key.Text()
	return name, bags.CheckKey(name)
}

// unwatchBags passes over an id that is no subscription, so it never removes another kind of handler.
func unwatchBags(t *rt.Thread, i *engine.Instance, given rt.Value) error {
	id, whole := rt.ToInt(given)
	if !whole {
		return errSubscription
	}
	if own := *engine.Local[subscriptions](i); own[int(id)] {
		delete(own, int(id))
		t.Charge(i.OffCost(int(id)))
		i.Off(int(id))
	}
	return nil
}

// bagDelivery is the service whose presence shows that a host passes changes on to scripts.
type bagDelivery struct{}

func deliverBagChanges(h *engine.Host) bagDelivery {
	deliver := func(name string, args []rt.Value) {
		event := engine.Event{Name: name, Args: args}
		event.Deliver(h.Instances()...)
	}
	bags.Of(h).Changed.Add(func(c *bags.Change) {
		key := rt.String(c.Key)
		open77Args := []rt.Value{rt.ToValue(selectorOf(c.Bag)), key, c.Value, c.Previous}
		fivemArgs := []rt.Value{rt.String(c.Bag.Name), key, c.Value, rt.Nil, rt.Bool(true)}
		for _, selector := range c.Bag.Selectors() {
			for _, filter := range []string{c.Key, ""} {
				deliver(bagEvent(open77Change, selector, filter), open77Args)
				deliver(bagEvent(fivemChange, selector, filter), fivemArgs)
			}
		}
	})
	return bagDelivery{}
}
