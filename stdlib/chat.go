package stdlib

import (
	"cmp"
	"fmt"
	"slices"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	errChatTarget  = rt.Reason("invalid_chat_target")
	errChatMessage = rt.Reason("invalid_chat_message")
	errChatHandler = rt.Reason("invalid_chat_handler")

	// consoleID is the `source` of a command typed at the console.
	consoleID = 0

	maxChatText = 4096
)

// chatOrder is something that a resource wants of the chat, read and checked.
type chatOrder struct {
	// args are those of the event for a resource that is the chat.
	args []rt.Value
	// builtIn is what the built-in chat does instead.
	builtIn func()
	// placed, if set, is called once the order has been accepted.
	placed func()
	// reply, if set, answers the console, and no chat hears of the order.
	reply func()
}

// chatReader checks the arguments of an event for the chat. They belong to no VM, so the order may keep them.
type chatReader = func(t *rt.Thread, args []rt.Value) (chatOrder, error)

// chatReaders has the events that reach the chat from any resource, whatever resources.hostWideEvents says.
var chatReaders = map[string]chatReader{
	wire.ChatAddMessage:       readMessage,
	"chat:broadcast":          readBroadcast,
	wire.ChatClear:            readClear,
	wire.ChatSetEnabled:       readSetEnabled,
	"chat:setServerEnabled":   readSetServerEnabled,
	wire.ChatAddSuggestion:    readSuggestion,
	wire.ChatAddSuggestions:   readSuggestions,
	wire.ChatRemoveSuggestion: readSuggestionRemoval,
}

func defineChat(a API) {
	a.Define(chatFunction(wire.ChatAddMessage), "Open77.chat.send")
	a.Define(chatFunction(wire.ChatAddMessage, rt.Int(engine.Everyone)), "Open77.chat.broadcast")
	a.Define(chatFunction(wire.ChatClear), "Open77.chat.clear")
	a.Define(chatFunction(wire.ChatAddSuggestion), "Open77.chat.addSuggestion")
	a.Define(chatFunction(wire.ChatAddSuggestions), "Open77.chat.addSuggestions")
	a.Define(chatFunction(wire.ChatRemoveSuggestion), "Open77.chat.removeSuggestion")
	a.Define(onChatMessage, "Open77.chat.onMessage")
	defineNotifications(a)
}

func onChatMessage(i *engine.Instance, handler rt.Value) (int, error) {
	if _, isFunction := handler.Function(); !isFunction {
		return 0, fmt.Errorf("%w: the handler must be a function, not a %s", errChatHandler, rt.TypeName(handler))
	}
	return i.On(wire.ChatAccepted, handler)
}

// chatFunction makes a function of Open77.chat. It sends an event with the leading arguments and then its own.
func chatFunction(event string, leading ...rt.Value) rt.GoFunction {
	return func(t *rt.Thread) int {
		args, err := copyPayload(t, slices.Concat(leading, t.Args()))
		if err != nil {
			return refuse(t, scriptPayload.Rename(err))
		}
		order, err := chatReaders[event](t, args)
		if err != nil {
			return refuse(t, err)
		}
		return outcome(t, placeChatOrder(t, event, order, false))
	}
}

func isForChat(event *engine.Event) bool { return chatReaders[event.Name] != nil }

// triggerForChat is TriggerEvent for an event that isForChat. A resource that is
// the chat may understand more than the built-in one, so it gets what that would refuse.
func triggerForChat(t *rt.Thread, event *engine.Event) error {
	order, err := chatReaders[event.Name](t, event.Args)
	if err != nil {
		if len(engine.InstanceOf(t).Host.ChatsHandling(event.Name)) == 0 {
			return err
		}
		order = chatOrder{args: event.Args, builtIn: func() {}}
	}
	return placeChatOrder(t, event.Name, order, true)
}

// placeChatOrder gives an order to the chat, and to the other resources that hear the caller's events.
func placeChatOrder(t *rt.Thread, name string, order chatOrder, callerHears bool) error {
	i := engine.InstanceOf(t)
	if order.reply != nil {
		order.reply()
		return nil
	}
	if slices.ContainsFunc(i.Host.ChatsHandling(name), (*engine.Instance).Overloaded) {
		return fmt.Errorf("%w: too many events are waiting for the chat", engine.ErrQueueLimit)
	}
	if order.placed != nil {
		order.placed()
	}
	// A handler that passes its own event on means the built-in chat, and would otherwise call itself for ever.
	if task := engine.TaskOf(t); task.Kind == "event" && task.Name == name && i.IsChat() {
		order.builtIn()
		return nil
	}
	event := &engine.Event{Name: name, Args: order.args}
	i.Effect(func() {
		i.Host.TellChat(event, order.builtIn)
		for _, listener := range audience(i, name) {
			if !listener.IsChat() && !listener.Overloaded() && (callerHears || listener != i) {
				event.Deliver(listener)
			}
		}
	})
	return nil
}

// chatTarget reads a player's id, or -1 or nil for everyone.
func chatTarget(t *rt.Thread, given rt.Value) (int, error) {
	if rt.IsNil(given) {
		return engine.Everyone, nil
	}
	target, isID := rt.ToInt(given)
	if !isID {
		return 0, fmt.Errorf("%w: the target must be a player's id or -1, not a %s", errChatTarget, rt.TypeName(given))
	}
	if target != engine.Everyone && engine.InstanceOf(t).Host.Present(int(target)) == nil {
		return 0, errChatTarget
	}
	return int(target), nil
}

// relayOrder makes the usual order: the chat gets the target and the arguments,
// and the built-in one passes the arguments on to the target under the same name.
func relayOrder(t *rt.Thread, to rt.Value, event string, args ...rt.Value) (chatOrder, error) {
	target, err := chatTarget(t, to)
	if err != nil {
		return chatOrder{}, err
	}
	frame, err := clientFrame(t, target, event, args)
	if err != nil {
		return chatOrder{}, err
	}
	h := engine.InstanceOf(t).Host
	frame = slices.Clone(frame)
	return chatOrder{
		args:    append([]rt.Value{rt.Int(target)}, args...),
		builtIn: func() { h.SendFrame(target, frame) },
	}, nil
}

func readClear(t *rt.Thread, args []rt.Value) (chatOrder, error) {
	return relayOrder(t, nth(args, 0), wire.ChatClear)
}

func readSetEnabled(t *rt.Thread, args []rt.Value) (chatOrder, error) {
	order, err := relayOrder(t, nth(args, 1), wire.ChatSetEnabled, rt.Bool(!rt.RawEqual(nth(args, 0), rt.Bool(false))))
	slices.Reverse(order.args) // This event alone has its target last.
	return order, err
}

func readSetServerEnabled(t *rt.Thread, args []rt.Value) (chatOrder, error) {
	i := engine.InstanceOf(t)
	return chatOrder{args: args, builtIn: func() { i.EnableChat(!rt.RawEqual(nth(args, 0), rt.Bool(false))) }}, nil
}

func readBroadcast(t *rt.Thread, args []rt.Value) (chatOrder, error) {
	order, err := readMessage(t, []rt.Value{rt.Int(engine.Everyone), nth(args, 0)})
	order.args = args
	return order, err
}

func readMessage(t *rt.Thread, args []rt.Value) (chatOrder, error) {
	to, given := nth(args, 0), nth(args, 1)
	message, err := chatMessage(t, given)
	if err != nil {
		return chatOrder{}, err
	}
	if target, isID := rt.ToInt(to); isID && target == consoleID {
		return chatOrder{reply: func() { replyToConsole(t, message) }}, nil
	}
	if line, isText := rt.AsString(given); isText && (line == "" || len(line) > maxChatText) {
		return chatOrder{}, fmt.Errorf("%w: it must have 1 to %d bytes", errChatMessage, maxChatText)
	}
	order, err := relayOrder(t, to, wire.ChatAddMessage, message.Value())
	if err != nil {
		return chatOrder{}, err
	}
	// A resource that is the chat gets the message as it was given, and has defaults of its own.
	order.args = slices.Concat(order.args[:1], args[1:])
	return order, nil
}

func replyToConsole(t *rt.Thread, message *rt.Table) {
	line, _ := rt.AsString(message.Field("text"))
	t.Charge(logCost + len(line)/8)
	if reply := engine.TaskOf(t).Reply; reply != nil {
		reply(line, message.Field("type").IsText("error"))
	} else {
		writeLog(engine.InstanceOf(t), zap.InfoLevel, line)
	}
}

// chatMessage gives a table with type, author and text, and whatever else was given.
func chatMessage(t *rt.Thread, given rt.Value) (*rt.Table, error) {
	message := rt.NewTable(0, 4)
	fields := struct {
		Type, Author string
		Text         *string
		Args         []string // FiveM's way: the text, or an author and the text
		Color        rt.Value
		PlayerID     rt.Value `lua:"playerId"`
	}{}
	if line, ok := rt.AsString(given); ok {
		fields.Text = &line
	} else if err := t.FromValue(given, &fields); err != nil {
		return nil, fmt.Errorf("%w: %w", errChatMessage, err)
	}
	if n := len(fields.Args); n > 0 && fields.Text == nil {
		fields.Text = &fields.Args[n-1]
		if n > 1 {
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
	message.SetField("author", rt.String(cmp.Or(fields.Author, engine.ServerAuthor)))
	message.SetField("text", rt.String(*fields.Text))
	return message, nil
}
