package cli_test

import (
	"fmt"
	"log"
	"time"

	"github.com/readyroom/readyroom/cmd/cli"
	"github.com/readyroom/readyroom/console"
	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/stdlib"
)

// This is a whole program. It has every command of readyroom, and its scripts can call Dice.roll.
func ExampleMain() {
	dice := func(library *runtime.Library) {
		roll := func(i *host.Instance) int { return 1 + i.Host.Random().IntN(6) }
		stdlib.NewAPI(library).Define(roll, "Dice.roll")
	}
	cli.Main(cli.Options{Modules: []host.Module{dice}})
}

// The lobby example runs on virtual time, with a console command of the program's own.
func ExampleSimulate() {
	held := console.Command{Usage: "held", Help: "list who is held", Run: func(call *console.Call) error {
		for p := range call.Host.Players() {
			call.Printf("%s is held: %t", p.Name, !p.IsReady())
		}
		return nil
	}}
	lobby, err := cli.Simulate("../../examples/lobby", cli.Options{Commands: []console.Command{held}})
	if err != nil {
		log.Fatal(err)
	}
	defer lobby.Close()

	lobby.Type("sim join Ada")
	lobby.Host.Advance(time.Second)
	fmt.Println(lobby.Type("held"))
	lobby.Type("sim say 1 /role solo")
	fmt.Println(lobby.Type("held"))
	// Output:
	// Ada is held: true
	// Ada is held: false
}
