package stdlib

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/text"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/stdlib/internal/bags"
)

// A client never writes a bag. It asks, and hears back only of a refusal:
//
//	["state:request", "player:1", "seatbelt", true]
//	["state:refused", "player:1", "seatbelt", "not_requestable"]
const (
	maxBagRequestsPerSecond = 4

	errValidatorRequired = rt.Reason("validator_required")
	errNotRequestable    = rt.Reason("not_requestable")
	errRequestRate       = rt.Reason("state_request_rate_limit")
	errRequestRejected   = rt.Reason("state_request_rejected")
)

func defineBagRequests(a API) {
	write := a.Needing(writeBags)
	write.Define(allowBagRequest, "Open77.state.allowRequest")
	write.Define(denyBagRequest, "Open77.state.denyRequest")
}

// requestTarget is a key in the bags of a selector.
type requestTarget struct{ selector, key string }

// validators holds one resource's functions that judge requests. It is nil until the resource has added its
// first validator, and from then on the resource listens for requests.
type validators map[requestTarget]*rt.Ref

func readRequestTarget(t *rt.Thread, selector, key rt.Value) (requestTarget, error) {
	which, err := readSelector(t, selector)
	if err == nil && which == "" {
		err = fmt.Errorf("%w: name a bag or a kind of bag", bags.ErrSelector)
	}
	name, _ := key.Text()
	return requestTarget{selector: which, key: name}, cmp.Or(err, bags.CheckKey(name))
}

func allowBagRequest(t *rt.Thread, i *engine.Instance, selector, key, validator rt.Value) error {
	target, err := readRequestTarget(t, selector, key)
	if err != nil {
		return err
	}
	if err := checkFunction(validator, errValidatorRequired); err != nil {
		return err
	}
	if !listensForBagRequests(i) {
		if err := listenForBagRequests(i); err != nil {
			return err
		}
	}

	own := engine.Local[validators](i)
	own.remove(target)
	if limit := i.Host.Config.Limits.Handlers; len(*own) >= limit {
		return fmt.Errorf("handler quota exceeded (limit is %d validators)", limit)
	}
	ref := &rt.Ref{}
	i.VM.Keep(ref, validator)
	put(own, target, ref)
	return nil
}

func denyBagRequest(t *rt.Thread, i *engine.Instance, selector, key rt.Value) error {
	target, err := readRequestTarget(t, selector, key)
	if err == nil {
		engine.Local[validators](i).remove(target)
	}
	return err
}

func (all validators) remove(target requestTarget) {
	if ref := all[target]; ref != nil {
		ref.Release()
		delete(all, target)
	}
}

// listenForBagRequests makes a resource a handler of the clients' requests, which are an ordinary event.
func listenForBagRequests(i *engine.Instance) error {
	if err := i.OpenToClients(wire.StateRequest); err != nil {
		return err
	}
	_, err := i.On(wire.StateRequest, rt.NewFunction(handleBagRequest))
	return err
}

// handleBagRequest runs in every resource that listens. Only the first of those acts, on behalf of all, so that
// a request is answered once.
func handleBagRequest(t *rt.Thread) int {
	i := engine.InstanceOf(t)
	running := i.Host.Instances()
	first := slices.IndexFunc(running, listensForBagRequests)
	id, _ := engine.TaskOf(t).Source.Int()
	p := i.Host.Present(int(id))
	if p == nil || first < 0 || running[first] != i {
		return 0
	}

	name, _ := t.Arg(1).Text()
	key, _ := t.Arg(2).Text()
	request := clientWrite{host: i.Host, player: p, bag: name, key: key, value: t.Arg(3)}
	request.refuse(request.begin())
	return 0
}

func listensForBagRequests(i *engine.Instance) bool { return *engine.Local[validators](i) != nil }

// clientWrite is a client's request to set a key.
type clientWrite struct {
	host     *engine.Host
	player   *engine.Player
	bag, key string
	value    rt.Value
}

// begin starts the validator, or returns the reason why none is asked.
func (w clientWrite) begin() error {
	if !withinRequestRate(w.host, w.player) {
		return errRequestRate
	}
	handle, err := bags.ParseHandle(w.host, w.bag)
	if err != nil {
		return err
	}
	// A validator is not told which bag is meant, so it could not keep players out of each other's.
	if handle.Kind == bags.Player && handle.Player != w.player {
		return errNotRequestable
	}

	bag := bags.Of(w.host).Find(handle)
	owner, validator, selector := findValidator(w.host, bag, w.key)
	switch {
	case owner == nil:
		return errNotRequestable
	case bag.IsEntity() && selector == bag.Kind && len(bag.Keys()) == 0:
		return bags.ErrUnknown // Otherwise a client could use up the server's bags with made-up ids.
	case owner.Overloaded():
		return errRequestRate
	}

	source := rt.Int(w.player.ID)
	origin := engine.Origin{Kind: "validator", Name: w.key, Source: source}
	task := owner.NewTask(origin, validator, rt.Clone([]rt.Value{source, w.value})...)
	task.Done = func(results []rt.Value, _ error) { w.refuse(w.store(owner, bag.Handle, results)) }
	task.Start()
	return nil
}

// store acts on what the validator returned, which is nothing if it failed.
func (w clientWrite) store(owner *engine.Instance, handle bags.Handle, verdict []rt.Value) error {
	if !rt.RawEqual(nth(verdict, 0), rt.Bool(true)) {
		return errRequestRejected
	}
	value := w.value
	if rewritten := nth(verdict, 1); !rt.IsNil(rewritten) {
		value = rewritten
	}
	_, err := bags.Of(w.host).SetFor(owner.LastingAccount(), handle, w.key, value, true)
	return err
}

// refuse tells the client of an error, if there is one.
func (w clientWrite) refuse(err error) {
	const mostEchoed = 64
	if err != nil {
		bag, key := text.Truncate(w.bag, mostEchoed), text.Truncate(w.key, mostEchoed)
		w.player.Send(wire.StateRefused, bag, key, reasonOf(err).Error())
	}
}

// findValidator returns the validator for a key of a bag, or a nil owner if there is none. It prefers the
// narrowest selector, and then the resource that started first.
func findValidator(h *engine.Host, bag *bags.Bag, key string) (owner *engine.Instance, fn rt.Value, selector string) {
	for _, selector := range bag.Selectors() {
		for _, i := range h.Instances() {
			if ref := (*engine.Local[validators](i))[requestTarget{selector: selector, key: key}]; ref != nil {
				return i, ref.Value, selector
			}
		}
	}
	return nil, rt.Nil, ""
}

// bagRequestTimes are the times of one player's latest requests, the oldest first.
type bagRequestTimes []time.Duration

// withinRequestRate counts a player's request, unless they have made too many in the last second.
func withinRequestRate(h *engine.Host, p *engine.Player) bool {
	all := perPlayerOf[bagRequestTimes](h)
	now := h.Uptime()
	recent := slices.DeleteFunc(all[p], func(at time.Duration) bool { return now-at >= time.Second })
	allowed := len(recent) < maxBagRequestsPerSecond
	if allowed {
		recent = append(recent, now)
	}
	all[p] = recent
	return allowed
}
