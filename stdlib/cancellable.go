package stdlib

import (
	"cmp"

	"github.com/readyroom/readyroom/host"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	verdictType       = "verdict"
	errNotCancellable = rt.Reason("not_in_cancellable_event")
)

func defineCancellable(a api) {
	a.define(triggerCancellable, "TriggerCancellableEvent", "Open77.events.emitCancellable")
	a.define(cancelEvent, "CancelEvent", "Open77.events.cancel")
	a.define(func(t *rt.Thread) bool { return cmp.Or(vetoOf(t), &host.Veto{}).Cancelled }, "WasEventCanceled", "Open77.events.wasCanceled")

	verdictArg := func(t *rt.Thread) *promise { return rt.ObjectArg[*promise](t, 1, verdictType) }
	a.SetMeta(verdictType, "__name", verdictType)
	a.SetMeta(verdictType, "__metatable", verdictType)
	a.SetMeta(verdictType, "__index.await", func(t *rt.Thread) int { return verdictArg(t).awaitIfAble(t) })
	a.SetMeta(verdictType, "__index.canceled", func(t *rt.Thread) bool { return rt.Truthy(nth(verdictArg(t).values, 0)) })
	a.SetMeta(verdictType, "__index.status", func(t *rt.Thread) string {
		if verdictArg(t).state == pending {
			return pending
		}
		return "settled"
	})
}

// triggerCancellable asks from a task of the caller's, so that it counts towards the caller's share of the loop.
func triggerCancellable(t *rt.Thread) int {
	i := host.InstanceOf(t)
	event, err := scriptEvent(t, audience(i, t.StringArg(1)), false)
	if err != nil {
		return refuse(t, err)
	}
	i.CheckTaskQuota(t)
	verdict := newPromise(i)
	i.NewTask(host.Origin{Kind: "event", Name: event.Name}, rt.NewFunction(func(t *rt.Thread) int {
		cancelled, spent := event.Ask(audience(i, event.Name)...)
		verdict.finish([]rt.Value{rt.Bool(cancelled)}, nil)
		chargeForOthers(t, spent)
		return 0
	}, event.Args...)).Start()
	return t.Return(i.VM.NewObject(verdictType, verdict))
}

func vetoOf(t *rt.Thread) *host.Veto {
	veto, _ := host.TaskOf(t).Detail.(*host.Veto)
	return veto
}

func cancelEvent(t *rt.Thread) error {
	veto := vetoOf(t)
	if veto == nil {
		return errNotCancellable
	}
	veto.Cancelled = true
	return nil
}
