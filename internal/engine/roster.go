package engine

import (
	"container/heap"
	"iter"
)

// roster is the players of a host.
type roster struct {
	players      []*Player // by id-1, with nil for an id that is free or still being vacated
	freeIDs      idHeap
	byIdentifier map[string]*Player
	humans       int
	lastBot      int
	labelled     []*Player
	policies     map[int]BucketPolicy // by routing bucket
	frame        []byte               // scratch
}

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

// Player gives the player who has an id now, or nil.
func (h *Host) Player(id int) *Player {
	if id < 1 || id > len(h.players) {
		return nil
	}
	return h.players[id-1]
}

// Present is Player, without one whose disconnect handlers are running.
func (h *Host) Present(id int) *Player {
	if p := h.Player(id); p != nil && p.Gone == "" {
		return p
	}
	return nil
}

// Players gives everyone who is present, bots too, by id.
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
