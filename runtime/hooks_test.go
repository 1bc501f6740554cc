package runtime_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	rt "github.com/readyroom/readyroom/runtime"
)

// recording returns hooks that write a line as its number, and a call as its line in brackets.
func recording(story *strings.Builder) *rt.Hooks {
	return &rt.Hooks{
		Line:   func(t *rt.Thread) { fmt.Fprint(story, " ", t.Site().Line) },
		Call:   func(*rt.Thread) { story.WriteString(" (") },
		Return: func(*rt.Thread) { story.WriteString(" )") },
	}
}

func TestHooksHearOfLinesAndCalls(t *testing.T) {
	const source = `local function double(n)
			return n * 2
		end
		local total = 0
		for i = 1, 2 do
			if i == 2 then
				total = double(i)
			end
		end
		return math.abs(total)`
	var story strings.Builder
	vm := newVM(t, library(), testLimits)
	vm.SetHooks(recording(&story))
	got := evaluate(t, vm, source)
	if want := " ( 1 4 5 6 5 6 7 ( 2 ) 5 10 ( ) )"; got != "4" || story.String() != want {
		t.Errorf("gave %s after\n%s, and not\n%s", got, story.String(), want)
	}
}

func TestASuspendedTaskHearsOfNewHooks(t *testing.T) {
	vm := waitingVM(t)
	task := prepare(t, vm, "wait()\n local a = 1\n wait()\n a = 2\n return a")
	var story strings.Builder
	for _, hooks := range []*rt.Hooks{nil, recording(&story), nil} {
		vm.SetHooks(hooks)
		if _, err := task.Resume(); err != nil {
			t.Fatal(err)
		}
	}
	if want := " ) 2 3 ("; story.String() != want {
		t.Errorf("heard%s, and not%s", story.String(), want)
	}
}

func TestAHookMayRunLuaAndSuspendTheTask(t *testing.T) {
	vm := waitingVM(t)
	evaluate(t, vm, `function note() seen = (seen or 0) + 1 return 1, 2, 3 end`)
	vm.SetHooks(&rt.Hooks{Line: func(t *rt.Thread) {
		t.Apply(vm.Globals.Field("note"))
		t.Suspend()
	}})
	task := prepare(t, vm, "local a, b = 20, 22\n return select('#', a,\n table.unpack({a, b})\n), a + b")
	pauses := 0
	for done := false; !done; pauses++ {
		done, _ = task.Resume()
	}
	if got, want := fmt.Sprint(task.Results(), vm.Globals.Field("seen")), fmt.Sprint("[3 42] ", pauses-1); got != want {
		t.Errorf("gave %s, and not %s", got, want)
	}
}

// With hooks no call or return takes its quick case, and on a second run the fields have their hints.
func TestWhatATaskSpendsDoesNotDependOnTheCasesThatServeIt(t *testing.T) {
	files, _ := filepath.Glob("testdata/gameplay/*.lua")
	limits := testLimits
	limits.Instructions = 300_000
	limits.Coroutines = 1000
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		chunk, err := rt.Compile(file, string(source))
		if err != nil {
			t.Fatal(err)
		}
		// A run ends where its budget does, so equal ends mean equal spending all the way.
		endOf := func(hooks *rt.Hooks) string {
			vm := newVM(t, library(), limits)
			vm.SetHooks(hooks)
			var task rt.Task
			vm.Prepare(&task, chunk.Function(vm.Globals), nil)
			_, stop := task.Resume()
			return fmt.Sprint(stop, " after ", task.Spent())
		}
		first, second, watched := endOf(nil), endOf(nil), endOf(recording(new(strings.Builder)))
		if first != second || first != watched || !strings.Contains(first, "budget exceeded") {
			t.Errorf("the runs ended with\n%s\n%s\n%s", first, second, watched)
		}
	}
}
