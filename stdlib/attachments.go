package stdlib

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	attachTimeout = 15 * time.Second

	maxBoneName       = 128
	maxAttachOffset   = 1000
	maxAttachRotation = 360

	errAttachment = rt.Reason("invalid_attachment")
)

func defineAttachments(a API) {
	control := a.Needing("players.attachments.control")
	control.Define(attach, "Open77.players.attach")
	control.Define(detach, "Open77.players.detach")

	read := a.Needing("players.attachments.read")
	read.Define(getterWithReason(attachmentOf), "Open77.players.getAttachment")
	read.Define(listAttachments, "Open77.players.listAttachments")
}

// perAxis is a number for each axis. Unlike an engine.Vector, it may be given with fields left out, which are 0.
type perAxis struct{ X, Y, Z float64 }

// within reports whether every axis is at most limit away from 0.
func (a perAxis) within(limit float64) bool {
	return max(math.Abs(a.X), math.Abs(a.Y), math.Abs(a.Z)) <= limit
}

type attachOptions struct {
	ParentType       string
	ParentID         int `lua:"parentId"`
	Bone, Pose       string
	Offset, Rotation perAxis
}

// attachment is the Detail of a lease that binds a player to another. Scripts and the client get its exported fields.
type attachment struct {
	ID                                    string `lua:"id"`
	PlayerID                              int    `lua:"playerId"`
	ParentID                              string `lua:"parentId"`
	Revision, Bucket                      int
	Incarnation, ParentIncarnation        int
	ParentType, Bone, Pose, Phase, Reason string
	Offset, Rotation                      perAxis

	confirmation confirmation
}

func (options attachOptions) check() error {
	switch {
	case options.ParentType != "player" && options.ParentType != "vehicle":
		return fmt.Errorf(`%w: parentType must be "player" or "vehicle"`, errAttachment)
	case !options.Offset.within(maxAttachOffset) || !options.Rotation.within(maxAttachRotation):
		return fmt.Errorf("%w: an offset goes up to %d each way, and a rotation up to %d",
			errAttachment, maxAttachOffset, maxAttachRotation)
	case max(len(options.Bone), len(options.Pose)) > maxBoneName:
		return fmt.Errorf("%w: a bone or pose has at most %d bytes", errAttachment, maxBoneName)
	}
	return nil
}

// ownAttachment returns the lease of a player's attachment, or nil if there is none. It refuses if the lease is
// another resource's, or does not have the revision that the script expects.
func ownAttachment(i *engine.Instance, p *engine.Player, expectedRevision *int) (*engine.Lease, error) {
	lease, binding := leaseWith[*attachment](p)
	revision := 0
	if lease != nil {
		revision = binding.Revision
	}
	expected := orDefault(expectedRevision, revision)

	switch {
	case expected < 0:
		return nil, rt.Reason("invalid_revision")
	case lease != nil && lease.Owner != i:
		return nil, rt.Reason("owned_by_another_resource")
	case expected != revision:
		return nil, rt.Reason("stale_revision")
	}
	return lease, nil
}

// attachmentParent finds the player to attach a child to, and refuses one who cannot carry that child.
func attachmentParent(i *engine.Instance, child *engine.Player, options attachOptions) (*engine.Player, error) {
	parent := i.Host.Present(options.ParentID)
	switch {
	case options.ParentType != "player" || parent == nil || parent.Life == nil:
		return nil, rt.Reason("parent_unavailable")
	case !parent.Gate.IsOpen() || parent.Life.Phase != engine.Alive || child.Life.Phase != engine.Alive:
		return nil, engine.ErrNotReady
	case parent.Bucket != child.Bucket:
		return nil, rt.Reason("wrong_bucket")
	}

	// Walk up the chain of parents, which must end without coming back to the child.
	for ancestor := parent; ancestor != child; {
		lease, _ := leaseWith[*attachment](ancestor)
		if lease == nil {
			return parent, nil
		}
		ancestor = lease.Partner
	}
	return nil, rt.Reason("attachment_cycle")
}

func attach(t *rt.Thread, id int, options attachOptions, expectedRevision *int) (*attachment, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	p, err := bodyToChange(t, id)
	if err != nil {
		return nil, err
	}
	i := engine.InstanceOf(t)
	previous, ownErr := ownAttachment(i, p, expectedRevision)
	parent, parentErr := attachmentParent(i, p, options)
	if err := cmp.Or(ownErr, parentErr); err != nil {
		return nil, err
	}

	if previous != nil {
		previous.End("replaced")
	}
	binding := newAttachment(nextRevision(i), p, parent, options)
	binding.grant(i, p, parent)
	return binding, nil
}

func newAttachment(revision int, p, parent *engine.Player, options attachOptions) *attachment {
	return &attachment{
		ID:                strconv.Itoa(revision),
		PlayerID:          p.ID,
		ParentID:          strconv.Itoa(parent.ID),
		Revision:          revision,
		Bucket:            p.Bucket,
		Incarnation:       p.Life.Revision,
		ParentIncarnation: parent.Life.Revision,
		ParentType:        options.ParentType,
		Bone:              options.Bone,
		Pose:              options.Pose,
		Offset:            options.Offset,
		Rotation:          options.Rotation,
	}
}

// grant starts the attachment's lease. The attachment is pending until the player's client has confirmed it.
func (binding *attachment) grant(i *engine.Instance, p, parent *engine.Player) {
	lease := &engine.Lease{EndsOn: endsWithAnyChange, Partner: parent, Detail: binding}
	lease.Ended = func(reason string) {
		binding.confirmation.cancel()
		p.Send(wire.PlayerDetach)
		binding.enterPhase(i.Host, "ended", reason)
	}
	i.Grant(p, lease)
	binding.enterPhase(i.Host, "pending", "")

	answered := func(refusal string) {
		if refusal != "" {
			lease.End(refusal)
			return
		}
		binding.enterPhase(i.Host, "active", "")
	}
	binding.confirmation.ask(lease, wire.PlayerAttach, binding, attachTimeout, "timeout", answered)
}

func (binding *attachment) enterPhase(h *engine.Host, phase, reason string) {
	binding.Phase = phase
	binding.Reason = reason
	h.Emit(wire.OnPlayerAttachmentChanged, binding)
}

// detach returns a pointer, so that a failure is `nil, reason`.
func detach(i *engine.Instance, id int, expectedRevision *int) (*bool, error) {
	p, err := presentPlayer(i, id)
	if err != nil {
		return nil, err
	}
	lease, err := ownAttachment(i, p, expectedRevision)
	if lease != nil {
		lease.End("detached")
	}
	return new(true), err
}

func attachmentOf(_ *engine.Instance, p *engine.Player) (*attachment, error) {
	_, binding := leaseWith[*attachment](p)
	return binding, nil
}

func listAttachments(t *rt.Thread, i *engine.Instance) (bindings []*attachment) {
	for p := range i.Host.Players() {
		t.Charge(playerScanCost)
		if lease, binding := leaseWith[*attachment](p); lease != nil && lease.Owner == i {
			bindings = append(bindings, binding)
		}
	}
	return bindings
}
