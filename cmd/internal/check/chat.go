package check

import (
	"slices"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/runtime/syntax"
)

// announcesChat reports a TriggerEvent of one of the chat's own events, in a resource that is the chat.
func (s *source) announcesChat(node syntax.Node) bool {
	if _, event := s.callWithText(node, "TriggerEvent", "TriggerLocalEvent"); !host.IsChatAnnouncement(event) {
		return false
	}
	file := s.file
	defer func() { s.file = file }() // The walk changes it, and this runs inside another.
	isChat := false
	s.walk(func(other syntax.Node) {
		_, event := s.callWithText(other, "RegisterNetEvent")
		isChat = isChat || event == "chat:submit"
	})
	return isChat
}

// passesID reports an event whose player is its first argument, and not `source`.
func passesID(event string) bool {
	return slices.Contains(eventsWithID, event) || host.IsChatAnnouncement(event)
}
