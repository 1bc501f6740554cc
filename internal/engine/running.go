package engine

// RunningTasks calls visit for each task whose Lua is running, or has called into another resource that is.
// It is for Options.Lines, which hears of a line but not of the task.
func (h *Host) RunningTasks(visit func(*Task)) {
	for _, i := range h.running {
		if i.current != nil {
			visit(i.current)
		}
	}
}
