package engine

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/text"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

// The limits on a line of chat, in characters, for players and for the server.
const (
	maxChatLength       = 256
	maxServerChatLength = 4 * maxChatLength
)

// ServerAuthor is the author of a line that names none.
const ServerAuthor = "server"

// bareCommand matches the lines, such as "!ready", that gamemodes take as commands without a slash.
var bareCommand = regexp.MustCompile(`^[!.]\pL`)

// chatMessage is the argument of chat:addMessage.
type chatMessage struct {
	// Type is "player" or "system".
	Type   string
	Author string
	Text   string
	// PlayerID tells a player from another of the same name. It is 0 for a line from the server.
	PlayerID int `lua:"playerId,omitzero"`
}

// Say shows a line from the server to a player or to Everyone.
func (h *Host) Say(target int, line string) {
	message := chatMessage{Type: "system", Author: ServerAuthor, Text: text.FirstCharacters(line, maxServerChatLength)}
	event := &Event{Name: wire.ChatAddMessage, Args: []rt.Value{rt.Int(target), rt.ToValue(message)}}
	h.TellChat(event, func() { h.Send(target, wire.ChatAddMessage, message) })
}

// IsChat reports whether the resource is the chat, which it is if it handles `chat:submit` from clients.
// While such a resource runs, the built-in chat shows nothing that players type.
func (i *Instance) IsChat() bool { return i.netEvents[wire.ChatSubmit] && i.Handles(wire.ChatSubmit) }

// IsChatAnnouncement reports whether an event tells of a typed line. Only the chat may send such an event.
func IsChatAnnouncement(event string) bool {
	return event == wire.ChatProposed || event == wire.ChatAccepted || event == wire.ChatCommand
}

// ChatsHandling lists the running resources that are the chat and handle an event.
func (h *Host) ChatsHandling(event string) (chats []*Instance) {
	for _, i := range h.running {
		if i.IsChat() && i.Live() && i.Handles(event) {
			chats = append(chats, i)
		}
	}
	return chats
}

// TellChat gives an event to the resources that are the chat. If none of them
// handles it, builtIn runs instead.
func (h *Host) TellChat(event *Event, builtIn func()) {
	chats := h.ChatsHandling(event.Name)
	switch {
	case len(chats) == 0:
		builtIn()
	case chats[0].Postpone(func() { h.TellChat(event, builtIn) }):
		// The chat's successor will get the event.
	default:
		event.Deliver(chats...)
	}
}

// chatPause is the resource, if any, that has turned the built-in chat off.
type chatPause struct{ by *Instance }

func (h *Host) chatPause() *chatPause {
	return Shared[chatPause](h)
}

func (pause *chatPause) inForce() bool { return pause.by != nil && !pause.by.Closed() }

// EnableChat says whether the built-in chat shows what players type. It is on
// again when the generation that turned it off ends.
func (i *Instance) EnableChat(enabled bool) {
	pause := i.Host.chatPause()
	pause.by = i
	if enabled {
		pause.by = nil
	}
}

// submitChat handles a line that a player typed. A /command is never given to the chat, which would show it,
// with any password in it, to everyone.
func (h *Host) submitChat(p *Player, args []rt.Value) {
	line, wasCut := typedLine(args)
	switch {
	case !strings.HasPrefix(line, "/"):
		h.Enqueue(func() { h.takeLine(p, line, args) })
	case wasCut:
		// A part of a command could do something other than the whole.
		h.Say(p.ID, fmt.Sprintf("A command has at most %d characters.", maxChatLength))
	default:
		h.commandFromChat(p, line)
	}
}

// typedLine returns what a player typed, without control characters, and within the limit on its length.
func typedLine(args []rt.Value) (line string, wasCut bool) {
	typed := strings.TrimSpace(strings.ReplaceAll(textArg(args), "\t", " "))
	cleaned := text.Clean(typed, maxChatLength+1)
	line = text.FirstCharacters(cleaned, maxChatLength)
	return strings.TrimSpace(line), len(line) < len(cleaned)
}

// takeLine deals with a line that is no /command. It waits while a resource that has a say in it is being replaced.
func (h *Host) takeLine(p *Player, line string, args []rt.Value) {
	defer h.restoreCause(h.setCause(p))
	if h.PostponeFor(func() { h.takeLine(p, line, args) }, wire.ChatSubmit, wire.ChatProposed, wire.ChatCommand) {
		return
	}
	// Gamemodes find their commands in chatMessage, which only the built-in chat is sure to send.
	builtInIsOff := len(h.ChatsHandling(wire.ChatSubmit)) > 0 || h.chatPause().inForce()
	if builtInIsOff && bareCommand.MatchString(line) && h.offerCommand(p, line) {
		return
	}
	h.passToChat(p, line, args)
}

// passToChat gives the client's own arguments to the resources that are the
// chat or, with none, the cleaned line to the built-in one.
func (h *Host) passToChat(p *Player, line string, args []rt.Value) {
	if p.Gone != "" {
		return
	}
	chats := h.ChatsHandling(wire.ChatSubmit)
	if len(chats) == 0 {
		h.showTyped(p, line)
		if _, wasCut := typedLine(args); wasCut {
			h.Say(p.ID, fmt.Sprintf("Your line was cut to %d characters.", maxChatLength))
		}
		return
	}
	for _, i := range chats {
		i.noteTakeover()
		if i.Overloaded() {
			i.WarnOnce("overloaded chat", "too many tasks are queued, so lines of chat are being dropped")
		}
	}
	event := &Event{Name: wire.ChatSubmit, Args: args, Source: rt.Int(p.ID)}
	event.Deliver(slices.DeleteFunc(chats, (*Instance).Overloaded)...)
}

// noteTakeover explains, once, why the built-in chat is silent. The author may have meant only to listen.
func (i *Instance) noteTakeover() {
	type takeover struct{ noted bool }
	if own := Local[takeover](i); !own.noted {
		own.noted = true
		i.Log.Info("is the chat, since it handles chat:submit; to only hear lines, use Open77.chat.onMessage")
	}
}

// showTyped is the built-in chat: it shows a line unless a resource cancels it.
func (h *Host) showTyped(p *Player, line string) {
	if line == "" || h.chatPause().inForce() {
		return
	}
	args := []rt.Value{rt.Int(p.ID), rt.String(p.Name), rt.String(line)}
	proposal := Event{Name: wire.ChatProposed, Args: args}
	if cancelled, _ := proposal.Ask(h.running...); cancelled {
		return
	}

	h.loopLog.Named("chat").Info(fmt.Sprintf("%q (player %d): %s", p.Name, p.ID, line))
	message := chatMessage{Type: "player", Author: p.Name, Text: line, PlayerID: p.ID}
	h.Send(Everyone, wire.ChatAddMessage, message)
	accepted := Event{Name: wire.ChatAccepted, Args: args}
	accepted.Deliver(h.running...)
}
