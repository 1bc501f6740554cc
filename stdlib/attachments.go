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
	maxBoneName   = 128

	errAttachment = rt.Reason("invalid_attachment")
)

func defineAttachments(a API) {
	control, read := a.Needing("players.attachments.control"), a.Needing("players.attachments.read")
	control.Define(attach, "Open77.players.attach")
	control.Define(detach, "Open77.players.detach")
	read.Define(readingPlayer(func(_ *engine.Instance, p *engine.Player) (*attachment, error) {
		_, binding := leaseWith[*attachment](p)
		return binding, nil
	}), "Open77.players.getAttachment")
	read.Define(listAttachments, "Open77.players.listAttachments")
}

// perAxis are three numbers, of which a missing one is 0.
type perAxis struct{ X, Y, Z float64 }

func (a perAxis) within(limit float64) bool {
	return max(math.Abs(a.X), math.Abs(a.Y), math.Abs(a.Z)) <= limit
}

type attachOptions struct {
	ParentType       string
	ParentID         int `lua:"parentId"`
	Bone, Pose       string
	Offset, Rotation perAxis
}

// attachment is the Detail of a lease that binds a player to another.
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
	case !options.Offset.within(1000) || !options.Rotation.within(360):
		return fmt.Errorf("%w: an offset goes up to 1000 each way, and a rotation up to 360", errAttachment)
	case max(len(options.Bone), len(options.Pose)) > maxBoneName:
		return fmt.Errorf("%w: a bone or pose has at most %d bytes", errAttachment, maxBoneName)
	}
	return nil
}

// ownAttachment gives the player's binding, or nil, if the resource may change it.
func ownAttachment(i *engine.Instance, p *engine.Player, expectedRevision *int) (*engine.Lease, error) {
	lease, binding := leaseWith[*attachment](p)
	revision := 0
	if lease != nil {
		revision = binding.Revision
	}
	switch expected := orDefault(expectedRevision, revision); {
	case expected < 0:
		return nil, rt.Reason("invalid_revision")
	case lease != nil && lease.Owner != i:
		return nil, rt.Reason("owned_by_another_resource")
	case expected != revision:
		return nil, rt.Reason("stale_revision")
	}
	return lease, nil
}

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
	for ancestor := parent; ancestor != child; {
		lease, _ := leaseWith[*attachment](ancestor)
		if lease == nil {
			return parent, nil
		}
		ancestor = lease.Partner
	}
	return nil, rt.Reason("attachment_cycle")
}

func attach(t *rt.Thread, i *engine.Instance, id int, options attachOptions, expectedRevision *int) (*attachment, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	var binding *attachment
	err := withBody(t, id, func(p *engine.Player) error {
		previous, ownErr := ownAttachment(i, p, expectedRevision)
		parent, parentErr := attachmentParent(i, p, options)
		if err := cmp.Or(ownErr, parentErr); err != nil {
			return err
		}
		if previous != nil {
			previous.End("replaced")
		}
		binding = bindPlayer(i, p, parent, options)
		return nil
	})
	return binding, err
}

func bindPlayer(i *engine.Instance, p, parent *engine.Player, options attachOptions) *attachment {
	revision := nextRevision(i)
	binding := &attachment{
		ID: strconv.Itoa(revision), Revision: revision, Bucket: p.Bucket,
		PlayerID: p.ID, Incarnation: p.Life.Revision,
		ParentType: options.ParentType, ParentID: strconv.Itoa(parent.ID), ParentIncarnation: parent.Life.Revision,
		Bone: options.Bone, Pose: options.Pose, Offset: options.Offset, Rotation: options.Rotation,
	}
	enter := func(phase, reason string) {
		binding.Phase, binding.Reason = phase, reason
		i.Host.Emit(wire.OnPlayerAttachmentChanged, binding)
	}
	lease := &engine.Lease{EndsOn: endsWithAnyChange, Partner: parent, Detail: binding}
	lease.Ended = func(reason string) {
		binding.confirmation.cancel()
		p.Send(wire.PlayerDetach)
		enter("ended", reason)
	}
	i.Grant(p, lease)
	enter("pending", "")
	binding.confirmation.ask(lease, wire.PlayerAttach, binding, attachTimeout, "timeout", func(refusal string) {
		if refusal != "" {
			lease.End(refusal)
		} else {
			enter("active", "")
		}
	})
	return binding
}

// detach gives a pointer so that a failure is `nil, reason`.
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

func listAttachments(t *rt.Thread, i *engine.Instance) (bindings []*attachment) {
	for p := range i.Host.Players() {
		t.Charge(2)
		if lease, binding := leaseWith[*attachment](p); lease != nil && lease.Owner == i {
			bindings = append(bindings, binding)
		}
	}
	return bindings
}
