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

	// replyBytesPerInstruction is how much of a reply to the console one instruction pays for.
	replyBytesPerInstruction = 8
)

// chatOrder is something that a resource asks of the chat, after its arguments have been read and checked.
type chatOrder struct {
	// args are the arguments of the event that is sent if a resource is the chat.
	args []rt.Value
	// builtIn is what the built-in chat does if no resource is the chat.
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
	if !isFunction(handler) {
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
		return outcome(t, placeChatOrder(t, event, order, skipCaller))
	}
}

// isForChat reports whether an event is an order for the chat.
func isForChat(event *engine.Event) bool { return chatReaders[event.Name] != nil }

// triggerForChat is TriggerEvent for an order for the chat. A resource that is the chat may understand more than
// the built-in chat does, so it also gets the orders that the built-in chat would refuse.
func triggerForChat(t *rt.Thread, event *engine.Event) error {
	order, err := chatReaders[event.Name](t, event.Args)
	if err != nil {
		if len(engine.InstanceOf(t).Host.ChatsHandling(event.Name)) == 0 {
			return err
		}
		order = chatOrder{args: event.Args, builtIn: func() {}}
	}
	return placeChatOrder(t, event.Name, order, includeCaller)
}

// These say whether the resource that places an order hears it as an event too.
const (
	includeCaller = true
	skipCaller    = false
)

// placeChatOrder passes an order to the chat, and to the other resources that hear the caller's events.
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
	task := engine.TaskOf(t)
	if task.Kind == "event" && task.Name == name && i.IsChat() {
		order.builtIn()
		return nil
	}

	event := &engine.Event{Name: name, Args: order.args}
	i.Effect(func() {
		i.Host.TellChat(event, order.builtIn)
		for _, listener := range audience(i, name) {
			wanted := !listener.IsChat() && (callerHears || listener != i)
			if wanted && !listener.Overloaded() {
				event.Deliver(listener)
			}
		}
	})
	return nil
}

// relayOrder makes the usual kind of order, for a player's id, or for everyone if the target is -1 or nil.
// A resource that is the chat gets the target and the arguments. The built-in chat sends the arguments to the
// target under the event's name.
func relayOrder(t *rt.Thread, to rt.Value, event string, args ...rt.Value) (chatOrder, error) {
	h := engine.InstanceOf(t).Host
	target, err := readTarget(orEveryone(to), errChatTarget)
	if err != nil {
		return chatOrder{}, err
	}
	if target != engine.Everyone && h.Present(target) == nil {
		return chatOrder{}, errChatTarget
	}

	frame, err := clientFrame(t, target, event, args)
	if err != nil {
		return chatOrder{}, err
	}
	frame = slices.Clone(frame) // The host reuses its buffer.
	return chatOrder{
		args:    append([]rt.Value{rt.Int(target)}, args...),
		builtIn: func() { h.SendFrame(target, frame) },
	}, nil
}

func readClear(t *rt.Thread, args []rt.Value) (chatOrder, error) {
	return relayOrder(t, nth(args, 0), wire.ChatClear)
}

func readSetEnabled(t *rt.Thread, args []rt.Value) (chatOrder, error) {
	enabled := !isFalse(nth(args, 0))
	order, err := relayOrder(t, nth(args, 1), wire.ChatSetEnabled, rt.Bool(enabled))
	slices.Reverse(order.args) // This event alone has its target last.
	return order, err
}

func readSetServerEnabled(t *rt.Thread, args []rt.Value) (chatOrder, error) {
	i := engine.InstanceOf(t)
	enabled := !isFalse(nth(args, 0))
	return chatOrder{args: args, builtIn: func() { i.EnableChat(enabled) }}, nil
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

// replyToConsole shows a message at the console that started the task, or else in the log.
func replyToConsole(t *rt.Thread, message *rt.Table) {
	line, _ := rt.AsString(message.Field("text"))
	t.Charge(logCost + len(line)/replyBytesPerInstruction)
	if reply := engine.TaskOf(t).Reply; reply != nil {
		reply(line, message.Field("type").IsText("error"))
	} else {
		writeLog(engine.InstanceOf(t), zap.InfoLevel, line)
	}
}

// chatFields are the fields that a message may have. Color and PlayerID are only passed on.
type chatFields struct {
	Type, Author string
	Text         *string
	// Args is FiveM's form of a message: the text, or an author and the text.
	Args     []string
	Color    rt.Value
	PlayerID rt.Value `lua:"playerId"`
}

// readChatFields reads a message, which is a string or a table. In the result, Text is set.
func readChatFields(t *rt.Thread, given rt.Value) (fields chatFields, err error) {
	if line, isText := rt.AsString(given); isText {
		return chatFields{Text: &line}, nil
	}
	if err := t.FromValue(given, &fields); err != nil {
		return fields, fmt.Errorf("%w: %w", errChatMessage, err)
	}
	if fields.Text != nil {
		return fields, nil
	}

	count := len(fields.Args)
	if count == 0 {
		return fields, fmt.Errorf("%w: it has no text", errChatMessage)
	}
	fields.Text = &fields.Args[count-1]
	if count > 1 {
		fields.Author = fields.Args[0]
	}
	return fields, nil
}

// chatMessage returns a message as clients get it: a table with type, author, text, and whatever else was given.
func chatMessage(t *rt.Thread, given rt.Value) (*rt.Table, error) {
	fields, err := readChatFields(t, given)
	if err != nil {
		return nil, err
	}

	message := rt.NewTable(0, 4)
	if table, isTable := rt.AsTable(given); isTable {
		for key, v := range table.Keyed() {
			message.Set(key, v)
		}
	}
	message.SetField("type", rt.String(cmp.Or(fields.Type, "system")))
	message.SetField("author", rt.String(cmp.Or(fields.Author, engine.ServerAuthor)))
	message.SetField("text", rt.String(*fields.Text))
	return message, nil
}
