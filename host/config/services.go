package config

// Startup says what a server does once it is up.
type Startup struct {
	// Commands lists up to 64 console lines to run once the resources have started.
	Commands []string `json:"commands"`
}

// AccessControl says where players' rights come from.
type AccessControl struct {
	// File is the file that lists who has which rights. It need not exist.
	File string `json:"file"`
	// TicketIssuers lists, by resource, the identifiers that it may issue tickets for besides those that start with
	// its name and a colon. An entry may end in *, but an owner's identifier must be listed in full.
	TicketIssuers map[string][]string `json:"ticketIssuers"`
}

// Database describes the MySQL or MariaDB server that resources query.
type Database struct {
	// URL is the database, as mysql://USER:PASSWORD@HOST:PORT/NAME. READYROOM_DATABASE_URL overrides it.
	// Empty turns SQL off.
	URL string `json:"url"`
	// Connections is how many queries may run at once.
	Connections int `json:"connections" range:"1,256"`
	// TimeoutSeconds is how long a query or transaction may take. While it waits for its turn, each answer to the
	// same resource restarts its time.
	TimeoutSeconds Seconds `json:"timeoutSeconds" range:"0.05,3600"`
	// MaxRows is how many rows a result may have. A query that returns more rows fails.
	MaxRows int `json:"maxRows" range:"1,1000000"`
}

// HTTP controls the requests that resources send.
type HTTP struct {
	// AllowedHosts lists the hosts that resources may send requests to, as NAME or NAME:PORT. An entry with a *
	// never reaches a private address. Empty allows no requests.
	AllowedHosts []string `json:"allowedHosts"`
	// TimeoutSeconds is how long a whole request may take, and how long a resource's HTTP handler may take to answer.
	TimeoutSeconds Seconds `json:"timeoutSeconds" range:"0.05,600"`
}

// HTTPHandlers controls the requests that resources answer.
type HTTPHandlers struct {
	// Listen is the address at which resources' HTTP handlers are served. Empty turns them off.
	Listen string `json:"listen"`
}

// Controller describes the owner's backend, which sends commands to the server and receives its events.
type Controller struct {
	// WebhookURL is the URL to which the event log is posted. A URL with no path gets /api/node/events.
	// Empty turns the webhook off.
	WebhookURL string `json:"webhookUrl"`
}

// RCON controls the remote console that speaks the Source RCON protocol.
type RCON struct {
	// Listen is the address for Source RCON, which is not encrypted. Empty turns RCON off.
	Listen string `json:"listen"`
}

// Fleet makes the server one of several hosts that take matches from a queue on NATS.
type Fleet struct {
	// URL names the NATS servers, which need JetStream, such as nats://127.0.0.1:4222. READYROOM_FLEET_URL
	// overrides it. Empty joins no fleet.
	URL string `json:"url"`
	// Credentials is a NATS credentials file to sign in with.
	Credentials string `json:"credentials"`
	// Name is the fleet's name, which keeps it apart from other fleets on the same NATS. It may have letters,
	// digits, - and _.
	Name string `json:"name"`
	// Replicas is how many copies NATS keeps of the fleet's streams. It applies only when they are first created.
	Replicas int `json:"replicas" range:"1,5"`
	// Address is the address at which players reach this host, if that differs from network.listen.
	Address string `json:"address"`
	// LostAfterSeconds is how long a host may be silent before it counts as lost. It applies only when the fleet
	// is first created.
	LostAfterSeconds Seconds `json:"lostAfterSeconds" range:"1,3600"`
}

// Arena controls the small game that the bundled gamemodes are played in.
type Arena struct {
	// Map is the file that holds the arena's map. Empty selects the built-in map.
	Map string `json:"map"`
}
