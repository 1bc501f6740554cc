package watch_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/watch"
	"github.com/readyroom/readyroom/runtime"
)

func save(root, name, text string) {
	folder := filepath.Join(root, "greeter")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		log.Panic(err)
	}
	if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
		log.Panic(err)
	}
}

// A host reloads a resource when its file is saved.
func Example() {
	root, err := os.MkdirTemp("", "resources")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(root)
	save(root, "open77.lua", `server_script "main.lua"`)
	save(root, "main.lua", `Report("the first version")`)

	// The watcher starts before the first scan, so that no save falls between the two.
	watcher, err := watch.New(root, 50*time.Millisecond, func(err error) { log.Print(err) })
	if err != nil {
		log.Panic(err)
	}
	scanner := catalog.NewScanner(os.DirFS(root), nil)
	scanner.FollowData(watcher.Include)

	reports := make(chan string, 2)
	reporting := func(library *runtime.Library) {
		library.Set("Report", func(text string) { reports <- text })
	}
	h := host.New(host.Options{Resources: scanner, Modules: []host.Module{reporting}})

	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	go h.Run(ctx)
	go watcher.Run(ctx, func(paths []string) {
		scan := scanner.Rescan(paths)
		h.Post(func() { h.Sync(scan) })
	})

	fmt.Println(<-reports)
	save(root, "main.lua", `Report("the second version")`)
	fmt.Println(<-reports)
	// Output:
	// the first version
	// the second version
}
