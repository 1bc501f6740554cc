package stdlib

import (
	"fmt"
	"strconv"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/stdlib/internal/bags"
)

const (
	bagType       = "statebag"
	globalBagType = "global statebag"
	writeBags     = "state.write"

	// What a write spends, in instructions: once, and for each byte of the value as JSON.
	bagWriteCost = 500
	bagByteCost  = 8
	// What finding a bag spends, and copying each of its keys.
	bagLookupCost  = 16
	bagKeyCopyCost = 32
)

// bagMethods are the methods of a state bag. A method hides a key of the same name from `bag.name`.
var bagMethods = map[string]rt.Value{
	"get":      bagMethod(getFromBag),
	"set":      rt.NewFunction(loggingRefusals("a state bag's set", setInBag)),
	"all":      bagMethod(copyBag),
	"clear":    bagMethod(clearBag),
	"revision": bagMethod(bagRevision),
	"selector": bagMethod(bagSelectorOf),
}

func defineBags(a API) {
	a.defineObjectType(bagType)
	a.library.SetMeta(bagType, "__index", indexBag)
	a.library.SetMeta(bagType, "__newindex", assignBag)
	a.library.Set("GlobalState", newGlobalBag())
	a.library.Set("Open77.state.global", newGlobalBag())

	a.Define(playerBag, "Open77.state.player")
	a.Define(entityBag, "Open77.state.entity")
	a.Define(wrapPlayerBag, "Player")
	a.Define(wrapEntityBag, "Entity")

	defineBagChanges(a)
	defineBagRequests(a)
}

// newGlobalBag makes the global bag as scripts hold it. It is a table, because an object belongs to a VM, and
// the library is there before any VM is.
func newGlobalBag() *rt.Table {
	meta, _ := rt.AsTable(rt.ToValue(map[string]any{
		"__metatable": globalBagType,
		"__index":     indexBag,
		"__newindex":  assignBag,
	}))
	global := rt.NewTable(0, 0)
	global.SetMetatable(meta)
	return global
}

// bagSelector is a bag's name as scripts see it. The global bag has no id.
type bagSelector struct {
	Kind string
	ID   string `lua:"id,omitzero"`
}

func selectorOf(bag *bags.Bag) bagSelector {
	if bag.Kind == bags.Global {
		return bagSelector{Kind: bags.Global}
	}
	return bagSelector{Kind: bag.Kind, ID: strconv.FormatInt(bag.ID, 10)}
}

// handleFor returns the handle of a kind and an id as a script has passed them.
func handleFor(i *engine.Instance, kind, id rt.Value) (bags.Handle, error) {
	name, _ := kind.Text()
	number, whole := rt.ToInt(id)
	if !whole && name != bags.Global {
		return bags.Handle{}, fmt.Errorf("%w: the id must be a whole number", bags.ErrSelector)
	}
	return bags.NewHandle(i.Host, name, number)
}

func playerBag(i *engine.Instance, id rt.Value) (rt.Value, error) {
	handle, err := handleFor(i, rt.String(bags.Player), id)
	return i.VM.NewObject(bagType, handle), err
}

// entityBag takes a kind and an id, or a table of both.
func entityBag(i *engine.Instance, kind, id rt.Value) (rt.Value, error) {
	if selector, isTable := rt.AsTable(kind); isTable {
		kind, id = selector.Field("kind"), selector.Field("id")
	}
	handle, err := handleFor(i, kind, id)
	if err == nil && !handle.IsEntity() {
		err = fmt.Errorf("%w: %s is no kind of entity", bags.ErrSelector, handle.Kind)
	}
	return i.VM.NewObject(bagType, handle), err
}

// bagOwner is the result of Player and Entity.
type bagOwner struct {
	State  rt.Value
	Source rt.Value
}

func wrapPlayerBag(i *engine.Instance, id rt.Value) (bagOwner, error) {
	bag, err := playerBag(i, id)
	return bagOwner{State: bag, Source: id}, err
}

func wrapEntityBag(i *engine.Instance, id rt.Value) (bagOwner, error) {
	bag, err := entityBag(i, rt.String(bags.AnyEntity), id)
	return bagOwner{State: bag}, err
}

// handleOf returns the handle behind a value, and reports whether the value is a bag.
func handleOf(t *rt.Thread, v rt.Value) (handle bags.Handle, isBag bool) {
	if v.Kind() == rt.ObjectKind {
		return rt.DataOf[bags.Handle](v)
	}
	isGlobal := t.Metamethod(v, "__metatable").IsText(globalBagType)
	return bags.Handle{Name: bags.Global, Kind: bags.Global}, isGlobal
}

// readSelector reads which bags a script means. It returns the name of one bag, a kind for all bags of that
// kind, or "" for every bag.
func readSelector(t *rt.Thread, selector rt.Value) (string, error) {
	if handle, isBag := handleOf(t, selector); isBag {
		return handle.Name, nil
	}
	if table, isTable := rt.AsTable(selector); isTable {
		if kind, isKind := table.Field("kind").Text(); isKind && rt.IsNil(table.Field("id")) {
			return readSelector(t, rt.String(kind))
		}
		handle, err := handleFor(engine.InstanceOf(t), table.Field("kind"), table.Field("id"))
		return handle.Name, err
	}

	text, _ := selector.Text()
	switch {
	case rt.IsNil(selector), text == "*", selector.IsText(""):
		return "", nil
	case bags.IsKind(text):
		return text, nil
	}
	handle, err := bags.ParseHandle(engine.InstanceOf(t).Host, text)
	return handle.Name, err
}

// bagArg returns the bag that is the first argument, and charges for the key that is the second.
func bagArg(t *rt.Thread) *bags.Bag {
	key, _ := t.Arg(2).Text()
	t.Charge(bagLookupCost + len(key)/textBytesPerInstruction)
	handle, ok := handleOf(t, t.Arg(1))
	if !ok {
		t.TypeError(1, bagType)
	}
	return bags.Of(engine.InstanceOf(t).Host).Find(handle)
}

func bagMethod(method func(*rt.Thread, *bags.Bag) int) rt.Value {
	return rt.NewFunction(func(t *rt.Thread) int { return method(t, bagArg(t)) })
}

func indexBag(t *rt.Thread) int {
	key := t.StringArg(2)
	if method := bagMethods[key]; !rt.IsNil(method) {
		return t.Return(method)
	}
	return getFromBag(t, bagArg(t))
}

func assignBag(t *rt.Thread) int {
	bag := bagArg(t)
	if err := writeBag(t, bag, t.StringArg(2), t.Arg(3), true); err != nil {
		t.Raise("cannot set %.64s in the state bag %s: %s", t.StringArg(2), bag.Name, err)
	}
	return 0
}

func getFromBag(t *rt.Thread, bag *bags.Bag) int {
	return t.Return(copyIn(t, bag.Get(t.StringArg(2))))
}

func bagRevision(t *rt.Thread, bag *bags.Bag) int { return t.Return(rt.Int(bag.Revision)) }

func bagSelectorOf(t *rt.Thread, bag *bags.Bag) int { return t.Return(t.ToValue(selectorOf(bag))) }

func setInBag(t *rt.Thread) int {
	bag := bagArg(t)
	key, _ := rt.AsString(t.Arg(2))
	shared := !isFalse(t.Arg(4))
	return outcome(t, writeBag(t, bag, key, t.Arg(3), shared))
}

func copyBag(t *rt.Thread, bag *bags.Bag) int {
	all := rt.NewTable(0, 0)
	for _, key := range bag.Keys() {
		t.Charge(bagKeyCopyCost)
		t.RawSet(all, rt.String(key), copyIn(t, bag.Get(key)))
	}
	return t.Return(all.Value())
}

func clearBag(t *rt.Thread, bag *bags.Bag) int { return outcome(t, deleteFromBag(t, bag, t.Arg(2))) }

// deleteFromBag deletes one key, or every key if only is nil.
func deleteFromBag(t *rt.Thread, bag *bags.Bag, only rt.Value) error {
	if err := engine.InstanceOf(t).Require(t.Site(), writeBags); err != nil {
		return err
	}
	keys := bag.Keys()
	if len(keys) == 0 {
		return bags.ErrUnknown
	}
	if !rt.IsNil(only) {
		key, _ := rt.AsString(only)
		keys = []string{key}
	}
	for _, key := range keys {
		if err := writeBag(t, bag, key, rt.Nil, false); err != nil {
			return err
		}
	}
	return nil
}

// writeBag sets a key, or deletes it for nil, and charges the script. Clients get the value only if it is shared.
func writeBag(t *rt.Thread, bag *bags.Bag, key string, v rt.Value, shared bool) error {
	i := engine.InstanceOf(t)
	if err := i.Require(t.Site(), writeBags); err != nil {
		return err
	}

	account := i.LastingAccount()
	before := account.Bytes()
	encoded, err := bags.Of(i.Host).SetFor(account, bag.Handle, key, v, shared)
	t.Charge(bagWriteCost + encoded*bagByteCost + slotsOf(v))
	if err == nil && shared {
		t.Charge(broadcastCost(i.Host, encoded))
	}
	t.Allocate(max(account.Bytes()-before, 0))
	return err
}
