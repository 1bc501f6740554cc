package stdlib

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	rt "github.com/readyroom/readyroom/runtime"
)

const (
	errNotificationMessage = rt.Reason("invalid_message")

	defaultNotificationMs  = 5000
	shortestNotificationMs = 750
	longestNotificationMs  = 120_000
)

var (
	// The first type and the first position are the defaults.
	notificationTypes     = []string{"info", "success", "warning", "error"}
	notificationPositions = []string{
		"middle_left", "top_left", "top_center", "top_right", "bottom_left", "bottom_center", "bottom_right",
	}
	notificationID    = regexp.MustCompile(`^[\w:.-]{1,96}$`)
	notificationColor = regexp.MustCompile(`^#[[:xdigit:]]{6}$`)
)

// notificationFields are what a client is told. Those that are nil are left out.
type notificationFields struct {
	Type       *string  `lua:",omitzero"`
	Title      *string  `lua:",omitzero"`
	Message    *string  `lua:",omitzero"`
	Icon       *string  `lua:",omitzero"`
	Position   *string  `lua:",omitzero"`
	DurationMs *int     `lua:",omitzero"`
	Progress   *bool    `lua:",omitzero"`
	Color      *string  `lua:",omitzero"`
	Data       rt.Value `lua:",omitzero"`
}

// notificationOptions are what a script may give.
type notificationOptions struct {
	notificationFields
	ID      *string `lua:"id"`
	Replace bool

	// These are other names for Type, Message and DurationMs.
	Kind     *string
	Text     *string
	Duration *int
}

// readNotification reads a whole definition, which must have a message.
func readNotification(t *rt.Thread, given rt.Value) (notificationOptions, error) {
	options, err := readNotificationPatch(t, given)
	if err == nil && options.Message == nil {
		err = fmt.Errorf("%w: a notification needs a message", errNotificationMessage)
	}
	return options, err
}

// readNotificationPatch reads any fields of a definition, and refuses what a client would not show.
func readNotificationPatch(t *rt.Thread, given rt.Value) (options notificationOptions, err error) {
	if err := t.FromValue(given, &options); err != nil {
		return options, fmt.Errorf("%w: %w", rt.Reason("invalid_definition"), err)
	}
	options.Type = cmp.Or(options.Type, options.Kind)
	options.Message = cmp.Or(options.Message, options.Text)
	options.DurationMs = cmp.Or(options.DurationMs, options.Duration)
	if options.Type != nil {
		*options.Type = strings.ToLower(*options.Type)
	}
	return options, options.check()
}

func (o notificationOptions) check() error {
	refusal := func(reason rt.Reason, rule string) error { return fmt.Errorf("%w: %s", reason, rule) }
	switch {
	case o.ID != nil && !notificationID.MatchString(*o.ID):
		return refusal("invalid_notification_id", "id must be 1 to 96 letters, digits and _:.-")
	case o.Type != nil && !slices.Contains(notificationTypes, *o.Type):
		return refusal("invalid_type", "type must be one of "+strings.Join(notificationTypes, ", "))
	case !fitsOneLine(o.Title, 96):
		return refusal("invalid_title", "title must be one line of at most 96 bytes")
	case o.Message != nil && (*o.Message == "" || !fitsOneLine(o.Message, 384)):
		return refusal(errNotificationMessage, "message must be one line of 1 to 384 bytes")
	case !fitsOneLine(o.Icon, 16):
		return refusal("invalid_icon", "icon must be one line of at most 16 bytes")
	case o.Position != nil && !slices.Contains(notificationPositions, *o.Position):
		return refusal("invalid_position", "position must be one of "+strings.Join(notificationPositions, ", "))
	case o.DurationMs != nil && !isNotificationDuration(*o.DurationMs):
		return refusal("invalid_duration", "durationMs must be 0, or from 750 to 120000")
	case o.Color != nil && !notificationColor.MatchString(*o.Color):
		return refusal("invalid_color", "color must have the form #RRGGBB")
	}
	return nil
}

func fitsOneLine(line *string, maxBytes int) bool {
	return line == nil || len(*line) <= maxBytes && !strings.ContainsFunc(*line, unicode.IsControl)
}

func isNotificationDuration(ms int) bool {
	return ms == 0 || ms >= shortestNotificationMs && ms <= longestNotificationMs
}

func (f notificationFields) withDefaults() notificationFields {
	f.Type = cmp.Or(f.Type, new(notificationTypes[0]))
	f.Position = cmp.Or(f.Position, new(notificationPositions[0]))
	f.DurationMs = cmp.Or(f.DurationMs, new(defaultNotificationMs))
	f.Progress = cmp.Or(f.Progress, new(true))
	return f
}

// lifetime gives DurationMs, which must be set.
func (f notificationFields) lifetime() time.Duration {
	return time.Duration(*f.DurationMs) * time.Millisecond
}
