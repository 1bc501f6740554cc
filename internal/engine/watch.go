package engine

import (
	"github.com/readyroom/readyroom/internal/lua/lualib"
	rt "github.com/readyroom/readyroom/runtime"
)

// WatchLines has each line of Lua reported before it runs, which slows all resources. Call it before Start.
func (h *Host) WatchLines(report func(rt.Site)) { h.luaHooks = lualib.LineHooks(report) }

// RunningTasks calls visit for each task whose Lua is running, or is in a call of another resource that is.
// It is for the function given to WatchLines, which is told the line but not the task.
func (h *Host) RunningTasks(visit func(*Task)) {
	for _, i := range h.running {
		if i.current != nil {
			visit(i.current)
		}
	}
}
