package luatest

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/lua/luajson"
	"github.com/readyroom/readyroom/internal/sim"
	rt "github.com/readyroom/readyroom/runtime"
)

// player returns the player who has a handle, which is an index into the rig's players.
func (s *Session) player(handle int) *sim.Player {
	if handle >= len(s.current().Players) {
		raise("that player is of another case")
	}
	return s.rig.Players[handle]
}

// joinOptions is the table of options that server.join takes.
type joinOptions struct {
	Identifier string
	Address    string
	PingMs     float64
}

// join connects a player. The options may be nil.
func (s *Session) join(name string, options *joinOptions) (handle int, shownName, identifier string) {
	if options == nil {
		options = &joinOptions{}
	}
	address, err := sim.ParseAddress(options.Address)
	must(err)
	p := s.host().JoinWith(sim.Joining{
		Identity: engine.Identity{Identifier: cmp.Or(options.Identifier, "sim:"+name), Name: name},
		Address:  address,
		Delay:    duration(options.PingMs),
	})
	return len(s.rig.Players) - 1, p.Name, p.Identifier
}

// players lists those who have been admitted and have not left.
func (s *Session) players() (rows []map[string]any) {
	for handle, p := range s.host().Players {
		if p.Gone == "" && p.ID != 0 {
			rows = append(rows, map[string]any{"handle": handle, "name": p.Name, "identifier": p.Identifier})
		}
	}
	return rows
}

func (s *Session) emit(handle int, event string, args ...rt.Value) {
	must(s.player(handle).Emit(event, args...))
}

// id returns a player's id, or nil if they have not been admitted.
func (s *Session) id(handle int) any { return nilIfZero(s.player(handle).ID) }

// closed returns why a player's connection ended, or nil while it lasts.
func (s *Session) closed(handle int) any { return nilIfZero(s.player(handle).Gone) }

func nilIfZero[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

func (s *Session) leave(handle int) { s.player(handle).Leave() }

func (s *Session) heldBy(handle int) []string { return s.player(handle).Holders() }

// body describes a player's body, or returns nil if they have none. It leaves out what the game has not reported.
func (s *Session) body(handle int) any {
	p := s.player(handle)
	if p.Life == nil {
		return nil
	}
	body := map[string]any{"phase": p.Life.Phase, "bucket": p.Bucket}
	if p.HasPosition() {
		body["position"] = p.Life.Position
	}
	if p.HasHeading() {
		body["heading"] = p.Life.Heading
	}
	if p.HasHealth() {
		body["health"] = p.Life.Health
	}
	return body
}

// received returns a list of arguments for each time that a player was sent an event, the oldest first.
// With onlyLast it returns one list at most, whose field n counts the arguments.
func (s *Session) received(handle int, event string, onlyLast bool) (all []*rt.Table) {
	p := s.player(handle)
	frames := append(slices.Clip(p.Frames), string(p.ArenaState))
	// A frame is a JSON array that starts with the event's name.
	prefix, _ := luajson.Encoder{MaxBytes: math.MaxInt}.Append([]byte("["), rt.String(event))

	var decoder luajson.Decoder
	for _, frame := range slices.Backward(frames) {
		if !strings.HasPrefix(frame, string(prefix)) {
			continue
		}
		items, _ := decoder.DecodeArray([]byte(frame)) // The host wrote it.
		args := rt.NewList(items[1:])
		all = append(all, args)
		if onlyLast {
			args.SetField("n", rt.Int(len(items)-1))
			break
		}
	}
	slices.Reverse(all)
	return all
}
