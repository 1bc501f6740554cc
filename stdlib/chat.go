package stdlib

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/host"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	errChatTarget  = rt.Reason("invalid_chat_target")
	errChatMessage = rt.Reason("invalid_chat_message")

	// consoleID is the `source` of a command typed at the console.
	consoleID = 0
)

type chatAction = func(t *rt.Thread, args []rt.Value) error

// chatActions are the functions of Open77.chat by the event that does the same.
var chatActions = map[string]chatAction{
	"chat:addMessage": func(t *rt.Thread, args []rt.Value) error { return sendChat(t, nth(args, 0), nth(args, 1)) },
	"chat:broadcast":  func(t *rt.Thread, args []rt.Value) error { return sendChat(t, rt.Int(host.Everyone), nth(args, 0)) },
	"chat:clear":      func(t *rt.Thread, args []rt.Value) error { return sendChatEvent(t, nth(args, 0), "chat:clear") },

	"chat:addSuggestion":    withTarget(addSuggestion),
	"chat:addSuggestions":   withTarget(addSuggestions),
	"chat:removeSuggestion": withTarget(removeSuggestion),
}

func defineChat(a api) {
	for _, event := range slices.Sorted(maps.Keys(chatActions)) {
		name := strings.Replace(strings.TrimPrefix(event, "chat:"), "addMessage", "send", 1)
		a.define(func(t *rt.Thread) int { return outcome(t, chatActions[event](t, slices.Clone(t.Args()))) }, "Open77.chat."+name)
	}
	a.define(func(i *host.Instance, fn *rt.Function) (int, error) { return i.On("chat:message", fn) }, "Open77.chat.onMessage")
}

func nth(values []rt.Value, n int) rt.Value {
	if n < len(values) {
		return values[n]
	}
	return rt.Nil
}

// chatByEvent carries out a triggered event that is meant for the chat.
func chatByEvent(t *rt.Thread, event *host.Event) error {
	if action := chatActions[event.Name]; action != nil {
		return action(t, event.Args)
	}
	return nil
}

func sendChatEvent(t *rt.Thread, to rt.Value, event string, args ...rt.Value) error {
	target, isID := rt.ToInt(to)
	if !isID {
		return fmt.Errorf("%w: the target must be a player's id or -1, not a %s", errChatTarget, rt.TypeName(to))
	}
	if target != host.Everyone && host.InstanceOf(t).Host.Present(int(target)) == nil {
		return errChatTarget
	}
	return sendToClients(t, int(target), event, args)
}

func sendChat(t *rt.Thread, to, given rt.Value) error {
	message, err := chatMessage(given)
	if err != nil {
		return err
	}
	if target, isID := rt.ToInt(to); !isID || target != consoleID {
		return sendChatEvent(t, to, host.ChatEvent, message.Value())
	}
	line, _ := rt.AsString(message.Field("text"))
	if t.Charge(logCost + len(line)/8); host.TaskOf(t).Reply != nil {
		host.TaskOf(t).Reply(line, message.Field("type") == rt.String("error"))
	} else {
		writeLog(host.InstanceOf(t), zap.InfoLevel, line)
	}
	return nil
}

// chatMessage gives a table with type, author and text, and whatever else was given.
func chatMessage(given rt.Value) (*rt.Table, error) {
	message := rt.NewTable(0, 4)
	fields := struct {
		Type, Author string
		Text         *string
		Args         []string // FiveM's way: the text, or an author and the text
	}{}
	if line, ok := rt.AsString(given); ok {
		fields.Text = &line
	} else if err := rt.FromValue(given, &fields); err != nil {
		return nil, fmt.Errorf("%w: %w", errChatMessage, err)
	}
	if n := len(fields.Args); n > 0 && fields.Text == nil {
		if fields.Text = &fields.Args[n-1]; n > 1 {
			fields.Author = fields.Args[0]
		}
	}
	if fields.Text == nil {
		return nil, fmt.Errorf("%w: it has no text", errChatMessage)
	}
	if table, ok := rt.AsTable(given); ok {
		for key, v := range table.Keyed() {
			message.Set(key, v)
		}
	}
	message.SetField("type", rt.String(cmp.Or(fields.Type, "system")))
	message.SetField("author", rt.String(cmp.Or(fields.Author, host.ServerAuthor)))
	message.SetField("text", rt.String(*fields.Text))
	return message, nil
}
