package engine

// HandlerCount counts the resource's handlers of an event.
func (i *Instance) HandlerCount(event string) int { return len(i.handlers[event]) }

// OffCost gives the instructions that Off is worth, since it copies the list of the event's handlers.
func (i *Instance) OffCost(id int) int {
	handler := i.handlerByID[id]
	if handler == nil {
		return 0
	}
	return i.HandlerCount(handler.event)
}
