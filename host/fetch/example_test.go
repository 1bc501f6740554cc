package fetch_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing/fstest"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/host/fetch"
	"github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/stdlib"
)

// resources has one resource, as a folder on disk would.
var resources = fstest.MapFS{
	"news/open77.lua": {Data: []byte(`server_script "main.lua" permission "http.request"`)},
	"news/main.lua": {Data: []byte(`
		AddEventHandler("ask", function(url)
			PerformHttpRequest(url, function(status, body) show(status .. " " .. body) end)
		end)`)},
}

func Example() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "All is well.")
	}))
	defer site.Close()

	settings := config.Default()
	settings.HTTP.AllowedHosts = []string{site.Listener.Addr().String()}
	h := host.New(host.Options{
		Config:    &settings,
		Resources: catalog.NewScanner(resources, nil),
		Modules:   []host.Module{stdlib.Install, show},
	})
	defer fetch.Open(h).Close()

	// A host that is closing waits for the requests in flight.
	ctx, stop := context.WithCancel(context.Background())
	h.Post(func() {
		h.Emit("ask", site.URL)
		stop()
	})
	h.Run(ctx)
	// Output:
	// 200 All is well.
}

// show is a module with a function by which the script prints the example's output.
func show(library *runtime.Library) {
	library.Set("show", func(line string) { fmt.Println(line) })
}
