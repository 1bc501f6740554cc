package stdlib

import (
	"fmt"
	"maps"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	errDuplicateNotification = rt.Reason("duplicate_notification_id")
	errNoNotification        = rt.Reason("notification_not_found")
	errNotificationLimit     = rt.Reason("notification_limit")

	// maxNotifications limits the notifications that one resource has on show: 32 each for 1,024 players.
	maxNotifications = 32 << 10
	// notificationsPerSweep is the fewest notifications that are sent between two sweeps for ended ones.
	notificationsPerSweep = 1024
	// notificationBytes is about what the host keeps for one notification.
	notificationBytes = 160
)

func defineNotifications(a API) {
	network := a.Needing(networkEvents)
	network.Define(sendNotification, "Open77.notifications.send")
	network.Define(broadcastNotification, "Open77.notifications.broadcast")
	network.Define(updateNotification, "Open77.notifications.update")
	network.Define(dismissNotification, "Open77.notifications.dismiss")
	network.Define(clearNotifications, "Open77.notifications.clear")
}

// notificationEnvelope is the argument of the events that show, update and dismiss a notification.
type notificationEnvelope struct {
	Owner      string
	ID         string              `lua:"id"`
	Definition *notificationFields `lua:",omitzero"`
	Patch      *notificationFields `lua:",omitzero"`
}

// sentNotification is what the host remembers of a notification. Only the clients have its text.
type sentNotification struct {
	// player is who was sent it, or nil for everyone.
	player *engine.Player
	// lifetime is how long it is shown, or 0 if it stays until it is dismissed.
	lifetime time.Duration
	// since is the host's uptime when it was sent or last updated.
	since time.Duration
}

func (n sentNotification) target() int {
	if n.player == nil {
		return engine.Everyone
	}
	return n.player.ID
}

// isShown reports whether a notification has not expired, and its player has not left.
func (n sentNotification) isShown(now time.Duration) bool {
	expired := n.lifetime > 0 && now >= n.since+n.lifetime
	return !expired && (n.player == nil || n.player.Gone == "")
}

// notifications holds what one generation of a resource has sent. A notification that has ended stays here until
// the next sweep, so that it needs no timer.
type notifications struct {
	sent map[string]sentNotification
	// lastID is the number in the latest id that the host has made up.
	lastID int
	// nextSweep is how many entries sent may have before it is swept.
	nextSweep int
	// counted is how many entries of sent have been added to the resource's memory.
	counted int
}

func notificationsOf(t *rt.Thread) *notifications {
	return engine.Local[notifications](engine.InstanceOf(t))
}

func (own *notifications) newID() string {
	for {
		own.lastID++
		id := fmt.Sprintf("notification_%d", own.lastID)
		if _, taken := own.sent[id]; !taken {
			return id
		}
	}
}

// makeRoom sweeps out ended notifications if a sweep is due, and refuses if too many are still on show.
func (own *notifications) makeRoom(t *rt.Thread) error {
	if len(own.sent) < own.nextSweep {
		return nil
	}
	t.Charge(len(own.sent))
	now := engine.InstanceOf(t).Host.Uptime()
	maps.DeleteFunc(own.sent, func(_ string, n sentNotification) bool { return !n.isShown(now) })
	if len(own.sent) >= maxNotifications {
		return fmt.Errorf("%w: a resource may have %d on show", errNotificationLimit, maxNotifications)
	}
	own.nextSweep = min(2*len(own.sent)+notificationsPerSweep, maxNotifications)
	return nil
}

// remember keeps a notification. From the first one on, the resource's end clears them all.
func (own *notifications) remember(i *engine.Instance, id string, n sentNotification) {
	if own.sent == nil {
		i.Effect(func() {
			i.OnClose(func() { i.Host.Send(engine.Everyone, wire.NotificationClear, i.Name()) })
		})
	}
	put(&own.sent, id, n)
	own.recount(i)
}

// recount brings the resource's memory account up to date with the number of kept notifications.
func (own *notifications) recount(i *engine.Instance) {
	i.Account().Add((len(own.sent) - own.counted) * notificationBytes)
	own.counted = len(own.sent)
}

func tellOfNotification(t *rt.Thread, target int, event string, envelope notificationEnvelope) error {
	envelope.Owner = engine.InstanceOf(t).Name()
	return sendToClients(t, target, event, []rt.Value{t.ToValue(envelope)})
}

// claimID returns the id for a new notification, and refuses if that id is on show or there is no room.
func (own *notifications) claimID(t *rt.Thread, options notificationOptions) (string, error) {
	id := orDefault(options.ID, "")
	if id == "" {
		id = own.newID()
	}
	earlier, known := own.sent[id]
	if !known {
		return id, own.makeRoom(t)
	}
	if earlier.isShown(engine.InstanceOf(t).Host.Uptime()) && !options.Replace {
		return "", fmt.Errorf("%w: %s is on show; give replace = true, or no id", errDuplicateNotification, id)
	}
	return id, nil
}

func broadcastNotification(t *rt.Thread, definition rt.Value) (string, error) {
	return sendNotification(t, rt.Int(engine.Everyone), definition)
}

func sendNotification(t *rt.Thread, to, definition rt.Value) (string, error) {
	target, err := readTarget(to, engine.ErrTarget)
	if err != nil {
		return "", err
	}
	options, err := readNotification(t, definition)
	if err != nil {
		return "", err
	}
	own := notificationsOf(t)
	id, err := own.claimID(t, options)
	if err != nil {
		return "", err
	}

	fields := options.withDefaults()
	envelope := notificationEnvelope{ID: id, Definition: &fields}
	if err := tellOfNotification(t, target, wire.NotificationShow, envelope); err != nil {
		return "", err
	}

	i := engine.InstanceOf(t)
	sent := sentNotification{player: i.Host.Present(target), lifetime: fields.lifetime(), since: i.Host.Uptime()}
	own.remember(i, id, sent)
	return id, nil
}

func updateNotification(t *rt.Thread, id, patch rt.Value) error {
	name, _ := rt.AsString(id)
	own := notificationsOf(t)
	now := engine.InstanceOf(t).Host.Uptime()
	n, known := own.sent[name]
	if !known || !n.isShown(now) {
		return errNoNotification
	}
	options, err := readNotificationPatch(t, patch)
	if err != nil {
		return err
	}

	envelope := notificationEnvelope{ID: name, Patch: &options.notificationFields}
	if err := tellOfNotification(t, n.target(), wire.NotificationUpdate, envelope); err != nil {
		return err
	}

	// A client starts the time again at each update.
	n.since = now
	if options.DurationMs != nil {
		n.lifetime = options.lifetime()
	}
	own.sent[name] = n
	return nil
}

func dismissNotification(t *rt.Thread, id rt.Value) error {
	name, _ := rt.AsString(id)
	own := notificationsOf(t)
	n, known := own.sent[name]
	if !known {
		return errNoNotification
	}
	delete(own.sent, name)
	own.recount(engine.InstanceOf(t))
	if !n.isShown(engine.InstanceOf(t).Host.Uptime()) {
		return nil
	}
	return tellOfNotification(t, n.target(), wire.NotificationDismiss, notificationEnvelope{ID: name})
}

func clearNotifications(t *rt.Thread, to rt.Value) error {
	target, err := readTarget(orEveryone(to), engine.ErrTarget)
	if err != nil {
		return err
	}
	owner := rt.String(engine.InstanceOf(t).Name())
	if err := sendToClients(t, target, wire.NotificationClear, []rt.Value{owner}); err != nil {
		return err
	}

	own := notificationsOf(t)
	t.Charge(len(own.sent))
	maps.DeleteFunc(own.sent, func(_ string, n sentNotification) bool {
		return target == engine.Everyone || n.target() == target
	})
	own.recount(engine.InstanceOf(t))
	return nil
}
