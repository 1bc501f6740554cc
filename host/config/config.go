// Package config is a server's settings: server.jsonc and --set.
package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/readyroom/readyroom/internal/jsonc"
)

// FileName is the settings file in a server's folder.
const FileName = "server.jsonc"

// Config is every setting. Start from Default.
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
	Arena         Arena         `json:"arena"`

	Convars             map[string]Convar `json:"convars" doc:"Values for GetConvar, by name."`
	IdleShutdownSeconds Seconds           `json:"idleShutdownSeconds" range:"0,31536000" doc:"Stop the server once no human has been on for this long; 0 never does."`
}

// Resources says which resources run.
type Resources struct {
	Root                      string   `json:"root" doc:"The folder of resources, from the server's folder."`
	DataRoot                  string   `json:"dataRoot" doc:"A folder for all resources' files, in place of each one's data/. What data/ holds is copied there once."`
	Load                      []string `json:"load" doc:"Globs of names or paths to load, in order; a leading ! removes. A bundled resource must be named in full."`
	AutoStart                 bool     `json:"autoStart" doc:"Start the loaded resources without being told."`
	Watch                     bool     `json:"watch" doc:"Reload a resource when its files are saved."`
	WatchIntervalMilliseconds int      `json:"watchIntervalMilliseconds" range:"10,60000" doc:"How long files must be quiet before a reload."`
	HostWideEvents            bool     `json:"hostWideEvents" doc:"TriggerEvent reaches every resource, not only its own."`
}

// Simulation is about time and chance.
type Simulation struct {
	TickRate int    `json:"tickRate" range:"1,240" doc:"Ticks a second, for Wait(0) and SetTick."`
	Seed     uint64 `json:"seed" doc:"Seeds math.random. With 0, readyroom run picks one."`

	ConnectGateTimeoutSeconds Seconds `json:"connectGateTimeoutSeconds" range:"0.5,9" doc:"Time for the playerConnecting handlers to decide."`
}

// Network is about players' connections.
type Network struct {
	Listen              string   `json:"listen" doc:"The address for players, operators and controllers."`
	MaximumPlayers      int      `json:"maximumPlayers" range:"1,100000" doc:"Humans at once."`
	MaximumBots         int      `json:"maximumBots" range:"0,1024" doc:"Bots at once. They take no human's seat."`
	AllowGuests         bool     `json:"allowGuests" doc:"Admit players who have no ticket."`
	AllowedOrigins      []string `json:"allowedOrigins" doc:"Hosts of other web pages that may connect, such as *.example.com."`
	EventsPerSecond     int      `json:"eventsPerSecond" range:"0,1000000" doc:"Frames a second from one client; 0 is unlimited."`
	EventBurst          int      `json:"eventBurst" range:"0,1000000" doc:"Frames that one client may send at once; 0 is twice eventsPerSecond."`
	MaximumFrameBytes   int      `json:"maximumFrameBytes" range:"1024,16777216" doc:"The size of a frame, in either direction."`
	MaximumArguments    int      `json:"maximumArguments" range:"1,250" doc:"Arguments of one event."`
	HelloTimeoutSeconds Seconds  `json:"helloTimeoutSeconds" range:"0.05,600" doc:"Time for a client's first frame."`
	SendQueueBytes      int      `json:"sendQueueBytes" range:"65536,1073741824" doc:"Unsent data at which a client is dropped."`
	TLS                 TLS      `json:"tls"`
}

// Limits are the budgets of each resource.
type Limits struct {
	Instructions      int `json:"instructions" range:"10000,1000000000000" doc:"Instructions that a task may run without waiting."`
	LoadInstructions  int `json:"loadInstructions" range:"10000,1000000000000" doc:"Instructions that a resource's scripts may run together while it loads."`
	MemoryMiB         int `json:"memoryMiB" range:"1,1048576" doc:"Memory of a resource."`
	Tasks             int `json:"tasks" range:"1,1000000" doc:"Threads and waiting handlers."`
	Timers            int `json:"timers" range:"1,10000000" doc:"Pending SetTimeout and SetTick calls."`
	Handlers          int `json:"handlers" range:"1,1000000" doc:"Event handlers and commands."`
	Coroutines        int `json:"coroutines" range:"1,1000000" doc:"Suspended coroutines."`
	CallDepth         int `json:"callDepth" range:"200,200000" doc:"Lua calls inside one another."`
	ResultMiB         int `json:"resultMiB" range:"1,1024" doc:"The size of one string."`
	HitchMilliseconds int `json:"hitchMilliseconds" range:"1,3600000" doc:"A task that runs this long without waiting is named in a warning."`

	KVPKeys int `json:"kvpKeys" range:"1,100000000" doc:"Keys in a resource's key-value store."`
	KVPMiB  int `json:"kvpMiB" range:"1,65536" doc:"The size of those keys and their values, which are all kept in memory."`
}

// Logging is about the log on stderr.
type Logging struct {
	Level  string `json:"level" oneof:"debug,info,warn,error" doc:"The least level shown."`
	Format string `json:"format" oneof:"text,json" doc:"Lines for people, or one JSON object a line."`
}

// Seconds is a length of time in a file.
type Seconds float64

// Duration converts it.
func (s Seconds) Duration() time.Duration { return time.Duration(float64(s) * float64(time.Second)) }

// Default gives the settings of a server that has no server.jsonc.
func Default() Config {
	return Config{
		Resources:  Resources{Root: "resources", Load: []string{"*"}, AutoStart: true, Watch: true, WatchIntervalMilliseconds: 75},
		Simulation: Simulation{TickRate: 30, ConnectGateTimeoutSeconds: 8},
		Network: Network{
			Listen: "127.0.0.1:7777", MaximumPlayers: 128, MaximumBots: 32, AllowGuests: true, EventsPerSecond: 120,
			MaximumFrameBytes: 48 << 10, MaximumArguments: 32, HelloTimeoutSeconds: 5, SendQueueBytes: 4 << 20,
		},
		Limits: Limits{
			Instructions: 120_000_000, LoadInstructions: 320_000_000,
			MemoryMiB: 128, Tasks: 8192, Timers: 16384, Handlers: 4096,
			Coroutines: 4096, CallDepth: 20000, ResultMiB: 16, HitchMilliseconds: 100,
			KVPKeys: 250_000, KVPMiB: 64,
		},
		Logging:       Logging{Level: "info", Format: "text"},
		AccessControl: AccessControl{File: "acl.jsonc"},
		Database:      Database{Connections: 8, TimeoutSeconds: 30, MaxRows: 10000},
		HTTP:          HTTP{TimeoutSeconds: 30},
		Fleet:         Fleet{Name: "readyroom", Replicas: 1, LostAfterSeconds: 30},
	}
}

// Load reads the settings of a server's folder, then applies overrides of the form a.b=v.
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
	return config, nil
}

// Set applies one override such as network.maximumPlayers=10. A string needs no
// quotes, and a list of strings may be given as a,b.
func (c *Config) Set(override string) error {
	path, value, ok := strings.Cut(override, "=")
	if !ok {
		return fmt.Errorf("--set %s: expected the form section.key=value", path)
	}
	keys := strings.Split(path, ".")
	document := asJSON(value, kindAt(reflect.TypeFor[Config](), keys))
	for _, key := range slices.Backward(keys) {
		document = "{" + quote(key) + ":" + document + "}"
	}
	err := jsonc.Decode("", []byte(document), c)
	if fault, ok := errors.AsType[*jsonc.Error](err); ok {
		return fmt.Errorf("--set: %s", fault.Message)
	}
	return err
}

func kindAt(t reflect.Type, keys []string) reflect.Kind {
	if len(keys) == 0 {
		return t.Kind()
	}
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if jsonc.Name(field) == keys[0] {
				return kindAt(field.Type, keys[1:])
			}
		}
	}
	return reflect.String
}

func asJSON(value string, kind reflect.Kind) string {
	valid := jsontext.Value(value).IsValid()
	switch {
	case kind == reflect.Slice && (!valid || !strings.HasPrefix(value, "[")):
		items := strings.FieldsFunc(value, func(r rune) bool { return r == ',' })
		for i, item := range items {
			items[i] = quote(strings.TrimSpace(item))
		}
		return "[" + strings.Join(items, ",") + "]"
	case !valid, kind == reflect.String && !strings.HasPrefix(value, `"`):
		return quote(value)
	}
	return value
}

func quote(s string) string {
	quoted, _ := jsontext.AppendQuote(nil, s)
	return string(quoted)
}
