package host_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/stdlib"
)

// oneScript returns the files of a resource that has only a script.
func oneScript(code string) fstest.MapFS {
	return fstest.MapFS{
		"r/open77.lua": {Data: []byte(`server_script "main.lua"`)},
		"r/main.lua":   {Data: []byte(code)},
	}
}

func ExampleInstance_Await() {
	ctx, stop := context.WithCancel(context.Background())
	ranks := func(library *runtime.Library) {
		library.Set("Ranks.of", func(i *host.Instance, t *runtime.Thread, name string) (runtime.Value, error) {
			return i.Await(t, func(context.Context) (any, error) {
				// A real module would ask another service here, for as long as that takes.
				if name != "ada" {
					return nil, runtime.Reason("unranked")
				}
				return 1815, nil
			})
		})
		library.Set("show", func(line string) { fmt.Println(line) })
		library.Set("quit", func() { stop() })
	}

	script := `CreateThread(function()
		for _, name in ipairs({ "ada", "bob" }) do
			local rank, reason = Ranks.of(name)
			show(name .. ": " .. (rank or reason))
		end
		quit()
	end)`
	host.New(host.Options{
		Resources: catalog.NewScanner(oneScript(script), nil),
		Modules:   []host.Module{stdlib.Install, ranks},
	}).Run(ctx)
	// Output:
	// ada: 1815
	// bob: unranked
}

// slowModule defines slow(how), whose work does what its argument says. It tells note when work is cancelled.
func slowModule(note func(string)) host.Module {
	work := func(ctx context.Context, how string) (any, error) {
		switch how {
		case "refuse":
			return nil, runtime.Reason("refused")
		case "fail":
			return nil, errors.New("broken")
		case "panic":
			panic("boom")
		case "hang":
			<-ctx.Done()
			note("cancelled")
			return nil, ctx.Err()
		}
		if delay, err := time.ParseDuration(how); err == nil {
			<-time.After(delay)
		}
		return map[string]string{"how": how}, nil
	}
	return func(library *runtime.Library) {
		library.Set("note", note)
		library.Set("slow", func(i *host.Instance, t *runtime.Thread, how string) (runtime.Value, error) {
			return i.Await(t, func(ctx context.Context) (any, error) { return work(ctx, how) })
		})
	}
}

func startVirtual(t *testing.T, code string) *hosttest.Host {
	setup := hosttest.Setup{Modules: []host.Module{stdlib.Install, slowModule(func(string) {})}}
	return setup.Start(t, hosttest.Files{"r": code})
}

func TestAwaitReturnsResultsAndErrors(t *testing.T) {
	h := startVirtual(t, `CreateThread(function()
		print(slow("well").how)
		print(slow("refuse"))
		print(pcall(slow, "fail"))
		print(pcall(slow, "panic"))
	end)`)
	h.Expect()
	h.Await(
		"r: well",
		"r: nil refused",
		"r: false ...broken",
		"ERR r: ...panicked: boom...await_test.go...",
		"r: false ...panicked: boom",
	)
}

func TestAwaitIsRefusedWhileAResourceLoads(t *testing.T) {
	h := startVirtual(t, `print(pcall(slow, "panic"))`)
	h.Expect("r: false ...load...")
}

func TestAnEndlessLoopOfAwaitsLetsVirtualTimePass(t *testing.T) {
	const script = `local calls = 0
		CreateThread(function()
			while slow("well") do calls = calls + 1 end
		end)
		SetTimeout(1000, function() print(calls >= 20, calls) end)`

	var runs [2][]string
	for n := range runs {
		h := startVirtual(t, script)
		h.Advance(time.Second)
		runs[n] = h.Said()
	}
	hosttest.ExpectLines(t, runs[0], "r: true ...")
	hosttest.ExpectLines(t, runs[1], runs[0]...)
}

func TestManyVirtualAwaitsEndInTheOrderOfTheirCalls(t *testing.T) {
	h := startVirtual(t, `local last = 0
		for n = 1, 1000 do
			CreateThread(function()
				slow("well")
				assert(n == last + 1)
				last = n
				if n == 1000 then print("done") end
			end)
		end`)
	h.Await("r: done")
}

func TestAVirtualReloadWaitsForAwait(t *testing.T) {
	h := startVirtual(t, `CreateThread(function() print(slow("old").how) end)`)
	h.Save(hosttest.Files{"r": `CreateThread(function() print("new") end)`})
	h.Expect()
	h.Advance(time.Second)
	h.Expect("r: old", "r: new")
}

// TestAwaitOnTheSystemClock runs each script for two minutes of a test's fake time, and notes when things happen.
func TestAwaitOnTheSystemClock(t *testing.T) {
	cases := []struct {
		name, code string
		reloadAt   time.Duration // It is zero for no reload.
		want       []string      // The notes are sorted.
	}{
		{
			name: "the loop goes on meanwhile",
			code: `SetTimeout(1000, function() note("timer") end) note(slow("5s").how)`,
			want: []string{"1s timer", "5s 5s"},
		},
		{
			name: "work that ignores its context times out",
			code: `note(select(2, slow("90s")))`,
			want: []string{"1m0s timeout"},
		},
		{
			name:     "a reload waits for the work",
			code:     `note(slow("5s").how)`,
			reloadAt: time.Second,
			want:     []string{"5s 5s", "5s new"},
		},
		{
			name:     "the end of the generation cancels the work",
			code:     `slow("hang") note("resumed")`,
			reloadAt: time.Second,
			want:     []string{"11s cancelled", "11s new"},
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				got := serveForTwoMinutes(t, c.code, c.reloadAt)
				slices.Sort(got)
				hosttest.ExpectLines(t, got, c.want...)
			})
		})
	}
}

// serveForTwoMinutes runs code in a thread of a real host, and returns its notes with their times.
func serveForTwoMinutes(t *testing.T, code string, reloadAt time.Duration) (notes []string) {
	start := time.Now()
	noted := make(chan string, 10)
	note := func(text string) { noted <- fmt.Sprint(time.Since(start).Round(time.Second), " ", text) }
	folder := oneScript("CreateThread(function() " + code + " end)")
	scanner := catalog.NewScanner(folder, nil)
	h := host.New(host.Options{
		Resources: scanner,
		Modules:   []host.Module{stdlib.Install, slowModule(note)},
	})

	if reloadAt > 0 {
		h.After(reloadAt, func() {
			maps.Copy(folder, oneScript(`CreateThread(function() note("new") end)`))
			h.Sync(scanner.Scan())
		})
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	h.Run(ctx)

	for len(noted) > 0 {
		notes = append(notes, <-noted)
	}
	return notes
}

func TestOnlyAHostOnVirtualTimeIsSimulated(t *testing.T) {
	onSystemTime := host.New(host.Options{})
	defer onSystemTime.Close()
	if onSystemTime.IsSimulated() || !startVirtual(t, "print()").IsSimulated() {
		t.Error("IsSimulated does not follow the clock")
	}
}
