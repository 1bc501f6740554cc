package config

import (
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Startup is what a server does once it is up.
type Startup struct {
	Commands []string `json:"commands" doc:"Console lines to run once the resources have started; at most 64."`
}

// AccessControl is about rights.
type AccessControl struct {
	File string `json:"file" doc:"The list of who has which rights. It need not exist."`
}

// Database is the MySQL or MariaDB server of the resources.
type Database struct {
	URL            string  `json:"url" doc:"mysql://USER:PASSWORD@HOST:PORT/NAME. READYROOM_DATABASE_URL overrides it. Empty is off."`
	Connections    int     `json:"connections" range:"1,256" doc:"Queries that run at once."`
	TimeoutSeconds Seconds `json:"timeoutSeconds" range:"0.05,3600" doc:"Time for a query or transaction, counted from the call or from the last answer to its resource."`
	MaxRows        int     `json:"maxRows" range:"1,1000000" doc:"Rows in a result. A query that gives more fails."`
}

// HTTP is about requests that resources make.
type HTTP struct {
	AllowedHosts   []string `json:"allowedHosts" doc:"Hosts that resources may ask, as NAME or NAME:PORT. One with a * never reaches a private address. Empty is off."`
	TimeoutSeconds Seconds  `json:"timeoutSeconds" range:"0.05,600" doc:"Time for a whole request, and for a handler's answer."`
}

// HTTPHandlers is about requests that resources answer.
type HTTPHandlers struct {
	Listen string `json:"listen" doc:"The address for resources' HTTP handlers. Empty is off."`
}

// Controller is the link to a backend.
type Controller struct {
	WebhookURL string `json:"webhookUrl" doc:"Where the event log is pushed. Without a path it is /api/node/events. Empty is off."`
}

// RCON is the Source RCON listener.
type RCON struct {
	Listen string `json:"listen" doc:"The address for Source RCON, which is not encrypted. Empty is off."`
}

// TLS encrypts the main port.
type TLS struct {
	Cert string `json:"cert" doc:"A PEM certificate chain. With it the main port speaks only TLS."`
	Key  string `json:"key" doc:"Its PEM private key."`
}

// Fleet joins hosts over NATS.
type Fleet struct {
	URL         string `json:"url" doc:"NATS servers with JetStream, such as nats://127.0.0.1:4222. READYROOM_FLEET_URL overrides it. Empty is off."`
	Credentials string `json:"credentials" doc:"A NATS credentials file."`
	Name        string `json:"name" doc:"Keeps fleets on one NATS apart: letters, digits, - and _."`
	Replicas    int    `json:"replicas" range:"1,5" doc:"Copies of the fleet's streams, when they are first made."`
	Address     string `json:"address" doc:"Where players reach this host, if not at network.listen."`

	LostAfterSeconds Seconds `json:"lostAfterSeconds" range:"1,3600" doc:"Silence after which a host counts as lost, when the fleet is first made."`
}

// Arena is the bundled game.
type Arena struct {
	Map string `json:"map" doc:"A map file. Empty is the built-in map."`
}

// Convar is the text of a string, a number or a boolean.
type Convar string

// UnmarshalJSON implements json.Unmarshaler.
func (c *Convar) UnmarshalJSON(data []byte) error {
	switch jsontext.Value(data).Kind() {
	case '"':
		return json.Unmarshal(data, (*string)(c))
	case '[', '{', 'n':
		return errors.ErrUnsupported
	}
	*c = Convar(data)
	return nil
}
