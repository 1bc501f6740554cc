package stdlib

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	rt "github.com/readyroom/readyroom/runtime"
)

const (
	errNotificationMessage = rt.Reason("invalid_message")

	defaultNotificationMs  = 5000
	shortestNotificationMs = 750
	longestNotificationMs  = 120_000

	maxTitleBytes   = 96
	maxMessageBytes = 384
	maxIconBytes    = 16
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

// notificationFields are what a client is told of a notification. A nil field is left out.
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

// check refuses the first option that a client would not show.
func (o notificationOptions) check() error {
	switch {
	case o.ID != nil && !notificationID.MatchString(*o.ID):
		return refusalf("invalid_notification_id", "id must be 1 to 96 letters, digits and _:.-")
	case o.Type != nil && !slices.Contains(notificationTypes, *o.Type):
		return refusalf("invalid_type", "type must be one of %s", strings.Join(notificationTypes, ", "))
	case o.Title != nil && !isOneLine(*o.Title, maxTitleBytes):
		return refusalf("invalid_title", "title must be one line of at most %d bytes", maxTitleBytes)
	case o.Message != nil && (*o.Message == "" || !isOneLine(*o.Message, maxMessageBytes)):
		return refusalf(errNotificationMessage, "message must be one line of 1 to %d bytes", maxMessageBytes)
	case o.Icon != nil && !isOneLine(*o.Icon, maxIconBytes):
		return refusalf("invalid_icon", "icon must be one line of at most %d bytes", maxIconBytes)
	case o.Position != nil && !slices.Contains(notificationPositions, *o.Position):
		return refusalf("invalid_position", "position must be one of %s", strings.Join(notificationPositions, ", "))
	case orDefault(o.DurationMs, 0) != 0 && isOutside(o.DurationMs, shortestNotificationMs, longestNotificationMs):
		return refusalf(errDuration,
			"durationMs must be 0, or from %d to %d", shortestNotificationMs, longestNotificationMs)
	case o.Color != nil && !notificationColor.MatchString(*o.Color):
		return refusalf("invalid_color", "color must have the form #RRGGBB")
	}
	return nil
}

func (f notificationFields) withDefaults() notificationFields {
	f.Type = cmp.Or(f.Type, new(notificationTypes[0]))
	f.Position = cmp.Or(f.Position, new(notificationPositions[0]))
	f.DurationMs = cmp.Or(f.DurationMs, new(defaultNotificationMs))
	f.Progress = cmp.Or(f.Progress, new(true))
	return f
}

// lifetime returns DurationMs, which must be set, as a duration.
func (f notificationFields) lifetime() time.Duration {
	return time.Duration(*f.DurationMs) * time.Millisecond
}
