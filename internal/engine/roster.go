package engine

import (
	"container/heap"
	"iter"
)

// roster holds the players of a host.
type roster struct {
	// players has the player with id n at index n-1, and nil for an id that is free.
	players []*Player
	freeIDs idHeap
	// byIdentifier has the players who are present, bots too, and humans counts those who are not bots.
	byIdentifier map[string]*Player
	humans       int
	// names has the names of the players who are present, by their keys. It is nil until a guest first joins,
	// since only guests' names are checked.
	names map[string]nameUse
	// lastBot is the number in the identifier of the latest bot.
	lastBot int
	// labelled has the players who have a tag or a side.
	labelled []*Player
	// policies has the routing buckets whose policy is not the zero value.
	policies map[int]BucketPolicy
	// frame is the buffer that Frame reuses.
	frame []byte
}

// idHeap is a heap.Interface that pops the lowest id first.
type idHeap []int

func (h idHeap) Len() int           { return len(h) }
func (h idHeap) Less(i, j int) bool { return h[i] < h[j] }
func (h idHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *idHeap) Push(id any)       { *h = append(*h, id.(int)) }

func (h *idHeap) Pop() any {
	id := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return id
}

// assignID gives a player the lowest free id, and enters them in the roster.
func (h *Host) assignID(p *Player) {
	if len(h.freeIDs) > 0 && !h.FreshIDs {
		p.ID = heap.Pop(&h.freeIDs).(int)
	} else {
		h.players = append(h.players, nil)
		p.ID = len(h.players)
	}
	h.players[p.ID-1] = p
	h.byIdentifier[p.Identifier] = p
}

// freeID lets a later player have the id of one who has left.
func (h *Host) freeID(p *Player) {
	h.players[p.ID-1] = nil
	heap.Push(&h.freeIDs, p.ID)
}

// Player returns the player who has an id, or nil. A player who has left keeps their id until their disconnect
// handlers have started.
func (h *Host) Player(id int) *Player {
	if id < 1 || id > len(h.players) {
		return nil
	}
	return h.players[id-1]
}

// Present is Player, but returns nil for a player who has disconnected.
func (h *Host) Present(id int) *Player {
	if p := h.Player(id); p != nil && p.Gone == "" {
		return p
	}
	return nil
}

// Players yields everyone who is present, bots too, in the order of their ids.
func (h *Host) Players() iter.Seq[*Player] {
	return func(yield func(*Player) bool) {
		for id := 1; id <= len(h.players); id++ {
			if p := h.Present(id); p != nil && !yield(p) {
				return
			}
		}
	}
}

// Humans counts the players who are not bots.
func (h *Host) Humans() int { return h.humans }
