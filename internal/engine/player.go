package engine

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/readyroom/readyroom/internal/access"
	"github.com/readyroom/readyroom/internal/ready"
	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

// GuestPrefix starts the identifier of every player who has no rights.
const GuestPrefix = access.GuestPrefix

const (
	maxNameLength = 64
	maxIdentifier = 256
)

// ErrNoPlayer refuses an id that nobody has.
const ErrNoPlayer = rt.Reason("player_not_found")

// Client is the way to one player's machine. The loop calls it, so it must never block.
type Client interface {
	// Send passes on a frame, `["event", ...]`, whose bytes are valid only during the call.
	Send(frame []byte)
	// Close ends the connection. The frame that says why has been sent.
	Close()
}

// RoundTripper is a Client that can measure its delay.
type RoundTripper interface {
	// RoundTrip gives the latest measure, or 0 before the first, and never blocks.
	// Measuring goes on only while it is being asked.
	RoundTrip() time.Duration
}

// Endpointer is a Client that knows where it connects from.
type Endpointer interface {
	// Endpoint gives the address as "ip:port".
	Endpoint() string
}

// Identity is who is connecting, as the caller of Connect has established it.
type Identity struct {
	Identifier string
	Name       string
	Ticket     string // to put in the welcome, if any
}

// Player is one connection. It is read-only outside this package.
type Player struct {
	ID int // 0 until admitted; reused once the player has left
	Identity
	Bot      bool
	Owner    string // of a bot, the resource that added it
	JoinedAt time.Time
	Gate     *ready.Gate
	Life     *Life  // nil until the client is in the world
	Bucket   int    // the routing bucket
	Gone     string // why the connection ended, once it has
	Locale   Locale
	labels
	callbacks

	host    *Host
	join    *join // nil once the player is admitted
	client  Client
	kicked  bool
	refused []string // the resources that were warned about placing this player

	leases, partnered []*Lease
	policy            BucketPolicy  // the last that the client was told
	history           History       // as it stood when this visit began
	admittedAt        time.Duration // on the loop's clock
}

// CleanName gives a name as players are shown by it.
func CleanName(name string) string {
	return cmp.Or(strings.TrimSpace(text.Clean(name, maxNameLength)), "Player")
}

// CheckIdentifier refuses what cannot identify a player.
func CheckIdentifier(identifier string) error {
	if identifier == "" || identifier != text.Clean(identifier, maxIdentifier) {
		return fmt.Errorf("invalid_identifier: it must be 1 to %d characters, with no control characters", maxIdentifier)
	}
	if strings.HasPrefix(identifier, botPrefix) {
		return fmt.Errorf("invalid_identifier: the prefix %s is for bots", botPrefix)
	}
	return nil
}

// IsGuest reports a player without a ticket of the server owner's making.
func (p *Player) IsGuest() bool { return strings.HasPrefix(p.Identifier, GuestPrefix) }

// Ping gives the delay to the player's client and back, or 0 if it is not known.
func (p *Player) Ping() time.Duration {
	if client, measures := p.client.(RoundTripper); measures {
		return client.RoundTrip()
	}
	return 0
}

// Client gives what Connect was given.
func (p *Player) Client() Client { return p.client }
