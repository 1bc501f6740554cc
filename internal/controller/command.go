package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/jsonc"
	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	// MaxCommandBytes limits the JSON of a command.
	MaxCommandBytes = jsonc.MaxBytes

	maxNameLength   = 64
	maxDetailLength = 512
	answerTimeout   = 10 * time.Second
)

// handlers are a resource's, by the type of command.
type handlers struct{ engine.Functions }

// Register gives a type of command to a resource. Among resources, the first to start keeps it.
func (l *Link) Register(i *engine.Instance, kind string, fn rt.Value) error {
	i.Effect(func() { l.registered[kind] = true })
	return engine.Local[handlers](i).Set(i, kind, fn)
}

// Refusal is the error of a reply.
type Refusal struct {
	Code   string `json:"code"`
	Detail string `json:"detail"`
}

func (r *Refusal) Error() string { return r.Code + ": " + r.Detail }

func refusal(code, format string, args ...any) *Refusal {
	return &Refusal{code, fmt.Sprintf(format, args...)}
}

// Command is a parsed command.
type Command struct {
	fields   *rt.Table
	id, kind rt.Value
	invalid  *Refusal
}

// Parse reads a command, which may have comments and trailing commas. A fault is kept for the reply.
func Parse(body []byte) Command {
	c := Command{id: rt.Null, kind: rt.Null}
	v, err := jsonc.Value("the command", body, MaxCommandBytes, nil)
	if err != nil {
		c.invalid = refusal("invalid_request", "%s", err)
		return c
	}
	c.fields, _ = rt.AsTable(v)
	name := func(field string, into *rt.Value) {
		if s, _ := c.fields.Field(field).Text(); s != "" && utf8.RuneCountInString(s) <= maxNameLength {
			*into = rt.String(s)
		} else if field == "type" || !rt.IsNil(c.fields.Field(field)) {
			c.invalid = refusal("invalid_request", "%s: expected a string of 1 to %d characters, in a JSON object", field, maxNameLength)
		}
	}
	name("id", &c.id)
	name("type", &c.kind)
	return c
}

func (c Command) reply(context, data *rt.Table, failure *Refusal) []byte {
	reply := record("type", "reply", "reply_to", c.id, "request", c.kind, "ok", failure == nil)
	if failure != nil {
		reply.SetField("error", rt.ToValue(Refusal{text.Clean(failure.Code, maxNameLength), text.Clean(failure.Detail, maxDetailLength)}))
	} else {
		reply.SetField("data", data.Value())
	}
	for key, v := range extend(rt.NewTable(0, 0), context).Keyed() {
		if data != nil && failure == nil {
			v = data.Get(key) // the handler's word beats the context
		}
		extend(reply, record(key.String(), v))
	}
	encoded, err := encode(reply.Value(), 3*MaxEventBytes)
	if err != nil {
		return c.reply(nil, nil, refusal("plugin_error", "the reply is not JSON: %s", err))
	}
	return encoded
}

func storageFailed(err error, outcome string) *Refusal {
	return refusal("storage_failed", "%s: %s", outcome, err)
}

// Run carries out a command. It calls answer once, from any goroutine, when all
// that the command caused is on disk.
func (l *Link) Run(c Command, answer func(reply []byte)) {
	i, fn, failure := l.route(c)
	if failure != nil {
		answer(c.reply(nil, nil, failure))
		return
	}
	if i.Postpone(func() { l.Run(c, answer) }) {
		return
	}
	var deadline engine.Timer
	answered := false
	finish := func(data *rt.Table, failure *Refusal) {
		if answered {
			return
		}
		answered = true
		deadline.Clear()
		context, _ := l.contexts.Get(i.Name())
		reply, once := c.reply(context, extend(record("allocation_id", l.Log.Allocation), data, context), failure), new(sync.Once)
		l.host.Store.WhenStored(func(err error) {
			once.Do(func() {
				if err != nil {
					reply = c.reply(nil, nil, storageFailed(err, "the command ran, but is not on disk yet"))
				}
				answer(reply)
			})
		})
	}
	i.SetTimer(&deadline, answerTimeout, func() {
		finish(nil, refusal("plugin_status_timeout", "%s gave no answer in %s", i.Name(), answerTimeout))
	})
	task := i.NewTask(engine.Origin{Kind: "controller command", Name: c.kind.String()}, fn, c.fields.Value())
	task.Done = func(results []rt.Value, err error) { finish(outcomeOf(i, results, err)) }
	task.Start()
}

func (l *Link) route(c Command) (_ *engine.Instance, fn rt.Value, _ *Refusal) {
	if c.invalid != nil {
		return nil, rt.Nil, c.invalid
	}
	if named := c.fields.Field("allocation_id"); !rt.IsNil(named) && !named.IsText(l.Log.Allocation) {
		return nil, rt.Nil, refusal("unknown_allocation", "this server's is %s", l.Log.Allocation)
	}
	if err := l.host.Store.Err(); err != nil {
		return nil, rt.Nil, storageFailed(err, "the command was not run")
	}
	kind := c.kind.String()
	for _, i := range l.host.Instances() {
		if handler := engine.Local[handlers](i).Functions[kind]; handler != nil && !i.Overloaded() {
			return i, handler.Value, nil
		}
	}
	var declared []string
	for _, r := range l.host.Resources() {
		if m := r.Manifest(); m != nil {
			declared = append(declared, m.Values("controller_command")...)
			if slices.Contains(declared, kind) {
				return nil, rt.Nil, refusal("plugin_offline", "the resource %s is not running, or is too busy; `ensure %[1]s` starts it", r.Name)
			}
		}
	}
	if l.registered[kind] {
		return nil, rt.Nil, refusal("plugin_offline", "the resource that takes %s is not running, or is too busy", kind)
	}
	return nil, rt.Nil, refusal("unsupported_request", "no resource takes %q%s", kind, text.Suggest(kind, declared))
}

// outcomeOf reads a handler's results: a table of data or nothing, or else `nil, code, detail`.
func outcomeOf(i *engine.Instance, results []rt.Value, err error) (*rt.Table, *Refusal) {
	if errors.Is(err, engine.ErrStopped) {
		return nil, refusal("plugin_offline", "%s stopped before it answered", i.Name())
	} else if err != nil {
		return nil, refusal("plugin_error", "%s", err)
	}
	results = append(results, rt.Nil, rt.Nil, rt.Nil)
	if code, given := rt.AsString(results[1]); given && !rt.Truthy(results[0]) {
		detail, _ := rt.AsString(results[2])
		return nil, &Refusal{code, cmp.Or(detail, code)}
	}
	data, _ := rt.AsTable(results[0])
	return data, nil
}

// Execute is Parse and Run for other goroutines.
func (l *Link) Execute(ctx context.Context, body []byte) []byte { return l.execute(ctx, Parse(body)) }

// ExecuteWith is Execute with a field that the command has unless it gives its own.
func (l *Link) ExecuteWith(ctx context.Context, body []byte, field, value string) []byte {
	c := Parse(body)
	if c.invalid == nil {
		extend(c.fields, record(field, value))
	}
	return l.execute(ctx, c)
}

// RefusalIn gives the error of a reply, or nil.
func RefusalIn(reply []byte) *Refusal {
	var read struct {
		Error *Refusal `json:"error"`
	}
	if err := json.Unmarshal(reply, &read); err != nil {
		return refusal("invalid_reply", "%s", err)
	}
	return read.Error
}

func (l *Link) execute(ctx context.Context, c Command) []byte {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout+5*time.Second)
	defer cancel()
	replies := make(chan []byte, 1)
	if err := l.host.Do(ctx, func() { l.Run(c, func(reply []byte) { replies <- reply }) }); err != nil && ctx.Err() == nil {
		return c.reply(nil, nil, refusal("plugin_offline", "%s", err))
	}
	select {
	case reply := <-replies:
		return reply
	case <-ctx.Done():
		return c.reply(nil, nil, refusal("plugin_status_timeout", "the server gave no answer in time; the command may still run"))
	}
}
