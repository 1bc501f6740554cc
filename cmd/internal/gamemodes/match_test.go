package gamemodes

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/internal/enginetest"
	"github.com/readyroom/readyroom/internal/sim"
)

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomConfig(random *rand.Rand, id string) object {
	config := object{
		"match_id": id, "ready_mode": oneOf(random, "auto", "manual", "manual", "external"), "sides": oneOf(random, "knife", "knife", "team1_t"),
		"knife_seconds": 20, "knife_decision_seconds": 5,
		"roster": object{
			"team1":      object{"name": "Red", "players": []string{"a1", "a2"}[:1+random.IntN(2)]},
			"team2":      object{"name": "Blue", "players": object{"b1": "Bob"}},
			"spectators": []string{"s1"},
		},
	}
	if config["ready_mode"] == "manual" {
		config["allow_force_ready"], config["spectators_ready_up"] = random.IntN(2) == 0, random.IntN(4) == 0
	}
	if config["ready_mode"] != "external" && random.IntN(2) == 0 {
		config["ready_timeout_seconds"] = oneOf(random, 10, 70, 200)
	}
	return config
}

// outcome is all that a controller and the players saw.
type outcome struct {
	Events  []object
	Replies []object
	Chat    map[int][]string
}

// playMatches takes the same steps for a seed, whatever the chance of a reload after each.
func playMatches(t *testing.T, plan *rig.Plan, seed uint64, reloadChance float64) (seen outcome) {
	random, reloads := rand.New(rand.NewPCG(seed, 0)), rand.New(rand.NewPCG(seed, 1))
	g := start(t, plan, seed)
	defer g.close()
	on := map[string]*sim.Player{}
	for step := range 120 {
		who := oneOf(random, "a1", "a1", "a2", "b1", "b1", "s1", "stranger")
		player, move := on[who], random.IntN(20)
		switch {
		case step == 0 || move == 0:
			seen.Replies = append(seen.Replies, g.command(object{"type": "load_match", "match": randomConfig(random, fmt.Sprint("m", step))}))
		case move == 1:
			seen.Replies = append(seen.Replies, g.command(oneOf(random,
				object{"type": "start_match"}, object{"type": "start_match"}, object{"type": "start_match"}, object{"type": "restart_warmup"},
				object{"type": "cancel_match"}, object{"type": "add_ready_time", "seconds": 30}, object{"type": "end_match", "team1_score": 2, "team2_score": 1})))
		case move < 6:
			g.Loop.Advance(oneOf[time.Duration](random, 1, 300, 1000, 4000, 15000, 31000) * time.Millisecond)
		case move == 6: // the machine was suspended
			g.Clock.Jump(oneOf[time.Duration](random, 2, 20, 90) * time.Second)
			g.Loop.Advance(0)
		case player == nil || player.Gone != "":
			on[who] = g.Join(strings.ToUpper(who), who, 0)
			if move > 8 {
				g.spawn(on[who])
			}
		case move == 7 && step%3 == 0:
			for _, everyone := range g.Players {
				everyone.Leave()
			}
		case move == 7:
			player.Leave()
		case move < 10:
			g.spawn(player)
		case move == 10:
			g.lua("match", fmt.Sprintf("Open77.players.damage(%d, 60)", player.ID))
		default:
			g.emit(player, "chat:submit", oneOf(random, "!ready", "!ready", "!ready", ".R", "!unready", "!forceready", "!swap", "!stay", "hello"))
		}
		if reloads.Float64() < reloadChance {
			g.Type("reload match")
		}
		status := g.command(object{"type": "get_server_status"})
		seen.Replies = append(seen.Replies, status)
		expectNoEmptyTeamReady(t, status)
	}
	g.command(object{"type": "cancel_match"})
	seen.Events, seen.Chat = g.events(), map[int][]string{}
	for n, player := range g.Players {
		seen.Chat[n] = slices.DeleteFunc(player.Frames, func(frame string) bool { return !strings.HasPrefix(frame, `["chat:addMessage"`) })
	}
	return seen
}

func expectNoEmptyTeamReady(t *testing.T, status object) {
	match, _ := status["data"].(object)["match"].(object)
	if match["phase"] != "warmup" || match["countdown"] == true {
		return
	}
	for _, name := range []string{"team1", "team2"} {
		team := match["teams"].(object)[name].(object)
		if team["ready"] == true && !slices.ContainsFunc(team["players"].([]any), func(p any) bool { return p.(object)["connected"] == true }) {
			t.Fatalf("%s is ready and empty: %v", name, match)
		}
	}
}

func schemaOf(t *testing.T, name string) *jsonschema.Schema {
	schema, err := jsonschema.NewCompiler().Compile("../../../docs/schemas/" + name)
	must(t, err)
	return schema
}

func TestRandomMatchesKeepTheRulesAndReloadsChangeNothing(t *testing.T) {
	plan, schema, met := planOf(t, "match"), schemaOf(t, "events.json"), map[any]int{}
	for seed := range uint64(enginetest.Rounds(60)) {
		calm := playMatches(t, plan, seed, 0)
		if diff := cmp.Diff(calm, playMatches(t, plan, seed, oneOf(rand.New(rand.NewPCG(seed, 2)), 0.05, 0.3, 1))); diff != "" {
			t.Fatalf("seed %d: reloads make a difference:\n%s", seed, diff)
		}
		stories := map[any]string{}
		for _, event := range calm.Events {
			must(t, schema.Validate(event))
			met[event["type"]]++
			met[event["reason"]]++
			if phase, changes := event["phase"]; changes {
				stories[event["match_id"]] += fmt.Sprint(phase, " ")
			} else if strings.Contains(fmt.Sprint(event["message"]), "restart") {
				stories[event["match_id"]] += "warmup "
			} else if kind := event["type"]; kind == "countdown_start" || kind == "map_end" {
				stories[event["match_id"]] += fmt.Sprint(kind, " ")
			}
		}
		for id, story := range stories {
			if !regexp.MustCompile(`^(warmup (countdown_start (knife (side_choice )?)?(live )?)?)+map_end post_live $`).MatchString(story) {
				t.Fatalf("seed %d: %s goes %s", seed, id, story)
			}
		}
	}
	for _, wanted := range strings.Fields("countdown_start knife_end side_choice going_live played ready_timeout canceled abandoned") {
		if met[wanted] == 0 && !testing.Short() {
			t.Errorf("no match met %s: %v", wanted, met)
		}
	}
}

func TestTheSchemaAndTheGamemodeAgreeOnConfigs(t *testing.T) {
	plan, schema, random := planOf(t, "match"), schemaOf(t, "match.json"), rand.New(rand.NewPCG(1, 1))
	agree := func(data []byte) bool {
		var config any
		must(t, json.Unmarshal(data, &config))
		fault, refusal := schema.Validate(config), plan.Refusal(fmt.Sprintf(`{"type": "load_match", "match": %s}`, data))
		if (fault == nil) != (refusal == nil) {
			t.Fatalf("%s\nthe schema: %v\nthe gamemode: %v", data, fault, refusal)
		}
		return fault == nil
	}
	manual, err := os.ReadFile("../../../docs/match.md")
	must(t, err)
	if !agree(regexp.MustCompile("(?s)```json\n(.*?)```").FindSubmatch(manual)[1]) {
		t.Error("the manual's config is refused")
	}
	for _, field := range strings.Fields(`match_id roster sides ready_mode spectators_ready_up allow_force_ready ready_timeout_seconds
		knife_seconds knife_decision_seconds rules colour`) {
		for _, value := range []any{"", "manual", "knife", true, 0, 5, 2.5, 300, 301, 1800, 1801, object{"a": 1}, []int{1}} {
			config := randomConfig(random, "m")
			config["ready_mode"] = "manual"
			config[field] = value
			data, _ := json.Marshal(config)
			agree(data)
		}
	}
}

// readyUp loads a 5v5 whose players all join and ready up, until the countdown begins.
func (g game) readyUp(id int) {
	teams := [2][]string{}
	for n := range 10 {
		teams[n%2] = append(teams[n%2], fmt.Sprint(76561198000000000+id*10+n))
	}
	g.command(object{"type": "load_match", "match": object{"match_id": fmt.Sprint(id), "ready_mode": "manual", "roster": object{
		"team1": object{"name": "Red", "players": teams[0]}, "team2": object{"name": "Blue", "players": teams[1]},
	}}})
	for _, identifier := range slices.Concat(teams[:]...) {
		g.emit(g.spawn(g.Join(identifier[14:], identifier, 0)), "chat:submit", "!ready")
	}
}

func BenchmarkReadyUp(b *testing.B) {
	plan := planOf(b, "match")
	for first := true; b.Loop(); first = false {
		g := start(b, plan, 1)
		g.readyUp(1)
		if first && !strings.Contains(fmt.Sprint(g.events()), "countdown_start") {
			b.Fatal("no countdown")
		}
		g.close()
	}
}

// BenchmarkManyMatches weighs the gamemode's VM. The events are left out, since a real host has them on disk.
func BenchmarkManyMatches(b *testing.B) {
	for b.Loop() {
		g := start(b, planOf(b, "match"), 1)
		for id := 1; id <= 1000; id++ {
			g.readyUp(id)
			g.command(object{"type": "cancel_match"})
			g.Loop.Advance(11 * time.Second)
			g.Players = nil
			if id == 100 || id == 1000 {
				b.ReportMetric(float64(g.Resource("match").Instance.VM.Memory())/1024, fmt.Sprint("KiB-after-", id))
			}
		}
		runtime.KeepAlive(g)
		g.close()
	}
}
