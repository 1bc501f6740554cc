package config

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/readyroom/readyroom/internal/jsonc"
)

// FileName is the name of the settings file in a server's folder.
const FileName = "server.jsonc"

// Config holds every setting of a server. Its zero value is not usable: start from [Default] or [Load].
type Config struct {
	Resources     Resources     `json:"resources"`
	Simulation    Simulation    `json:"simulation"`
	Network       Network       `json:"network"`
	Limits        Limits        `json:"limits"`
	Logging       Logging       `json:"logging"`
	Startup       Startup       `json:"startup"`
	AccessControl AccessControl `json:"accessControl"`
	Database      Database      `json:"database"`
	HTTP          HTTP          `json:"http"`
	HTTPHandlers  HTTPHandlers  `json:"httpHandlers"`
	Controller    Controller    `json:"controller"`
	RCON          RCON          `json:"rcon"`
	Fleet         Fleet         `json:"fleet"`
	Game          Game          `json:"game"`
	Arena         Arena         `json:"arena"`

	// Convars are named values that scripts read with GetConvar. Each is a string, a number or a boolean.
	Convars map[string]Convar `json:"convars"`
	// Schedule lists console lines to run by time of day. Each entry is an object with the keys at and commands, and
	// optionally days and zone.
	Schedule []ScheduleEntry `json:"schedule"`
	// IdleShutdownSeconds stops the server once no human has been connected for this long. 0 turns this off.
	IdleShutdownSeconds Seconds `json:"idleShutdownSeconds" range:"0,31536000"`
}

// Default returns the settings of a server that has no server.jsonc.
func Default() Config {
	return Config{
		Resources: Resources{
			Root:                      "resources",
			Load:                      []string{"*"},
			AutoStart:                 true,
			Watch:                     true,
			WatchIntervalMilliseconds: 75,
		},
		Simulation: Simulation{
			TickRate:                  30,
			ConnectGateTimeoutSeconds: 8,
			GameAbilities: []string{
				"bodies", "positions", "placement", "health", "freezing", "sides", "labels", "maps", "pausing",
				"clientEvents", "commands",
			},
		},
		Network: Network{
			Listen:                      "127.0.0.1:7777",
			MaximumPlayers:              128,
			MaximumBots:                 32,
			AllowGuests:                 true,
			TicketAudience:              "readyroom",
			MaximumGuestsPerAddress:     32,
			MaximumHandshakesPerAddress: 128,
			SilenceTimeoutSeconds:       20,
			EventsPerSecond:             120,
			MaximumFrameBytes:           48 << 10,
			MaximumArguments:            32,
			HelloTimeoutSeconds:         5,
			SendQueueBytes:              4 << 20,
		},
		Limits: Limits{
			Instructions:      120_000_000,
			LoadInstructions:  320_000_000,
			MemoryMiB:         128,
			Tasks:             8192,
			Timers:            16384,
			Handlers:          4096,
			Coroutines:        4096,
			CallDepth:         20000,
			ResultMiB:         16,
			HitchMilliseconds: 100,
			KVPKeys:           250_000,
			KVPMiB:            64,
		},
		Game:          Game{Kind: "arena", LostAfterSeconds: 30},
		Logging:       Logging{Level: "info", Format: "text"},
		AccessControl: AccessControl{File: "acl.jsonc"},
		Database:      Database{Connections: 8, TimeoutSeconds: 30, MaxRows: 10000},
		HTTP:          HTTP{TimeoutSeconds: 30},
		Fleet:         Fleet{Name: "readyroom", Replicas: 1, LostAfterSeconds: 30},
	}
}

// Load returns the settings of the server whose folder is dir. It starts from [Default], applies the folder's
// server.jsonc if that file exists, and then applies each override as [Config.Set] does.
//
// An error about the file names the file, the line and the setting.
func Load(dir string, overrides ...string) (Config, error) {
	config := Default()
	if err := jsonc.LoadOptional(filepath.Join(dir, FileName), &config); err != nil {
		return config, err
	}

	for _, override := range overrides {
		if err := config.Set(override); err != nil {
			return config, err
		}
	}
	if err := config.Validate(); err != nil {
		return config, fmt.Errorf("%s: %w", filepath.Join(dir, FileName), err)
	}
	return config, nil
}

// Seconds is a length of time as the settings file writes it: a number of seconds, which may have a fraction.
type Seconds float64

// Duration returns the same length of time as a [time.Duration].
func (s Seconds) Duration() time.Duration {
	return time.Duration(float64(s) * float64(time.Second))
}
