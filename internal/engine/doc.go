// Package engine runs Lua resources for a set of players, behind the join barrier. The public package host wraps
// it for embedders, while stdlib, console and the commands use it directly.
//
// # Terms
//
// The loop is the one goroutine that owns a [Host] and everything reached from it. Other goroutines get there
// through [Host.Do] and [Host.Post], and may call another method only where its comment says so. On a
// loop.VirtualClock the caller is the loop, and the same calls always give the same results.
//
// A turn is one job that was posted to the loop, or one run of due timers, with all the work that it sets off.
// At its end the host settles: it runs the queued tasks, then the deferred steps, and commits what was stored.
//
// A task ([Task]) is one run of a Lua function, such as an event handler, a command or a thread. It may wait and
// go on in a later turn. Players and resources come and go only between tasks.
//
// A generation ([Instance]) is one load of a [Resource]: a Lua VM and everything that it has registered. A reload
// replaces it with its successor. While it loads, what others could notice is staged ([Instance.Effect]) until
// the commit, which makes it the resource's running generation.
//
// A change starts, stops or reloads resources. Changes run one at a time. A change pauses while a stopping
// generation finishes its work in flight, such as its queries and its stop handlers.
//
// Meanwhile that generation postpones: whatever would start a task in it waits, in order, for its successor.
// The exception is an [Errand], the work of an export that a stopping generation is itself waiting for.
//
// The cause is the player whose arrival or message led to the work in hand, however indirectly. New tasks
// inherit it, and log entries name it.
//
// # Files
//
// The host and its loop:
//
//	host.go, handle.go       making, running and closing a host, and reaching it from the public one
//	scheduler.go, fifo.go    the order of the work in a turn
//	fairness.go, runaway.go  keeping one resource from holding up the others
//	hooks.go, modulestate.go what Go modules use to follow a host and to keep their state
//	log.go, panics.go        the fields of log entries, and Go panics
//	restart.go, idle.go      scheduled restarts, and noticing an empty server
//	values.go, watch.go      stored Lua values, and following Lua line by line
//
// Resources:
//
//	resource.go, sync.go     the list of resources, and making it match the files
//	change.go                the queue of changes, and their pauses
//	lifecycle.go, reload.go  starting and reloading
//	stop.go, stopping.go     the order of a stop, and a generation's last seconds
//	postpone.go, errand.go   what waits for a successor, and what must not
//	permissions.go           the permissions that an update gained
//	denial.go                the permissions that the settings deny
//	dependencies.go, namespace.go, missing.go
//	                         what a resource needs and provides, and folders that have gone
//
// One generation:
//
//	instance.go              its VM, its permissions and what it owns
//	task.go, timer.go        its tasks and timers
//	handlers.go, events.go   its event handlers, and the delivery of events to them
//	reserved.go              the events that only the host may send
//	commands.go, exports.go, preload.go
//	                         its commands, its exported functions and the Go modules that it can require
//	memory.go                the memory that the host holds for it
//	errors.go, warnings.go   what the log says of its errors and mistakes
//
// Players:
//
//	player.go, roster.go     one player, and all of them by id
//	join.go, joinchecks.go   a join, from the connection to onPlayerReady
//	leave.go, moderation.go  disconnects, kicks and bans
//	address.go, names.go     where guests connect from, and keeping their names distinct
//	frames.go, receive.go    what is sent to clients, and what comes from them
//	chat.go, playercommands.go, callbacks.go
//	                         their chat, their commands and their requests
//	bots.go, buckets.go, history.go, labels.go, locale.go
//	                         bots, routing buckets, past visits, tags and languages
//
// A player's body:
//
//	life.go, placing.go      living and dying, and being moved
//	health.go, stats.go      damage, stamina and regeneration
//	lease.go, ghost.go       flags such as frozen, and ghosts
//	game.go, vector.go       the world that bodies are in
package engine
