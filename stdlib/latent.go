package stdlib

import (
	"time"

	"github.com/readyroom/readyroom/host"
	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/runtime/text"
)

const (
	maxLatentBytes   = 4 << 20
	maxLatentStreams = 16
	// The pace is kept in bounds at which a stream ends, and a client can keep up.
	minLatentRate, defaultLatentRate, maxLatentRate = 1000, 25000, 1 << 20
)

type latentStreams struct{ open, last int }

// triggerLatent sends a large frame's text in pieces: ["latent:piece", stream, text, isLast].
func triggerLatent(t *rt.Thread, i *host.Instance, name string, target int, rate float64, args ...rt.Value) (int, error) {
	h := i.Host
	streams := host.Service(h, func(*host.Host) *latentStreams { return &latentStreams{} })
	own := host.Local[latentStreams](i)
	var receivers []*host.Player
	for p := range h.Players() {
		if target == host.Everyone || target == p.ID {
			receivers = append(receivers, p)
		}
	}
	switch err := checkClientEvent(name); {
	case err != nil:
		return 0, err
	case target != host.Everyone && len(receivers) == 0:
		return 0, host.ErrTarget
	case own.open >= maxLatentStreams:
		return 0, rt.Reason("latent_stream_limit")
	}
	frame, err := h.LargeFrame(name, args, maxLatentBytes)
	if err != nil {
		t.Charge(maxLatentBytes / 4)
		return 0, err
	}
	t.Charge(len(frame)/4 + len(receivers))
	if !(rate > 0) {
		rate = defaultLatentRate
	}
	streams.last++
	own.open++
	id, rest, timer := streams.last, string(frame), &host.Timer{}
	var send func()
	send = func() {
		// Quoting the text again at most doubles it, since it has no control characters.
		piece := text.Truncate(rest, h.Config.Network.MaximumFrameBytes/4)
		rest = rest[len(piece):]
		frame, _ := h.Frame("latent:piece", []rt.Value{rt.Int(id), rt.String(piece), rt.Bool(rest == "")})
		for _, p := range receivers {
			p.SendFrame(frame)
		}
		if rest == "" {
			own.open--
			return
		}
		i.SetTimer(timer, time.Duration(float64(len(piece))/min(max(rate, minLatentRate), maxLatentRate)*float64(time.Second)), send)
	}
	i.Effect(send)
	return id, nil
}
