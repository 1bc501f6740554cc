package stdlib

import (
	"fmt"
	"slices"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/text"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

// A latent event is a frame too large to send at once. Its text goes to clients in pieces:
//
//	["latent:piece", stream, text, isLast]

const (
	maxLatentBytes   = 4 << 20
	maxLatentStreams = 16
	// The pace, in bytes a second, is kept in bounds at which a stream ends and a client can keep up.
	minLatentRate = 1 << 10
	maxLatentRate = 2560 << 10
	// A resource can ask about this many of its finished streams, for this long.
	maxFinishedStreams = 1024
	finishedStreamLife = time.Minute
)

// The states of a stream.
const (
	streamSending   = "sending"
	streamDone      = "done"
	streamFailed    = "failed"
	streamCancelled = "cancelled"
)

var latentReasons = engine.PayloadReasons{
	TooMany:         engine.ErrTooManyArgs,
	TooLarge:        "latent_payload_too_large",
	NotSerializable: "latent_payload_not_serializable",
}

func defineLatent(a API) {
	a.Needing(networkEvents).Define(triggerLatent, "TriggerLatentClientEvent", "Open77.net.emitLatent")
	a.Define(latentStatus, "Open77.net.latentStatus")
	a.Define(cancelLatent, "Open77.net.cancelLatent")
}

// streamCounter numbers the streams of a host, so that a client can tell those of two resources apart.
type streamCounter struct{ last int }

// latentStreams are those of one resource.
type latentStreams struct {
	byID     map[string]*stream
	finished []*stream // oldest first
}

// streamStatus is what Open77.net.latentStatus gives.
type streamStatus struct {
	ID                       string `lua:"id"`
	Name, State              string
	Reason                   string `lua:",omitzero"`
	Target                   int
	SentBytes, TotalBytes    int
	SentFrames, TotalFrames  int
	Progress, BytesPerSecond float64
	ElapsedMs                int64
}

type stream struct {
	status           streamStatus
	number           int
	instance         *engine.Instance
	receivers        []*engine.Player
	pieces           []string // that are still to send
	release          func()   // takes the payload off the resource's memory
	timer            engine.Timer
	started, stopped time.Duration
}

func triggerLatent(t *rt.Thread, name string, target, pace rt.Value, args ...rt.Value) (string, error) {
	i := engine.InstanceOf(t)
	h := i.Host
	if err := checkClientEvent(name); err != nil {
		return "", err
	}
	id, receivers, err := latentReceivers(i, target)
	if err != nil {
		return "", err
	}
	rate, _ := rt.ToFloat(pace)
	own := engine.Local[latentStreams](i)
	switch {
	case !(rate > 0):
		return "", fmt.Errorf("%w: the bytes a second must be a number above 0", rt.Reason("invalid_rate"))
	case i.Stopping():
		return "", engine.ErrStopping
	case len(own.byID)-len(own.finished) >= maxLatentStreams:
		return "", rt.Reason("latent_stream_limit")
	}
	frame, err := h.LargeFrame(name, args, maxLatentBytes)
	if err != nil {
		t.Charge(maxLatentBytes / 4)
		return "", latentReasons.Rename(err)
	}
	t.Charge(len(frame)/4 + len(receivers))

	release := engine.Hold(t, len(frame))

	counter := engine.Shared[streamCounter](h)
	counter.last++
	s := &stream{number: counter.last, instance: i, receivers: receivers, started: h.Loop.Now(), release: release}
	// Quoting a piece again at most doubles it, since it has no control characters.
	s.pieces = cutIntoPieces(string(frame), h.Config.Network.MaximumFrameBytes/4)
	s.status = streamStatus{
		ID: fmt.Sprint(s.number), Name: name, Target: id, State: streamSending,
		TotalBytes: len(frame), TotalFrames: len(s.pieces),
		BytesPerSecond: min(max(rate, minLatentRate), maxLatentRate),
	}
	put(&own.byID, s.status.ID, s)
	i.Effect(s.sendPiece)
	return s.status.ID, nil
}

// latentReceivers gives a target's id, which may be host.Everyone, and the players that it stands for now.
func latentReceivers(i *engine.Instance, target rt.Value) (int, []*engine.Player, error) {
	if isEveryone(target) {
		return engine.Everyone, slices.Collect(i.Host.Players()), nil
	}
	p, err := presentPlayer(i, idOf(target))
	if err != nil {
		return 0, nil, err
	}
	return p.ID, []*engine.Player{p}, nil
}

// cutIntoPieces cuts between characters, so that each piece is valid text.
func cutIntoPieces(whole string, maxBytes int) (pieces []string) {
	for whole != "" {
		piece := text.Truncate(whole, maxBytes)
		pieces = append(pieces, piece)
		whole = whole[len(piece):]
	}
	return pieces
}

func (s *stream) sendPiece() {
	if s.status.State != streamSending {
		return // It was cancelled while its resource was loading.
	}
	if s.status.Target != engine.Everyone && s.receivers[0].Gone != "" {
		s.status.Reason = "player_left"
		s.finish(streamFailed)
		return
	}
	piece := s.pieces[0]
	s.pieces = s.pieces[1:]
	isLast := len(s.pieces) == 0
	frame, _ := s.instance.Host.Frame(wire.LatentPiece, []rt.Value{rt.Int(s.number), rt.String(piece), rt.Bool(isLast)})
	for _, p := range s.receivers {
		p.SendFrame(frame)
	}
	s.status.SentBytes += len(piece)
	s.status.SentFrames++
	if isLast {
		s.finish(streamDone)
		return
	}
	pause := milliseconds(1000 * float64(len(piece)) / s.status.BytesPerSecond)
	s.instance.SetTimer(&s.timer, pause, s.sendPiece)
}

// finish lets go of the payload, and keeps the status for a while.
func (s *stream) finish(state string) {
	s.status.State = state
	s.stopped = s.instance.Host.Loop.Now()
	s.release()
	s.pieces = nil
	s.receivers = nil
	s.timer.Clear()
	own := engine.Local[latentStreams](s.instance)
	own.finished = append(own.finished, s)
	own.forgetOld(s.stopped)
}

func (own *latentStreams) forgetOld(now time.Duration) {
	for len(own.finished) > 0 {
		oldest := own.finished[0]
		if len(own.finished) <= maxFinishedStreams && now-oldest.stopped < finishedStreamLife {
			return
		}
		delete(own.byID, oldest.status.ID)
		own.finished = own.finished[1:]
	}
}

func findStream(i *engine.Instance, value rt.Value) (*stream, error) {
	own := engine.Local[latentStreams](i)
	own.forgetOld(i.Host.Loop.Now())
	id, _ := rt.AsString(value)
	s := own.byID[id]
	if s == nil {
		return nil, rt.Reason("not_found")
	}
	return s, nil
}

func latentStatus(i *engine.Instance, id rt.Value) (*streamStatus, error) {
	s, err := findStream(i, id)
	if err != nil {
		return nil, err
	}
	until := s.stopped
	if s.status.State == streamSending {
		until = i.Host.Loop.Now()
	}
	s.status.ElapsedMs = (until - s.started).Milliseconds()
	s.status.Progress = float64(s.status.SentBytes) / float64(s.status.TotalBytes)
	return &s.status, nil
}

func cancelLatent(i *engine.Instance, id rt.Value) error {
	s, err := findStream(i, id)
	if err != nil {
		return err
	}
	if s.status.State != streamSending {
		return rt.Reason("already_finished")
	}
	s.finish(streamCancelled)
	return nil
}
