package arena

import (
	"math"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/readyroom/readyroom/internal/engine"
)

// appearance is all of a body that can change in arena:state.
type appearance struct {
	Motion
	health, yaw, pitch float64
	alive, firing      bool
}

// shown is a body's part of arena:state, which is written again only when it changes.
type shown struct {
	appearance
	json  []byte
	fixed int // the bytes that never change
}

// appendNumber writes a number to two decimals.
func appendNumber(out []byte, key string, f float64) []byte {
	hundredths := int64(math.Round(clamp(f, 1e15) * 100))
	out = append(out, key...)
	if hundredths < 0 {
		out, hundredths = append(out, '-'), -hundredths
	}
	out = strconv.AppendInt(out, hundredths/100, 10)
	if hundredths%100 != 0 {
		out = append(out, '.', '0'+byte(hundredths/10%10), '0'+byte(hundredths%10))
	}
	return out
}

func appendVector(out []byte, key string, v engine.Vector) []byte {
	return append(appendNumber(appendNumber(appendNumber(append(out, key...), `{"x":`, v.X), `,"y":`, v.Y), `,"z":`, v.Z), '}')
}

func (b *Body) stateJSON() []byte {
	s, p := &b.shown, b.Player
	now := appearance{b.Motion, p.Life.Health, b.Input.Yaw, b.Input.Pitch, b.Alive(), b.Firing()}
	if s.json == nil {
		s.json, _ = jsontext.AppendQuote(append(appendNumber(nil, `{"id":`, float64(p.ID)), `,"name":`...), p.Name)
		s.json = strconv.AppendBool(append(s.json, `,"bot":`...), p.Bot)
		s.fixed = len(s.json)
	} else if now == s.appearance {
		return s.json
	}
	out := strconv.AppendBool(append(s.json[:s.fixed], `,"alive":`...), now.alive)
	out = strconv.AppendBool(append(out, `,"firing":`...), now.firing)
	out = appendNumber(appendNumber(appendNumber(out, `,"health":`, now.health), `,"yaw":`, now.yaw), `,"pitch":`, now.pitch)
	s.json, s.appearance = append(appendVector(appendVector(out, `,"position":`, now.Position), `,"velocity":`, now.Velocity), '}'), now
	return s.json
}

// sendState encodes one frame for each routing bucket that has a human in it.
func (a *Arena) sendState() {
	done := make([]int, 0, 8)
	for _, viewer := range a.bodies {
		if bucket := viewer.Player.Bucket; !viewer.Player.Bot && !slices.Contains(done, bucket) {
			done = append(done, bucket)
			a.sendStateOf(bucket)
		}
	}
}

func (a *Arena) sendStateOf(bucket int) {
	timeMs := (a.host.Uptime() - a.host.Loop.Now() + a.steppedAt).Milliseconds()
	frame := append(strconv.AppendInt(append(a.frame[:0], `["arena:state",{"timeMs":`...), timeMs, 10), `,"players":[`...)
	empty := len(frame)
	for _, b := range a.bodies {
		if b.Player.Bucket == bucket && !b.Player.Life.Hidden {
			if len(frame) > empty {
				frame = append(frame, ',')
			}
			frame = append(frame, b.stateJSON()...)
		}
	}
	frame = append(frame, "]}]"...)
	a.frame = frame
	for _, b := range a.bodies {
		if b.Player.Bucket == bucket {
			b.Player.SendFrame(frame)
		}
	}
}
