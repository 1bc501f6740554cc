package engine

import "github.com/readyroom/readyroom/host/ticket"

// SetTickets sets the keys with which resources issue tickets. The gateway calls it, from any goroutine.
func (h *Host) SetTickets(keys ticket.Authority) { h.tickets.Store(&keys) }

// Tickets returns the keys that SetTickets was given, or nil if the host has no gateway.
func (h *Host) Tickets() ticket.Authority {
	if keys := h.tickets.Load(); keys != nil {
		return *keys
	}
	return nil
}
