package engine

import (
	"go.uber.org/zap"

	"github.com/readyroom/readyroom/internal/logs"
)

// SetMatch notes the id of the match that is loaded, or with "" that none is. The loop's log entries carry that id.
func (h *Host) SetMatch(id string) {
	h.match = id
	h.Hooks.MatchChanged.Notify(id)
}

// Match returns the id of the match that is loaded, or "".
func (h *Host) Match() string { return h.match }

// addLogFields adds what the loop is working on to an entry: the player who caused it, and the match.
func (h *Host) addLogFields(fields []zap.Field) []zap.Field {
	if p := h.cause; p != nil && p.Gate != nil {
		fields = append(fields, logs.Player(p.ID), logs.Session(p.Gate.Session))
	}
	if h.match != "" {
		fields = append(fields, logs.Match(h.match))
	}
	return fields
}

// resourceLog returns the logger for entries about a resource. Only the loop may use it.
func (h *Host) resourceLog(name string) *zap.Logger { return logs.ForResource(h.loopLog, name) }

// LoopLog returns the logger that adds the causing player and the match to each entry. Only the loop may use it.
func (h *Host) LoopLog() *zap.Logger { return h.loopLog }
