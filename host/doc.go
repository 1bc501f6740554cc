// Package host runs Lua resources for the players of a game, behind a join gate.
//
// A program makes a host with [New], runs it, and connects players to it:
//
//	h := host.New(host.Options{
//		Resources: catalog.NewScanner(os.DirFS("resources"), nil),
//		Modules:   []host.Module{stdlib.Install},
//	})
//	go h.Run(ctx)
//	h.Do(ctx, func() { h.Connect(host.Identity{Identifier: "ada", Name: "Ada"}, client) })
//
// To get the whole readyroom command with your additions instead, with its ports, storage, console and tools,
// use the package cmd/cli.
//
// # The loop
//
// One goroutine, the loop, owns a host and runs all of its Lua. Other goroutines hand it a job with [Host.Do]
// or [Host.Post]. Three types show who may call what:
//
//   - [Host] is for the program that owns the host. It starts and stops the loop, and hands it jobs.
//   - [State] is for any code that runs on the loop: a job, a hook, a [Game], or a function that a script has
//     called. It has the players and sends events. It has no method that could make the loop wait for itself.
//   - [Instance] is for a function that a script has called. It stands for the calling resource.
//
// With a loop.VirtualClock there is no separate goroutine. Whoever calls Do and [Host.Advance] is the loop, and
// the same calls always have the same results. The package hosttest builds on that.
//
// # Adding to a host
//
// A [Module] gives scripts more functions. A [Game] is the world that the players are in. [Hooks] let Go code
// follow joins, holds and errors. Hosts share no state, so any number can run in one process.
package host
