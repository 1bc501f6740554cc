package stdlib

import (
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// writesAndSends are the functions that lose data when they refuse, by the first of their names.
var writesAndSends = []string{
	"Open77.kvp.set", "Open77.kvp.setIfAbsent", "Open77.kvp.compareAndSet", "Open77.kvp.increment",
	"Open77.kvp.delete", "Open77.kvp.clear",
	"Open77.io.write", "Open77.io.writeJson", "Open77.io.append", "Open77.io.makeDirectory",
	"Open77.io.move", "Open77.io.copy", "SaveResourceFile",
	"Open77.state.save", "SetConvar",
	"Open77.access.allow", "Open77.access.ban", "Open77.players.ban", "Open77.acl.grant", "Open77.acl.addRole",
	"TriggerEvent", "TriggerLocalEvent", "TriggerCancellableEvent", "TriggerClientEvent", "TriggerLatentClientEvent",
	"Open77.net.callClient", "Open77.http.request", "Open77.controller.emit",
	"Open77.chat.send", "Open77.chat.broadcast", "Open77.notifications.send", "Open77.notifications.broadcast",
}

// absentPlayer are the reasons for a player who has just left, which is part of an ordinary day.
var absentPlayer = []rt.Reason{engine.ErrTarget, engine.ErrNoPlayer}

// loggingRefusals has the log told when a function gives `nil, reason` or `false, reason`.
func loggingRefusals(name string, call rt.GoFunction) rt.GoFunction {
	return func(t *rt.Thread) int {
		count := call(t)
		if count != 2 {
			return count
		}
		stack := t.Args()
		results := stack[len(stack)-count:]
		reason, hasReason := results[1].Text()
		if hasReason && !rt.Truthy(results[0]) && isWorthLogging(rt.Reason(reason)) {
			engine.InstanceOf(t).WarnOfRefusal(t.Site(), name, rt.Reason(reason))
		}
		return count
	}
}

// isWorthLogging passes over a missing permission too, since Instance.Require has a better warning for it.
func isWorthLogging(reason rt.Reason) bool {
	return !slices.Contains(absentPlayer, reason) && !strings.HasPrefix(string(reason), "permission_denied")
}
