package stdlib

import (
	"fmt"
	"regexp"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/bags"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	bagType       = "statebag"
	writeBags     = "state.write"
	globalBagType = "global statebag"
)

var entityKind = regexp.MustCompile(`^[a-z_]{1,16}$`)

// bagMethods are found before a bag's keys.
var bagMethods = map[string]*rt.Function{
	"get": bagMethod(func(t *rt.Thread, bag *bags.Bag) int { return t.Return(copyIn(t, bag.Get(t.StringArg(2)))) }),
	"set": bagMethod(func(t *rt.Thread, bag *bags.Bag) int {
		return outcome(t, writeBag(t, bag, t.StringArg(2), t.Arg(3), t.Arg(4) != rt.Bool(false)))
	}),
	"all": bagMethod(func(t *rt.Thread, bag *bags.Bag) int {
		all := rt.NewTable(0, 0)
		for _, key := range bag.Keys() {
			t.RawSet(all, rt.String(key), copyIn(t, bag.Get(key)))
		}
		return t.Return(all.Value())
	}),
	"clear": bagMethod(func(t *rt.Thread, bag *bags.Bag) int {
		err := host.InstanceOf(t).Require(t.Site(), writeBags)
		for keys := bag.Keys(); len(keys) > 0 && err == nil; keys = keys[1:] {
			err = writeBag(t, bag, keys[0], rt.Nil, false)
		}
		return outcome(t, err)
	}),
	"revision": bagMethod(func(t *rt.Thread, bag *bags.Bag) int { return t.Return(rt.Int(bag.Revision)) }),
	"selector": bagMethod(func(t *rt.Thread, bag *bags.Bag) int { return t.Return(rt.String(bag.Name)) }),
}

func defineBags(a api) {
	a.SetMeta(bagType, "__name", bagType)
	a.SetMeta(bagType, "__metatable", bagType)
	a.SetMeta(bagType, "__index", indexBag)
	a.SetMeta(bagType, "__newindex", assignBag)
	// The global bag is there before any VM is, so it is a table and no object.
	for _, name := range []string{"GlobalState", "Open77.state.global"} {
		global := rt.NewTable(0, 0)
		meta, _ := rt.AsTable(rt.ToValue(map[string]any{"__metatable": globalBagType, "__index": indexBag, "__newindex": assignBag}))
		global.SetMetatable(meta)
		a.Set(name, global)
	}
	a.define(playerBag, "Open77.state.player")
	a.define(entityBag, "Open77.state.entity")
	a.define(func(i *host.Instance, id int) map[string]rt.Value {
		return map[string]rt.Value{"state": playerBag(i, id)}
	}, "Player")
	a.define(func(i *host.Instance, id int64) map[string]rt.Value {
		bag, _ := entityBag(i, "entity", id)
		return map[string]rt.Value{"state": bag}
	}, "Entity")
	a.define(func(t *rt.Thread, selector rt.Value, key *string, fn *rt.Function) (int, error) {
		return watchBag(t, "change", selector, key, fn)
	}, "Open77.state.onChange")
	a.define(func(t *rt.Thread, key *string, name rt.Value, fn *rt.Function) (int, error) {
		return watchBag(t, "handler", name, key, fn)
	}, "AddStateBagChangeHandler")
}

func playerBag(i *host.Instance, id int) rt.Value {
	return i.VM.NewObject(bagType, bags.PlayerHandle(i.Host, id))
}

func entityBag(i *host.Instance, kind string, id int64) (rt.Value, error) {
	if !entityKind.MatchString(kind) || kind == "player" || kind == bags.Global {
		return nil, host.ErrArgument
	}
	return i.VM.NewObject(bagType, bags.Handle{Name: fmt.Sprint(kind, ":", id), Kind: kind}), nil
}

func handleOf(t *rt.Thread, v rt.Value) (bags.Handle, bool) {
	if object, ok := v.(*rt.Object); ok {
		handle, isBag := object.Value.(bags.Handle)
		return handle, isBag
	}
	return bags.Handle{Name: bags.Global, Kind: bags.Global}, t.Metamethod(v, "__metatable") == rt.String(globalBagType)
}

func bagArg(t *rt.Thread) *bags.Bag {
	handle, ok := handleOf(t, t.Arg(1))
	if t.Charge(16); !ok {
		t.TypeError(1, bagType)
	}
	return bags.Of(host.InstanceOf(t).Host).Find(handle)
}

func bagMethod(method func(*rt.Thread, *bags.Bag) int) *rt.Function {
	return rt.NewFunction(func(t *rt.Thread) int { return method(t, bagArg(t)) })
}

func indexBag(t *rt.Thread) int {
	key := t.StringArg(2)
	if method := bagMethods[key]; method != nil {
		return t.Return(method)
	}
	return t.Return(copyIn(t, bagArg(t).Get(key)))
}

func assignBag(t *rt.Thread) int {
	bag := bagArg(t)
	if err := writeBag(t, bag, t.StringArg(2), t.Arg(3), true); err != nil {
		t.Raise("cannot set %.64s in the state bag %s: %s", t.StringArg(2), bag.Name, err)
	}
	return 0
}

func writeBag(t *rt.Thread, bag *bags.Bag, key string, v rt.Value, shared bool) error {
	i := host.InstanceOf(t)
	if err := i.Require(t.Site(), writeBags); err != nil {
		return err
	}
	t.Charge(500)
	return bags.Of(i.Host).Set(bag.Handle, key, v, shared)
}

// A change handler is an event handler, under a name that nobody can send.
func bagEvent(style, selector, key string) string {
	return "__open77:" + style + " " + selector + " " + key
}

func watchBag(t *rt.Thread, style string, selector rt.Value, key *string, fn *rt.Function) (int, error) {
	i := host.InstanceOf(t)
	name, _ := rt.AsString(selector)
	if handle, isBag := handleOf(t, selector); isBag {
		name = handle.Name
	} else if name == "" && !rt.IsNil(selector) && selector != rt.String("") {
		return 0, fmt.Errorf("a selector is nil, a state bag or its name, not a %s", rt.TypeName(selector))
	}
	host.Service(i.Host, deliverBagChanges)
	return i.On(bagEvent(style, name, orDefault(key, "")), fn)
}

type bagDelivery struct{}

func deliverBagChanges(h *host.Host) bagDelivery {
	bags.Of(h).Changed.Add(func(c *bags.Change) {
		name, key := rt.String(c.Bag.Name), rt.String(c.Key)
		for n, selector := range []string{"", c.Bag.Kind, c.Bag.Name} {
			if n == 2 && selector == bags.Global {
				break
			}
			for _, filter := range []string{"", c.Key} {
				(&host.Event{Name: bagEvent("change", selector, filter), Args: []rt.Value{name, key, c.Value, c.Previous}}).Deliver(h.Instances()...)
				(&host.Event{Name: bagEvent("handler", selector, filter), Args: []rt.Value{name, key, c.Value, rt.Nil, rt.Bool(true)}}).Deliver(h.Instances()...)
			}
		}
	})
	return bagDelivery{}
}
