package config

import (
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Resources says where the resources are, which of them run, and when they are reloaded.
type Resources struct {
	// Root is the folder that holds the resources.
	Root string `json:"root"`
	// DataRoot is a folder that holds the files of all resources, in place of each resource's own data/ folder.
	// The contents of data/ are copied there once.
	DataRoot string `json:"dataRoot"`
	// Load lists the resources to load, in order, as globs of names or paths. A glob that starts with ! removes its
	// matches. A bundled resource must be named in full.
	Load []string `json:"load"`
	// AutoStart starts the loaded resources without waiting for a console command.
	AutoStart bool `json:"autoStart"`
	// Watch reloads a resource when its files are saved.
	Watch bool `json:"watch"`
	// WatchIntervalMilliseconds is how long saved files must stay unchanged before their resource is reloaded.
	WatchIntervalMilliseconds int `json:"watchIntervalMilliseconds" range:"10,60000"`
	// HostWideEvents makes TriggerEvent reach every resource, and not only the resource that calls it.
	HostWideEvents bool `json:"hostWideEvents"`
	// DeniedPermissions lists, under a resource's name or under * for all resources, the permissions that it may
	// never have. Code whose manifest declares such a permission does not load.
	DeniedPermissions map[string][]string `json:"deniedPermissions"`
}

// Simulation controls the time and the random numbers that scripts see.
type Simulation struct {
	// TickRate is the number of ticks in a second. Wait(0) and SetTick run once a tick.
	TickRate int `json:"tickRate" range:"1,240"`
	// Seed is the seed of math.random. If it is 0, readyroom run picks a random seed.
	Seed uint64 `json:"seed"`
	// ConnectGateTimeoutSeconds is how long the playerConnecting handlers may take before the player is refused.
	ConnectGateTimeoutSeconds Seconds `json:"connectGateTimeoutSeconds" range:"0.5,9"`
	// GameAbilities is what the simulated game can do in readyroom test and readyroom explore, if game.kind is link.
	// List what your real game declares.
	GameAbilities []string `json:"gameAbilities" oneof:"bodies,positions,placement,health,freezing,sides,labels,maps,pausing,clientEvents,commands"` //nolint:lll // A tag cannot be split.
}

// Network controls the main port and the players' connections to it.
type Network struct {
	// Listen is the address of the main port, which serves players, operators and controllers.
	Listen string `json:"listen"`
	// PublicURL is where players and operators reach the main port from outside, such as https://example.com/game
	// behind a reverse proxy. Pages from there may connect, and the links that the server makes point there.
	PublicURL string `json:"publicUrl"`
	// TrustedProxies lists the addresses, or ranges such as 10.0.0.0/8, of reverse proxies whose X-Forwarded-For
	// header says who the client is.
	TrustedProxies []string `json:"trustedProxies"`
	// MaximumPlayers is how many humans may be connected at once.
	MaximumPlayers int `json:"maximumPlayers" range:"1,100000"`
	// MaximumBots is how many bots may exist at once. Bots do not count towards network.maximumPlayers.
	MaximumBots int `json:"maximumBots" range:"0,1024"`
	// AllowGuests admits players who have no ticket.
	AllowGuests bool `json:"allowGuests"`
	// TicketAudience is this server's name in the claim aud of a ticket. A ticket whose aud does not have it is
	// refused, and a ticket without aud is accepted.
	TicketAudience string `json:"ticketAudience"`
	// MaximumGuestsPerAddress is how many guests may be connected from one address. Loopback has no limit.
	MaximumGuestsPerAddress int `json:"maximumGuestsPerAddress" range:"1,100000"`
	// MaximumHandshakesPerAddress is how many connections from one address may be open without having joined.
	// Loopback has no limit.
	MaximumHandshakesPerAddress int `json:"maximumHandshakesPerAddress" range:"1,100000"`
	// AllowedOrigins lists the hosts of other web pages that may connect, such as *.example.com.
	AllowedOrigins []string `json:"allowedOrigins"`
	// EventsPerSecond is how many frames one client may send in a second. 0 means no limit.
	EventsPerSecond int `json:"eventsPerSecond" range:"0,1000000"`
	// EventBurst is how many frames one client may send at once. 0 means twice network.eventsPerSecond.
	EventBurst int `json:"eventBurst" range:"0,1000000"`
	// MaximumFrameBytes is the largest size of a frame, in either direction.
	MaximumFrameBytes int `json:"maximumFrameBytes" range:"1024,16777216"`
	// MaximumArguments is how many arguments one event may have.
	MaximumArguments int `json:"maximumArguments" range:"1,250"`
	// HelloTimeoutSeconds is how long a new client may take to send its first frame.
	HelloTimeoutSeconds Seconds `json:"helloTimeoutSeconds" range:"0.05,600"`
	// SilenceTimeoutSeconds is how long a client may be silent, and leave pings unanswered, before it is dropped.
	SilenceTimeoutSeconds Seconds `json:"silenceTimeoutSeconds" range:"0.2,3600"`
	// SendQueueBytes is how much unsent data may wait for a slow client before that client is dropped.
	SendQueueBytes int `json:"sendQueueBytes" range:"65536,1073741824"`

	TLS TLS `json:"tls"`
}

// TLS encrypts the main port.
type TLS struct {
	// Cert is a PEM file with the certificate chain. If it is set, the main port speaks only TLS.
	Cert string `json:"cert"`
	// Key is a PEM file with the certificate's private key.
	Key string `json:"key"`
}

// Limits are the budgets that keep one resource from stalling the server or using up its memory. Each resource has
// budgets of its own.
type Limits struct {
	// Instructions is how many Lua instructions a task may run without waiting.
	Instructions int `json:"instructions" range:"10000,1000000000000"`
	// LoadInstructions is how many Lua instructions a resource's scripts may run in total while it loads.
	LoadInstructions int `json:"loadInstructions" range:"10000,1000000000000"`
	// MemoryMiB is how much memory a resource may use.
	MemoryMiB int `json:"memoryMiB" range:"1,1048576"`
	// Tasks is how many threads and waiting handlers a resource may have.
	Tasks int `json:"tasks" range:"1,1000000"`
	// Timers is how many SetTimeout and SetTick calls a resource may have pending.
	Timers int `json:"timers" range:"1,10000000"`
	// Handlers is how many event handlers and commands a resource may register.
	Handlers int `json:"handlers" range:"1,1000000"`
	// Coroutines is how many suspended coroutines a resource may have.
	Coroutines int `json:"coroutines" range:"1,1000000"`
	// CallDepth is how deeply Lua calls may be nested.
	CallDepth int `json:"callDepth" range:"200,200000"`
	// ResultMiB is the largest size of one Lua string.
	ResultMiB int `json:"resultMiB" range:"1,1024"`
	// HitchMilliseconds is how long a task may run without waiting before a warning in the log names it.
	HitchMilliseconds int `json:"hitchMilliseconds" range:"1,3600000"`
	// KVPKeys is how many keys a resource's key-value store may hold.
	KVPKeys int `json:"kvpKeys" range:"1,100000000"`
	// KVPMiB is the largest size of a resource's key-value store. All its keys and values are kept in memory.
	KVPMiB int `json:"kvpMiB" range:"1,65536"`
}

// Logging controls the log that the server writes to stderr.
type Logging struct {
	// Level is the lowest level of message that the log shows.
	Level string `json:"level" oneof:"debug,info,warn,error"`
	// Format chooses between lines for people to read and one JSON object on each line.
	Format string `json:"format" oneof:"text,json"`
}

// Convar is a value that scripts read with GetConvar. The settings file may give a string, a number or a boolean,
// and a Convar holds it as text.
type Convar string

// UnmarshalJSON implements json.Unmarshaler. It refuses a list, an object and null.
func (c *Convar) UnmarshalJSON(data []byte) error {
	switch jsontext.Value(data).Kind() {
	case '"':
		return json.Unmarshal(data, (*string)(c))
	case '[', '{', 'n':
		return errors.ErrUnsupported
	default:
		*c = Convar(data)
		return nil
	}
}
