package gamelink

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/wire"
)

// hostsOwnFrames tell a client what the game has reported, or has been told in an order of its own.
var hostsOwnFrames = []string{wire.SessionWelcome, wire.PlayerLife, wire.PlayerHealth, wire.PlayerStamina}

// Send implements engine.Client. It turns a frame for the player's client into an order for the game.
func (v *visit) Send(frame []byte) {
	s := v.session
	if bytes.Equal(frame, s.lastFrame) {
		// The host sends a broadcast in the order of the players' ids, so no key is listed twice.
		last := &s.outgoing[len(s.outgoing)-1]
		if v.playerID() > s.lastReceiver {
			last.Players = append(last.Players, v.key)
			s.lastReceiver = v.playerID()
			return
		}
	}

	var items []jsontext.Value
	var event string
	if json.Unmarshal(frame, &items) != nil || json.Unmarshal(items[0], &event) != nil {
		return // The host has made the frame, so this does not happen.
	}
	args := items[1:]
	switch {
	case event == wire.SessionClosed:
		_ = json.Unmarshal(args[0], &v.reason) // The host sends a string.
	case event == wire.PlayerLabel:
		v.updateTag()
	case event == wire.ChatAddMessage:
		if order, isShown := s.sayOrder(args); isShown {
			v.sendShared(frame, order)
		}
	case s.host.GameStatus.Abilities.Has(engine.CanClientEvents) && !slices.Contains(hostsOwnFrames, event):
		list, _ := json.Marshal(args) // The items are valid JSON.
		v.sendShared(frame, Order{Type: OrderClientEvent, Name: event, Args: list})
	}
}

// playerID returns 0 while the host is connecting the player, in the course of which it may send them a line.
func (v *visit) playerID() int {
	if v.player == nil {
		return 0
	}
	return v.player.ID
}

// sendShared sends an order for this player, which those who are sent the same frame next will share.
func (v *visit) sendShared(frame []byte, order Order) {
	s := v.session
	order.Players = []string{v.key}
	s.send(order)
	if !s.closed {
		s.lastFrame = append(s.lastFrame, frame...)
		s.lastReceiver = v.playerID()
	}
}

// updateTag tells the game of the player's own tag, if that has changed.
func (v *visit) updateTag() {
	if v.player != nil && v.player.Tag() != v.tag {
		v.tag = v.player.Tag()
		v.session.send(Order{Type: OrderLabel, Player: v.key, Tag: v.tag})
	}
}

// chatLine is the argument of chat:addMessage. FiveM's resources give the author and the text as args.
type chatLine struct {
	Type   string `json:"type"`
	Author string `json:"author"`
	Text   string `json:"text"`
	Args   []any  `json:"args"`
}

// sayOrder returns the order that shows a line of chat, unless the game has shown that line by itself.
func (s *Session) sayOrder(args []jsontext.Value) (order Order, isShown bool) {
	var line chatLine
	if len(args) == 0 || json.Unmarshal(args[0], &line) != nil && json.Unmarshal(args[0], &line.Text) != nil {
		return order, false
	}
	if line.Text == "" {
		var parts []string
		for _, part := range line.Args {
			parts = append(parts, fmt.Sprint(part))
		}
		line.Text = strings.Join(parts, ": ")
	}
	if line.Author == engine.ServerAuthor {
		line.Author = ""
	}
	isEcho := s.showsChat && line.Type == "player"
	return Order{Type: OrderSay, Author: line.Author, Text: line.Text}, line.Text != "" && !isEcho
}
