//go:build unix

package main

import (
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/readyroom/readyroom/internal/enginetest"
)

func TestAMatchGoesOnWhenTheLeaderOfANATSClusterFreezes(t *testing.T) {
	if testing.Short() {
		t.Skip("a cluster takes seconds to elect its leaders")
	}
	t.Parallel()
	var addresses, routes []string
	for range 3 {
		addresses = append(addresses, enginetest.FreeAddress(t))
		routes = append(routes, "nats://"+enginetest.FreeAddress(t))
	}
	servers := map[string]*exec.Cmd{}
	for n, address := range addresses {
		name := string(rune('a' + n))
		servers[name] = natsAt(t, address, "--name", name, "--cluster_name", "test",
			"--cluster", routes[n], "--routes", strings.Join(routes, ","))()
	}
	f := newTestFleet(t, "nats://"+strings.Join(addresses, ",nats://"), `, "replicas": 3`)
	for range 3 {
		f.startHost(f.newFolder())
	}
	f.submit(0, matchConfig("m1", "A"), matchConfig("m2", "A"))
	f.awaitStates("m1:playing m2:playing")

	hosts, err := jetStreamAt(t, addresses[0]).Stream(t.Context(), "KV_readyroom_hosts")
	must(t, err)
	must(t, servers[hosts.CachedInfo().Cluster.Leader].Process.Signal(syscall.SIGSTOP))

	f.awaitStates("m1:playing m2:playing")
	f.submit(0, matchConfig("m3", "A"))
	f.awaitStates("m1:playing m2:playing m3:playing")
	f.endMatch("m1")
	f.awaitStates("m1:ended m2:playing m3:playing")
}
