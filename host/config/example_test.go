package config_test

import (
	"fmt"
	"log"

	"github.com/readyroom/readyroom/host/config"
)

// A program that keeps its settings in Go starts from the defaults, and changes only what it needs.
func Example() {
	settings := config.Default()
	settings.Network.MaximumPlayers = 16
	settings.Resources.Load = []string{"match"}

	fmt.Println(settings.Network.MaximumPlayers, "players at", settings.Network.Listen)
	// Output: 16 players at 127.0.0.1:7777
}

// The server.jsonc of this folder names the resources to load. An override changes another setting.
func ExampleLoad() {
	settings, err := config.Load("../../examples/practice", "network.maximumPlayers=8")
	if err != nil {
		log.Fatal(err)
	}

	fmt.Println(settings.Resources.Load, settings.Network.MaximumPlayers)
	// Output: [practice] 8
}

// Set checks a value as the settings file does, so it suits text that a user has typed.
func ExampleConfig_Set() {
	settings := config.Default()
	fmt.Println(settings.Set("simulation.tickRate=60"))
	fmt.Println(settings.Set("simulation.tickRate=1000"))
	// Output:
	// <nil>
	// --set: simulation.tickRate: must be from 1 to 240
}
