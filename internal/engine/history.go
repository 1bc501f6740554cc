package engine

import (
	"time"

	"github.com/readyroom/readyroom/internal/storage"
)

// History is what a server remembers of one identifier's visits.
type History struct {
	Name      string    `json:"name"`
	FirstSeen time.Time `json:"firstSeen"`
	LastSeen  time.Time `json:"lastSeen"`
	// PreviousSeen is what LastSeen was when the latest visit began, and zero for a first visit.
	PreviousSeen time.Time `json:"previousSeen,omitzero"`
	Joins        int       `json:"joins"`
	PlaySeconds  float64   `json:"playSeconds"`
}

func (h *Host) histories() *storage.Table[History] {
	return SharedFrom(h, func(h *Host) *storage.Table[History] {
		return storage.OpenTable(h.Store, "players/history", storage.JSON[History]())
	})
}

// HistoryOf returns an identifier's visits up to now, and the player who has it if they are connected.
func (h *Host) HistoryOf(identifier string) (history History, p *Player, known bool) {
	p = h.byIdentifier[identifier]
	if p != nil {
		return p.History(), p, true
	}
	history, known = h.histories().Get(identifier)
	return history, nil, known
}

// History returns the player's visits, counting the present visit up to now.
func (p *Player) History() History {
	history := p.history
	history.LastSeen = p.host.Now().UTC()
	history.PlaySeconds += p.TimeOnline().Seconds()
	return history
}

// TimeOnline returns the time since the player was admitted.
func (p *Player) TimeOnline() time.Duration { return p.host.Loop.Now() - p.admittedAt }

// beginVisit adds a visit to the history of a player who is being admitted.
func (p *Player) beginVisit() {
	earlier, known := p.host.histories().Get(p.Identifier)
	if !known {
		earlier.FirstSeen = p.JoinedAt.UTC()
	}
	p.admittedAt = p.host.Loop.Now()
	p.history = earlier
	p.history.Name = p.Name
	p.history.PreviousSeen = earlier.LastSeen
	p.history.Joins++
	p.storeVisit()
}

// storeVisit stores the player's history. It leaves out guests and bots, since anyone can make any number of
// those, which would fill the store.
func (p *Player) storeVisit() {
	if !p.Bot && !p.IsGuest() {
		p.host.histories().Set(p.Identifier, p.History())
	}
}
