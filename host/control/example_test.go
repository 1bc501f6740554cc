package control_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing/fstest"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/control"
	"github.com/readyroom/readyroom/stdlib"
)

// resources has one resource, as a folder on disk would.
var resources = fstest.MapFS{
	"greeter/open77.lua": {Data: []byte(`server_script "main.lua" permission "controller"`)},
	"greeter/main.lua": {Data: []byte(`
		Open77.controller.register("greet", function(command)
			return { greeting = "Hello, " .. command.name }
		end)`)},
}

func Example() {
	h := host.New(host.Options{
		Resources: catalog.NewScanner(resources, nil),
		Modules:   []host.Module{stdlib.Install},
	})
	link := control.Open(h)
	defer link.Close()

	ctx, stop := context.WithCancel(context.Background())
	go func() {
		defer stop()
		var reply struct {
			OK   bool
			Data struct{ Greeting string }
		}
		err := json.Unmarshal(link.Execute(ctx, []byte(`{"type": "greet", "name": "Ada"}`)), &reply)
		fmt.Println(reply.OK, reply.Data.Greeting, err)
	}()
	h.Run(ctx)
	// Output:
	// true Hello, Ada <nil>
}
