package console

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/lua/luajson"
	"github.com/readyroom/readyroom/internal/lua/lualib"
	rt "github.com/readyroom/readyroom/runtime"
)

var inspectCommands = []Command{
	{Usage: "resmon", Help: "CPU time, memory, tasks and errors of each resource", Run: resmon},
	{Usage: "lua RESOURCE CODE...", Help: "run Lua among a resource's globals; only at the server's own console", Run: evaluate},
}

func resmon(c *Call) error {
	rows := []string{"resource\tcpu\tmemory\ttasks\terrors\tlast error"}
	for _, r := range c.engine.Resources() {
		if r.Instance == nil && r.Errors == 0 {
			continue
		}
		rows = append(rows, fmt.Sprintf("%s\t%s\t%d KiB\t%d\t%d\t%s",
			r.Name, r.CPU.Round(10*time.Microsecond), int(math.Ceil(float64(r.Memory())/1024)), r.Tasks(), r.Errors, r.LastError))
	}
	c.TableOr(rows, "no resource is running")
	return nil
}

func evaluate(c *Call) error {
	if !c.request.Local {
		return errors.New("lua runs only at the server's own console")
	}
	i, err := c.instance(0)
	if err != nil {
		return err
	}
	code := skipWords(c.rest, 1)
	if content, isFile := c.request.Files[code]; isFile {
		code = content
	}
	chunk, err := lualib.CompileLine("console", code)
	if err != nil {
		return err
	}
	task := i.NewTask(engine.Origin{Kind: "console", Name: "lua"}, rt.NewFunction(func(t *rt.Thread) int {
		t.Push(chunk.Function(i.VM.Globals))
		shown := make([]string, t.Call(0, rt.AllResults))
		for n := range shown {
			shown[n] = show(t, t.Args()[n])
		}
		engine.TaskOf(t).Reply(strings.Join(shown, "\t"), false)
		return 0
	}))
	task.Quiet = true // a slip at the console is not the resource's error
	c.start(task)
	return nil
}

// show gives a table as JSON if it has such a form.
func show(t *rt.Thread, v rt.Value) string {
	if _, isTable := rt.AsTable(v); isTable && rt.IsNil(t.Metamethod(v, "__tostring")) {
		if data, err := (luajson.Encoder{MaxBytes: MaxLineBytes, MendText: true}).Append(nil, v); err == nil {
			return string(data)
		}
	}
	return t.ToString(v)
}
