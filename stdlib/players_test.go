package stdlib_test

import (
	"testing"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
)

// measuredClient knows its delay and its address.
type measuredClient struct{}

func (measuredClient) Send([]byte)              {}
func (measuredClient) Close()                   {}
func (measuredClient) RoundTrip() time.Duration { return 42 * time.Millisecond }
func (measuredClient) Endpoint() string         { return "203.0.113.9:4000" }

func (s *scene) joinMeasured() {
	s.Act(func() { s.Connect(engine.Identity{Identifier: "di", Name: "Di"}, measuredClient{}) })
}

func TestIdentifiers(t *testing.T) {
	s := newScene(t)
	s.Join("0b0e7a1c-5d3f-4c59-9a57-3f1de4c0ffee")
	s.Join("76561197960287930")
	s.Join("guest:x")
	s.is(`table.concat(GetPlayerIdentifiers("1"), " ")`, "open77:ada name:ada license:ada")
	s.is(`GetPlayerIdentity(4).license`, "0b0e7a1c5d3f4c599a573f1de4c0ffee")
	s.is(`GetPlayerIdentifierByType(5, "Steam"), GetPlayerIdentifierByType(1, "userId")`, "1100001000056ba ada")
	s.is(`fields(players.identifiers(6), "open77 userId license joinedAt")`,
		"guest:x guest:x nil 2030-01-01T00:00:00.000Z")
	s.is(`GetPlayerIdentifierByType(6, "license")`, "nil identifier_not_linked")
	s.is(`GetPlayerIdentifierByType(1, "discord")`, "nil unknown_identifier_type")
	s.is(`GetPlayerIdentifierByType(1, 1)`, "nil invalid_identifier_type")
	s.is(`GetPlayerIdentifiers(9)`, "nil player_not_found")
	s.is(`players.identity(9), players.identifiers(0)`, "nil nil invalid_player_id")
}

func TestTheConnection(t *testing.T) {
	s := newScene(t)
	s.joinMeasured()
	s.is(`GetPlayerPing(4), GetPlayerEndpoint(4), players.identifiers(4).endpoint`,
		"42 203.0.113.9:4000 203.0.113.9:4000")
	s.is(`players.ping(1)`, "nil ping_unavailable")
	s.is(`players.endpoint(1)`, "nil endpoint_unavailable")
	s.is(`GetPlayerLastMsg(1), GetPlayerLastMsg(4)`, "0 nil no_packet_yet")
	s.is(`DropPlayer(1, "two\nlines")`, "false invalid_reason")
	s.is(`players.kick(1, ("x"):rep(128))`, "false invalid_reason")
	s.is(`players.disconnect(1, "  Bye. ")`, "true")
	s.got(s.ada, "session:closed", `["session:closed","Bye."]`)
}

func TestReadsLeaveOutWhatNeedsAPermission(t *testing.T) {
	const guarded = `fields(GetPlayerRead(1), "fresh speed health lifePhase alive fallDamage"),
		players.identifiers(4).endpoint, players.sessionStats(1).joinCount`
	s := newScene(t)
	s.joinMeasured()
	s.is(guarded, "true 0.0 100.0 alive true true 203.0.113.9:4000 1")
	s.is(`fields(players.get(4), "fresh position ageMs"), players.get(9)`, "false nil nil nil player_not_found")

	few := setup
	few.Permissions = []string{"network.events", "players.life.falldamage"}
	s = newSceneWith(t, few, files{})
	s.joinMeasured()
	s.is(guarded, "true 0.0 nil nil nil nil nil nil")
	s.is(`players.setFallDamage(1, false), players.isFallDamageEnabled(1)`, "WRN ...players.life.read...", "true true")
}

func TestHistoryAddsUpVisits(t *testing.T) {
	const visits = `fields(players.lastSeen("ada"), "online joinCount totalPlaySeconds sessionSeconds previousSeenUtc")`
	s := newScene(t)
	guest := s.Join("guest:x")
	s.Advance(10 * time.Second)
	s.is(visits+`, GetPlayerTimeOnline(1)`, "true 1 10.0 10.0 nil 10000")
	s.ada.Leave()
	guest.Leave()
	s.Advance(time.Minute)
	s.is(visits+`, players.lastSeen("ada").lastSeenUtc`, "false 1 10.0 nil nil 2030-01-01T00:00:10.000Z")
	s.Join("ada")
	s.Advance(5 * time.Second)
	s.is(visits, "true 2 15.0 5.0 2030-01-01T00:00:10.000Z")
	s.is(`fields(players.sessionStats(1), "firstSeenUtc connectedAtUtc")`,
		"2030-01-01T00:00:00.000Z 2030-01-01T00:01:10.000Z")
	s.is(`players.lastSeen("guest:x")`, "nil identity_unknown")
	s.is(`players.lastSeen(1)`, "nil invalid_identifier")
}

func TestLocale(t *testing.T) {
	s := newScene(t)
	report := func(fields string) { s.ada.Emit(`["open77:session:locale", ` + fields + `]`) }
	report(`{"code": "not a tag"}`)
	s.is(`players.locale(1)`, "nil not_reported")
	report(`{"code": "pt-BR", "voiceLanguage": "en-us", "subtitles": "a\nb"}`)
	s.Advance(time.Second)
	s.is(`fields(GetPlayerLocale(1), "code voiceLanguage revision ageMs"), #players.locale(1).subtitles`,
		"pt-BR en-us 1 1000 0")
}

func TestFindingPlayers(t *testing.T) {
	s := newScene(t)
	s.Join("di").Spawn()
	s.Join("bodiless")
	s.is(`players.teleport(2, vector3(30, 40, 0)) and players.teleport(3, vector3(3, 4, 0))
		and players.teleport(4, vector3(1, 0, 0), {bucket = 9}) and GetPlayerDistance(1, 2)`, "50.0")
	s.is(`ids(players.nearby(1)), ids(GetPlayersNearby(1, 10)), ids(players.nearby(origin, 10))`, "[3,2] [3] [1,4,3]")
	s.is(`ids(players.nearby(1, nil, {bucket = false, includeSelf = true, limit = 3, maxAgeMs = 0}))`, "[1,4,3]")
	s.is(`fields(players.closest(1, {radius = 5}), "playerId distance fresh ageMs")`, "3 5.0 true 0")
	s.is(`players.closest(players.position(1), {bucket = 9}).name, players.closest(1, {radius = 4})`, "di nil")
	s.is(`ids(GetPlayersInBucket(9)), GetPlayersPositions()[4].bucket, players.positions()[5]`, "[4] 9 nil")
	s.is(`players.closest(1, {raduis = 1}).playerId`, "WRN ...raduis...", "3")
	for _, refusal := range [][2]string{
		{`players.nearby(5)`, "position_unknown"},
		{`players.nearby(9)`, "player_not_found"},
		{`players.distance(1, "far")`, "invalid_argument"},
		{`players.distance(1, {x = 1})`, "invalid_position"},
		{`players.nearby(1, -1)`, "invalid_radius"},
		{`players.closest(1, 5)`, "invalid_options"},
		{`players.closest(1, {bucket = true})`, "invalid_bucket"},
		{`players.nearby(1, 5, {limit = "all"})`, "invalid_limit"},
		{`players.nearby(1, 5, {maxAgeMs = -1})`, "invalid_max_age"},
	} {
		s.is(refusal[0], "nil "+refusal[1])
	}
}

func TestScopeIsTheBucket(t *testing.T) {
	s := newScene(t)
	s.is(`buckets.setPlayer(3, 5), listen("onPlayerEnteredScope", "onPlayerLeftScope")`, "true listening")
	s.is(`ids(players.inScope(1)), ids(players.observers(3)), ids(GetPlayersInScope(9))`, "[1,2] [3] []")
	s.is(`IsPlayerInScope(1, 2), players.isInScope(1, 3), players.isInScope(0, 1)`, "true false false invalid_player")
	s.is(`GetPlayerObservers(0)`, "false invalid_player")
	s.is(`players.inBucket(-1)`, "false invalid_bucket")
	s.is(`buckets.setPlayer(1, 1 << 32)`, "false invalid_bucket")
	s.is(`buckets.setPlayer(2, 5)`, "true",
		"onPlayerLeftScope 2 1 bucket_changed", "onPlayerLeftScope 1 2 bucket_changed",
		"onPlayerEnteredScope 2 3 bucket_changed", "onPlayerEnteredScope 3 2 bucket_changed")
	s.bob.Leave()
	s.heard("onPlayerLeftScope 2 3 disconnected", "onPlayerLeftScope 3 2 disconnected")
	s.is(`AddEventHandler("playerEnteredScope", function(pair) print(fields(pair, "player for")) end) > 0`, "true")
	s.Join("di").Spawn()
	s.heard("onPlayerEnteredScope 2 1 incarnated", "2 1", "onPlayerEnteredScope 1 2 incarnated", "1 2")
}

func TestBucketSettings(t *testing.T) {
	s := newScene(t)
	s.is(`buckets.setLockdownMode(0, "strict"), SetRoutingBucketPopulationEnabled(0, false)`, "true true")
	s.is(`buckets.setPlayer(1, 7), buckets.setLockdownMode(0, "tight")`, "true false invalid_argument")
	s.got(s.ada, "bucket:policy",
		`["bucket:policy",{"lockdown":"strict","population":true}]`, `..."population":false}]`,
		`["bucket:policy",{"lockdown":"inactive","population":true}]`)
	s.got(s.Join("di"), "bucket:policy", `["bucket:policy",{"lockdown":"strict","population":false}]`)
	s.is(`listen("onEntityBucketChange"), buckets.setEntity(70, 3), buckets.getEntity(70), buckets.getEntity(71)`,
		"listening true 3 0", "onEntityBucketChange 70 3 0")
	s.is(`SetEntityRoutingBucket(70, -1)`, "false invalid_bucket")
}
