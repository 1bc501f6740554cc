package engine

import "time"

// TicketSigner is the part of a ticket.Authority that resources need.
type TicketSigner interface {
	Sign(identifier, name string, expires time.Time) (string, error)
}

// SetTickets sets the keys with which resources issue tickets. The gateway calls it, from any goroutine.
func (h *Host) SetTickets(keys TicketSigner) { h.tickets.Store(&keys) }

// Tickets returns the keys that SetTickets was given, or nil if the host has no gateway.
func (h *Host) Tickets() TicketSigner {
	if keys := h.tickets.Load(); keys != nil {
		return *keys
	}
	return nil
}
