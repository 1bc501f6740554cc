package main

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/readyroom/readyroom/cmd/internal/fleet"
	"github.com/readyroom/readyroom/host/config"
)

func TestQueuedMatchesAreListedRepeatedAndCancelled(t *testing.T) {
	t.Parallel()
	address, js := startNATS(t)
	f := newTestFleet(t, "nats://"+address, "")
	f.submit(0, matchConfig("m2", "Old"), matchConfig("m1", "Old"), matchConfig("m3", "Old"))

	// NATS forgets a message's id after two minutes. A message without an id stands in for one of that age.
	for range 2 {
		_, err := js.Publish(t.Context(), "readyroom.matches", []byte(matchConfig("m4", "Old")))
		must(t, err)
	}
	const reordered = `{"roster": {"team2": {"players": ["bob"], "name": "B"},
		"team1": {"players": ["ada"], "name": "Old"}}, "match_id": "m4"}`
	expectText(t, f.submit(0, reordered), "m4 was submitted before, and is played only once (queued)")
	expectText(t, f.submit(1, matchConfig("m1", "New")), "m1 was NOT queued", "another config", "fleet cancel")
	f.awaitStates("m2:queued m1:queued m3:queued m4:queued")
	expectText(t, f.run(0, "status"), "4 matches queued", "m3  queued")

	expectText(t, f.run(1, "cancel", "m2", "nope", "m1", "m3", "m4"), "m2 cancelled", "nope was NOT", "m4 cancelled")
	expectText(t, f.run(0, "cancel", "m2"), "m2 cancelled")
	expectText(t, f.submit(0, matchConfig("m1", "New")), "m1 queued")
	f.awaitStates("m2:cancelled m3:cancelled m4:cancelled m1:queued")

	host := f.startHost(f.newFolder())
	f.awaitStates("m1:playing m2:cancelled m3:cancelled m4:cancelled")
	expectText(t, host.control(`{"type": "get_server_status"}`)+host.events(), `"New"`)
	expectText(t, f.run(1, "cancel", "m1"), "a host has taken it", "cancel_match")
	f.endMatch("m1")
	f.awaitStates("m1:ended m2:cancelled m3:cancelled m4:cancelled")
	expectText(t, f.submit(0, matchConfig("m1", "New")), "played only once (ended)")
	expectText(t, f.submit(1, matchConfig("m1", "Old")), "m1 was NOT queued", "another match_id")
}

func connectOrganiser(t *testing.T, address string) *fleet.Fleet {
	settings := config.Fleet{URL: "nats://" + address, Name: "readyroom", Replicas: 1, LostAfterSeconds: 30}
	organiser, err := fleet.Connect(t.Context(), settings)
	must(t, err)
	t.Cleanup(organiser.Close)
	return organiser
}

func TestRacingOrganisersQueueEachMatchOnce(t *testing.T) {
	t.Parallel()
	address, js := startNATS(t)
	const matches = 30
	var organisers sync.WaitGroup
	for range 4 {
		queue := connectOrganiser(t, address).Queue()
		organisers.Go(func() {
			for n := range matches {
				id := fmt.Sprint("m", n)
				if _, _, err := queue.Submit(t.Context(), id, []byte(matchConfig(id, "A"))); err != nil {
					t.Error(err)
				}
			}
		})
	}
	organisers.Wait()

	stream, err := js.Stream(t.Context(), "readyroom_matches")
	must(t, err)
	if queued := stream.CachedInfo().State.Msgs; queued != matches {
		t.Errorf("%d configs are queued", queued)
	}
}

func TestAMatchIsEitherCancelledOrPlayed(t *testing.T) {
	t.Parallel()
	address, _ := startNATS(t)
	f := newTestFleet(t, "nats://"+address, "")
	host := f.startHost(f.newFolder())
	queue := connectOrganiser(t, address).Queue()

	// Each cancellation comes a little later after its submission, so that both sides get to win.
	played := map[string]bool{}
	for n := range 20 {
		id := fmt.Sprint("m", n)
		_, _, err := queue.Submit(t.Context(), id, []byte(matchConfig(id, "A")))
		must(t, err)
		<-time.After(time.Duration(n*n) * 10 * time.Microsecond)
		claim, err := queue.Cancel(t.Context(), id)
		must(t, err)
		played[id] = claim.State != fleet.Cancelled
		if played[id] {
			eventually(t, f.states, func() bool { return strings.Contains(f.states(), id+":playing") })
			f.endMatch(id)
		}
	}

	f.submit(0, matchConfig("last", "A"))
	eventually(t, f.states, func() bool { return strings.Contains(f.states(), "last:playing") })
	events := host.events()
	for id, want := range played {
		if got := strings.Contains(events, `"`+id+`"`); got != want {
			t.Errorf("%s: played is %v, but the cancellation said %v", id, got, want)
		}
	}
}

// The streams and records here are those that the first release of format 1 makes.
func TestAFleetOfFormat1OpensWhole(t *testing.T) {
	t.Parallel()
	address, js := startNATS(t)
	const week = 7 * 24 * time.Hour
	format := map[string]string{"format": "1"}
	for _, stream := range []jetstream.StreamConfig{
		{Name: "readyroom_matches", Subjects: []string{"readyroom.matches"}, Retention: jetstream.WorkQueuePolicy},
		{Name: "readyroom_events", Subjects: []string{"readyroom.events.*"}, MaxAge: week},
	} {
		stream.Metadata = format
		_, err := js.CreateStream(t.Context(), stream)
		must(t, err)
	}
	for name, ttl := range map[string]time.Duration{"claims": week, "hosts": 30 * time.Second, "keys": 0} {
		_, err := js.CreateKeyValue(t.Context(), jetstream.KeyValueConfig{Bucket: "readyroom_" + name, TTL: ttl})
		must(t, err)
	}
	const (
		key   = "ABCDEFGHIJKLMNOPQRSTUVWXYZABCDEFGHIJKLMNOPQRSTUVWXYZ"
		event = `{"allocation_id":"gone","seq":0,"event":{"type":"map_end","match_id":"m1"}}`
		claim = `{"match_id":"m1","state":"ended","allocation_id":"gone","address":"ws://gone/play","detail":"won"}`
	)
	for subject, data := range map[string]string{
		"$KV.readyroom_keys.ticket": key,
		"$KV.readyroom_claims.m1":   claim,
		"readyroom.events.gone":     event,
		"readyroom.matches":         matchConfig("m2", "A"),
	} {
		_, err := js.Publish(t.Context(), subject, []byte(data))
		must(t, err)
	}

	f := newTestFleet(t, "nats://"+address, "")
	f.awaitStates("m1:ended m2:queued")
	expectText(t, f.run(0, "events"), event)
	expectText(t, f.submit(0, matchConfig("m1", "A")), "played only once (ended)", "this one is not used")
	host := f.startHost(f.newFolder())
	f.awaitStates("m1:ended m2:playing")
	if host.secret("fleet-ticket-key") != key {
		t.Error("the fleet has another ticket key")
	}
	claims, err := js.Stream(t.Context(), "KV_readyroom_claims")
	must(t, err)
	if age := claims.CachedInfo().Config.MaxAge; age != 0 {
		t.Errorf("claims expire after %s", age)
	}
}
