package stdlib_test

import (
	"strings"
	"testing"

	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/enginetest"
	rt "github.com/readyroom/readyroom/runtime"
)

// evaluator is a resource for a test to evaluate Lua in, with short names for what tests use.
const evaluator = `
	players, stats, buckets = Open77.players, Open77.stats, Open77.routingBuckets
	origin = {x = 0, y = 0, z = 0}
	function fields(row, names)
		local values = {}
		for name in names:gmatch("%S+") do values[#values + 1] = tostring(row[name]) end
		return table.concat(values, " ")
	end
	function ids(list)
		for n, row in ipairs(list) do list[n] = type(row) == "table" and row.playerId or row end
		return "[" .. table.concat(list, ",") .. "]"
	end
	function listen(...)
		for _, event in ipairs({...}) do AddEventHandler(event, function(...) print(event, ...) end) end
		return "listening"
	end`

// scene is a host with the evaluators a and b, and the players ada (1), bob (2) and cy (3), who have bodies.
type scene struct {
	*enginetest.Host
	t            *testing.T
	ada, bob, cy *enginetest.Client
}

func newScene(t *testing.T) *scene { return newSceneWith(t, setup, files{}) }

func newSceneWith(t *testing.T, s enginetest.Setup, others files) *scene {
	t.Helper()
	others["a"], others["b"] = evaluator, evaluator
	h := s.Start(t, others)
	sc := &scene{Host: h, t: t, ada: h.Join("ada"), bob: h.Join("bob"), cy: h.Join("cy")}
	for _, client := range []*enginetest.Client{sc.ada, sc.bob, sc.cy} {
		client.Spawn()
		client.Received("")
	}
	return sc
}

// in evaluates Lua in a resource, and expects its values and then what handlers print.
func (s *scene) in(resource, expression string, want ...string) {
	s.t.Helper()
	chunk, err := rt.Compile(resource+"/test.lua", "print("+expression+")")
	if err != nil {
		s.t.Fatal(err)
	}
	i := s.Resource(resource).Instance
	s.Act(func() { i.NewTask(engine.Origin{Kind: "thread"}, chunk.Function(i.VM.Globals)).Start() })
	s.heard(want...)
}

func (s *scene) is(expression string, want ...string) {
	s.t.Helper()
	s.in("a", expression, want...)
}

// heard expects what the evaluators have printed since the last look.
func (s *scene) heard(want ...string) {
	s.t.Helper()
	said := s.Said()
	for n, line := range said {
		said[n] = strings.TrimPrefix(strings.TrimPrefix(line, "a: "), "b: ")
	}
	hosttest.ExpectLines(s.t, said, want...)
}

func (s *scene) got(client *enginetest.Client, prefix string, want ...string) {
	s.t.Helper()
	hosttest.ExpectLines(s.t, client.Received(prefix), want...)
}

func TestTheGateGuardsEveryChangeToABody(t *testing.T) {
	s := newSceneWith(t, setup, files{"holder": `Open77.ready.participate()`})
	s.is(`players.kill(1)`, "WRN ...holder still holds them...", "false player_not_ready")
	for _, call := range []string{
		`players.damage(1, 1)`, `DamagePlayer(1, 1)`, `players.heal(1, 1)`, `players.setHealth(1, 1)`,
		`players.setMaxHealth(1, 1)`, `players.setArmor(1, 1)`, `players.setGodMode(1, true)`,
		`SetEntityInvincible("player", 1, true)`, `players.setDownedDamageable(1, true)`, `stats.set(1, "stamina", 1)`,
		`stats.restore(1, "health")`, `stats.setRegenRate(1, "health", 1)`, `stats.setRegenEnabled(1, "health", true)`,
		`players.setFrozen(1, true)`, `players.setVisible(1, false)`, `players.setGhosted(1, true)`,
		`players.setFallDamage(1, false)`, `players.setDriveByEnabled(1, false)`, `players.setHoloCallEyes(1, true)`,
		`players.teleport(1, origin)`, `players.setHeading(1, 9)`, `players.revive(1)`, `RespawnPlayer(1, 0, 0, 0)`,
		`players.spectate(1, 2)`, `players.ragdoll(1)`, `players.setModel(1, "Character.X")`,
		`players.attach(1, {parentType = "player", parentId = 2})`,
	} {
		s.is("select(2, "+call+")", "player_not_ready")
	}
	s.is(`players.setTag(1, "x"), SetPlayerRoutingBucket(1, 4), GetPlayerRoutingBucket(1)`, "true true 4")
}
