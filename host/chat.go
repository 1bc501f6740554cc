package host

import (
	"fmt"
	"strings"

	"github.com/readyroom/readyroom/runtime/text"
)

const maxChatBytes = 256

// ChatEvent is the client event that shows a line of chat.
const ChatEvent = "chat:addMessage"

// ServerAuthor is the author of a line that names none.
const ServerAuthor = "server"

// ChatMessage is a line of chat.
type ChatMessage struct {
	Type     string // "player" or "system"
	Author   string
	Text     string
	PlayerID int `lua:"playerId,omitzero"` // tells a player from a namesake
}

// Say shows a line from the server to a player or to Everyone.
func (h *Host) Say(target int, line string) {
	h.Send(target, ChatEvent, ChatMessage{Type: "system", Author: ServerAuthor, Text: text.Truncate(line, 4*maxChatBytes)})
}

// submitChat runs a player's command, or shows their line unless a resource cancels it.
func (h *Host) submitChat(p *Player, typed string) {
	line := strings.TrimSpace(text.Truncate(text.Clean(strings.ReplaceAll(typed, "\t", " "), maxChatBytes), maxChatBytes))
	if strings.HasPrefix(line, "/") {
		h.commandFromPlayer(p, line)
		return
	}
	if line == "" {
		return
	}
	h.Enqueue(func() {
		defer h.restore(h.because(p))
		if cancelled, _ := hostEvent("chatMessage", p.ID, p.Name, line).Ask(h.running...); cancelled {
			return
		}
		h.Log.Named("chat").Info(fmt.Sprintf("%q (player %d): %s", p.Name, p.ID, line))
		h.Send(Everyone, ChatEvent, ChatMessage{Type: "player", Author: p.Name, Text: line, PlayerID: p.ID})
		h.Emit("chat:message", p.ID, p.Name, line)
	})
}
