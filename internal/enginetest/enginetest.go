// Package enginetest is hosttest for Readyroom's own tests, which also look at the engine behind the public
// host. It adds what tests of outside programs need.
package enginetest

import (
	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/engine"
)

// Files is the same as hosttest.Files.
type Files = hosttest.Files

// Setup has the fields of hosttest.Setup, but starts a Host of this package.
type Setup hosttest.Setup

// Host has the fields and methods of the engine, and those of hosttest.Host that the engine lacks.
type Host struct {
	*engine.Host
	driver
	// Public is the same host as an embedder sees it.
	Public *host.Host
}

// driver embeds hosttest.Host a level deeper than the engine, so that the engine's names come first.
type driver struct{ *hosttest.Host }

// Start starts a host, and closes it when the test ends.
func (s Setup) Start(t hosttest.T, files Files, settings ...string) *Host {
	t.Helper()
	h := hosttest.Setup(s).Start(t, files, settings...)
	return &Host{Host: engine.Behind(h), driver: driver{h}, Public: h.Host}
}

// Client has the fields and methods of the engine's player, and those of hosttest.Client.
type Client struct {
	*engine.Player
	clientDriver
}

type clientDriver struct{ *hosttest.Client }

// Join connects a player whose name is also their identifier.
func (h *Host) Join(name string) *Client {
	c := h.driver.Join(name)
	return &Client{Player: (*engine.Player)(c.Player), clientDriver: clientDriver{c}}
}
