package controller

import (
	"fmt"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/readyroom/readyroom/internal/jsonc"
	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	// MaxCommandBytes limits the JSON of a command.
	MaxCommandBytes = jsonc.MaxBytes
	// maxReplyBytes limits the JSON of a reply, which has the resource's context twice beside the handler's data.
	maxReplyBytes = 3 * MaxEventBytes

	// maxNameLength limits a type, an id and the code of a refusal, and maxDetailLength the detail of a refusal.
	maxNameLength   = 64
	maxDetailLength = 512
)

// These are the codes of the refusals after which a command may be worth sending again.
const (
	// CodeOffline says that the resource that takes the command is not running, or is too busy.
	CodeOffline = "plugin_offline"
	// CodeTimeout says that no answer came in time. The command may have run.
	CodeTimeout = "plugin_status_timeout"
	// CodeStorageFailed says that the disk refuses writes. The command may have run.
	CodeStorageFailed = "storage_failed"
)

// Refusal is the error in a reply.
type Refusal struct {
	Code   string `json:"code"`
	Detail string `json:"detail"`
}

func (r *Refusal) Error() string { return r.Code + ": " + r.Detail }

func refusal(code, format string, args ...any) *Refusal {
	return &Refusal{Code: code, Detail: fmt.Sprintf(format, args...)}
}

// RefusalIn returns the error in the JSON of a reply, or nil if the command has succeeded.
func RefusalIn(reply []byte) *Refusal {
	var read struct {
		Error *Refusal `json:"error"`
	}
	if err := json.Unmarshal(reply, &read); err != nil {
		return refusal("invalid_reply", "%s", err)
	}
	return read.Error
}

// Command is a parsed command.
type Command struct {
	fields   *rt.Table
	id, kind rt.Value // They hold the fields "id" and "type", or null for a field that is missing or wrong.
	invalid  *Refusal // It is nil for a command that may run.
}

// Parse reads a command, which may have comments and trailing commas. A command that is wrong is still
// returned, and running it gives the reply that says why.
func Parse(body []byte) Command {
	c := Command{id: rt.Null, kind: rt.Null}
	value, err := jsonc.Value("the command", body, MaxCommandBytes, nil)
	if err != nil {
		c.invalid = refusal("invalid_request", "%s", err)
		return c
	}

	c.fields, _ = rt.AsTable(value)
	if !rt.IsNil(c.fields.Field("id")) {
		c.id = c.readName("id")
	}
	c.kind = c.readName("type")
	return c
}

// readName returns a field that must be a short string. If it is not, the command becomes invalid.
func (c *Command) readName(field string) rt.Value {
	name, _ := c.fields.Field(field).Text()
	if name == "" || utf8.RuneCountInString(name) > maxNameLength {
		const why = "%s: expected a string of 1 to %d characters, in a JSON object"
		c.invalid = refusal("invalid_request", why, field, maxNameLength)
		return rt.Null
	}
	return rt.String(name)
}

// refuse returns the reply to a command that no resource has answered.
func (c Command) refuse(failure *Refusal) []byte { return c.reply(nil, nil, failure) }

// reply returns the JSON of a reply with either data or a failure. The fields of the resource's context are
// repeated at its top level.
func (c Command) reply(context, data *rt.Table, failure *Refusal) []byte {
	reply := record("type", "reply", "reply_to", c.id, "request", c.kind, "ok", failure == nil)
	if failure != nil {
		reply.SetField("error", rt.ToValue(Refusal{
			Code:   text.Clean(failure.Code, maxNameLength),
			Detail: text.Clean(failure.Detail, maxDetailLength),
		}))
	} else {
		reply.SetField("data", data.Value())
	}

	// The copy lists the context's null fields too, and is empty if there is no context.
	for key, value := range extend(rt.NewTable(0, 0), context).Keyed() {
		if data != nil && failure == nil {
			value = data.Get(key) // The handler's value wins over the context's.
		}
		extend(reply, record(key.String(), value))
	}

	encoded, err := encode(reply.Value(), maxReplyBytes)
	if err != nil {
		return c.refuse(refusal("plugin_error", "the reply is not JSON: %s", err))
	}
	return encoded
}
