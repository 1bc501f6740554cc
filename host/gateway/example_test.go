package gateway_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"
	"strings"
	"sync"
	"testing/fstest"
	"time"

	"github.com/coder/websocket"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/gateway"
	"github.com/readyroom/readyroom/host/ticket"
	"github.com/readyroom/readyroom/stdlib"
)

// A client joins with a ticket, and a resource greets it.
func Example() {
	resources := fstest.MapFS{
		"greeter/open77.lua": {Data: []byte(`server_script "main.lua" permission "network.events"`)},
		"greeter/main.lua": {Data: []byte(`
			AddEventHandler("onPlayerReady", function(id)
				TriggerClientEvent("greeting", id, "Hello, " .. GetPlayerName(id))
			end)`)},
	}
	h := host.New(host.Options{Resources: catalog.NewScanner(resources, nil), Modules: []host.Module{stdlib.Install}})

	// This is the server's side. The gateway closes after the host has.
	key := ticket.Key("a secret that the server shares with your website")
	players := gateway.New(h, key)
	web := httptest.NewServer(players)
	defer web.Close()

	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		h.Run(ctx)
		players.Close()
	})
	defer running.Wait()
	defer stop()

	// This is the client's side.
	signed, err := key.Sign("ada", "Ada", time.Now().Add(time.Hour))
	if err != nil {
		log.Panic(err)
	}
	socket, _, err := websocket.Dial(ctx, web.URL, nil)
	if err != nil {
		log.Panic(err)
	}
	defer socket.Close(websocket.StatusNormalClosure, "")

	var frame []byte
	err = socket.Write(ctx, websocket.MessageText, fmt.Appendf(nil, `["session:hello", {"ticket": %q}]`, signed))
	for err == nil && !strings.HasPrefix(string(frame), `["greeting"`) {
		_, frame, err = socket.Read(ctx)
	}
	fmt.Println(string(frame), err)
	// Output: ["greeting","Hello, Ada"] <nil>
}
