package bags

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// The kinds of bag that the host knows. Any other is a kind of entity in the game, such as "vehicle".
const (
	// Global is also the name of the one bag of its kind.
	Global = "global"
	Player = "player"
	// AnyEntity is for an entity that a script knows only by its id.
	AnyEntity = "entity"
)

// ErrSelector refuses a selector that names no bag.
const ErrSelector = rt.Reason("invalid_state_selector")

var validKind = regexp.MustCompile(`^[a-z_]{1,16}$`)

// IsKind reports whether a word can be a kind of bag.
func IsKind(word string) bool { return validKind.MatchString(word) }

// Handle names a bag. A script may hold the handle of an empty bag, which takes no other memory.
type Handle struct {
	// Name is "global" or "KIND:ID".
	Name, Kind string
	ID         int64
	// Player is the session that a player's bag belongs to, so that a kept handle never reaches the id's next owner.
	Player *engine.Player
}

func bagName(kind string, id int64) string { return kind + ":" + strconv.FormatInt(id, 10) }

func playerBagName(id int) string { return bagName(Player, int64(id)) }

// NewHandle returns the handle of a kind and an id. For a player, it leads to whoever has that id now.
func NewHandle(h *engine.Host, kind string, id int64) (Handle, error) {
	switch {
	case kind == Global:
		return Handle{Name: Global, Kind: Global}, nil
	case id < 0:
		return Handle{}, fmt.Errorf("%w: the id must not be negative", ErrSelector)
	case kind == Player:
		return Handle{Name: bagName(kind, id), Kind: kind, ID: id, Player: h.Player(int(id))}, nil
	case !IsKind(kind):
		return Handle{}, fmt.Errorf(`%w: the kind must be a word in lower case, such as "vehicle"`, ErrSelector)
	}
	return Handle{Name: bagName(kind, id), Kind: kind, ID: id}, nil
}

// ParseHandle is NewHandle for a bag's name.
func ParseHandle(h *engine.Host, name string) (Handle, error) {
	kind, digits, _ := strings.Cut(name, ":")
	id, err := strconv.ParseInt(digits, 10, 64)
	if err != nil && name != Global {
		return Handle{}, fmt.Errorf(`%w: a bag is named "global" or "KIND:ID"`, ErrSelector)
	}
	return NewHandle(h, kind, id)
}

// IsEntity reports whether a bag is neither the global bag nor a player's.
func (h Handle) IsEntity() bool { return h.Kind != Player && h.Kind != Global }

// hasEnded reports whether a bag is that of a player who has left, or never came.
func (h Handle) hasEnded() bool { return h.Kind == Player && (h.Player == nil || h.Player.Gone != "") }

// Selectors lists the selectors that cover a bag, the narrowest first: its name, its kind, and "" for all.
func (h Handle) Selectors() []string {
	switch h.Kind {
	case Global:
		return []string{Global, ""}
	case Player, AnyEntity:
		return []string{h.Name, h.Kind, ""}
	}
	return []string{h.Name, bagName(AnyEntity, h.ID), h.Kind, ""}
}
