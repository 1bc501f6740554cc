package stdlib

import (
	"slices"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// noteUnheard warns, once for each event, when nothing in the sender handles it but
// another resource does. On Open77 that one would have heard it, so the author most
// likely expects it to.
func noteUnheard(t *rt.Thread, event string) {
	sender := engine.InstanceOf(t)
	if sender.Handles(event) || isHostWide(sender, event) {
		return
	}
	h, at := sender.Host, t.Site()
	handles := func(i *engine.Instance) bool { return i.Handles(event) }
	// The look comes later in the turn, when the resources that start with the sender have loaded.
	h.Defer(func() {
		found := slices.IndexFunc(h.Instances(), handles)
		if found < 0 || handles(sender) || sender.Closed() {
			return
		}
		sender.WarnOnce("unheard "+event,
			"%s: nothing in %s handles the event %q, but %s does; events stay within their resource "+
				"unless resources.hostWideEvents is set", at, sender.Name(), event, h.Instances()[found].Name())
	})
}
