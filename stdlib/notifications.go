package stdlib

import (
	"fmt"
	"maps"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	errDuplicateNotification = rt.Reason("duplicate_notification_id")
	errNoNotification        = rt.Reason("notification_not_found")
	errNotificationLimit     = rt.Reason("notification_limit")

	notificationEvents = "open77:notifications:"

	// maxNotifications limits those that one resource has on show: 32 each for 1,024 players.
	maxNotifications = 32 << 10
	// notificationsPerSweep is the fewest that are sent between two sweeps for those that have ended.
	notificationsPerSweep = 1024
	// notificationBytes is about what the host keeps for one.
	notificationBytes = 160
)

func defineNotifications(a API) {
	guarded := a.Needing(networkEvents)
	guarded.Define(sendNotification, "Open77.notifications.send")
	guarded.Define(broadcastNotification, "Open77.notifications.broadcast")
	guarded.Define(updateNotification, "Open77.notifications.update")
	guarded.Define(dismissNotification, "Open77.notifications.dismiss")
	guarded.Define(clearNotifications, "Open77.notifications.clear")
}

// notificationEnvelope is the argument of the events that show, update and dismiss a notification.
type notificationEnvelope struct {
	Owner      string
	ID         string              `lua:"id"`
	Definition *notificationFields `lua:",omitzero"`
	Patch      *notificationFields `lua:",omitzero"`
}

// sentNotification is what the host remembers of one. Its text is with the clients.
type sentNotification struct {
	player   *engine.Player // nil for everyone
	lifetime time.Duration  // 0 for one that stays
	since    time.Duration
}

func (n sentNotification) target() int {
	if n.player == nil {
		return engine.Everyone
	}
	return n.player.ID
}

func (n sentNotification) onShow(now time.Duration) bool {
	expired := n.lifetime > 0 && now >= n.since+n.lifetime
	return !expired && (n.player == nil || n.player.Gone == "")
}

// notifications are those of one generation of a resource. One that has ended
// stays until the next sweep, so that it needs no timer.
type notifications struct {
	sent      map[string]sentNotification
	lastID    int
	nextSweep int // how many there may be in sent before it is swept
	counted   int // how many of them the resource's memory includes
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

// makeRoom forgets those that have ended, now and then, and refuses if too many are on show.
func (own *notifications) makeRoom(t *rt.Thread) error {
	if len(own.sent) < own.nextSweep {
		return nil
	}
	t.Charge(len(own.sent))
	now := engine.InstanceOf(t).Host.Uptime()
	maps.DeleteFunc(own.sent, func(_ string, n sentNotification) bool { return !n.onShow(now) })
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
			i.OnClose(func() { i.Host.Send(engine.Everyone, notificationEvents+"clear", i.Name()) })
		})
	}
	put(&own.sent, id, n)
	own.recount(i)
}

// recount brings the resource's memory up to date with those that are kept.
func (own *notifications) recount(i *engine.Instance) {
	i.Account().Add((len(own.sent) - own.counted) * notificationBytes)
	own.counted = len(own.sent)
}

func tellOfNotification(t *rt.Thread, target int, action string, envelope notificationEnvelope) error {
	envelope.Owner = engine.InstanceOf(t).Name()
	return sendToClients(t, target, notificationEvents+action, []rt.Value{t.ToValue(envelope)})
}

func notificationTarget(given rt.Value) (int, error) {
	target, isID := rt.ToInt(given)
	if !isID {
		return 0, fmt.Errorf("%w: the target must be a player's id or -1, not a %s", engine.ErrTarget, rt.TypeName(given))
	}
	return int(target), nil
}

func broadcastNotification(t *rt.Thread, definition rt.Value) (string, error) {
	return sendNotification(t, rt.Int(engine.Everyone), definition)
}

func sendNotification(t *rt.Thread, to, definition rt.Value) (string, error) {
	target, err := notificationTarget(to)
	if err != nil {
		return "", err
	}
	options, err := readNotification(t, definition)
	if err != nil {
		return "", err
	}
	i, own := engine.InstanceOf(t), notificationsOf(t)
	now := i.Host.Uptime()
	id := orDefault(options.ID, "")
	if id == "" {
		id = own.newID()
	}
	if earlier, known := own.sent[id]; !known {
		err = own.makeRoom(t)
	} else if earlier.onShow(now) && !options.Replace {
		err = fmt.Errorf("%w: %s is on show; give replace = true, or no id", errDuplicateNotification, id)
	}
	if err != nil {
		return "", err
	}
	fields := options.withDefaults()
	if err := tellOfNotification(t, target, "show", notificationEnvelope{ID: id, Definition: &fields}); err != nil {
		return "", err
	}
	own.remember(i, id, sentNotification{player: i.Host.Present(target), lifetime: fields.lifetime(), since: now})
	return id, nil
}

func updateNotification(t *rt.Thread, id, patch rt.Value) error {
	name, _ := rt.AsString(id)
	own, now := notificationsOf(t), engine.InstanceOf(t).Host.Uptime()
	n, known := own.sent[name]
	if !known || !n.onShow(now) {
		return errNoNotification
	}
	options, err := readNotificationPatch(t, patch)
	if err != nil {
		return err
	}
	envelope := notificationEnvelope{ID: name, Patch: &options.notificationFields}
	if err := tellOfNotification(t, n.target(), "update", envelope); err != nil {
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
	if !n.onShow(engine.InstanceOf(t).Host.Uptime()) {
		return nil
	}
	return tellOfNotification(t, n.target(), "dismiss", notificationEnvelope{ID: name})
}

func clearNotifications(t *rt.Thread, to rt.Value) error {
	if rt.IsNil(to) {
		to = rt.Int(engine.Everyone)
	}
	target, err := notificationTarget(to)
	if err != nil {
		return err
	}
	owner := rt.String(engine.InstanceOf(t).Name())
	if err := sendToClients(t, target, notificationEvents+"clear", []rt.Value{owner}); err != nil {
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
