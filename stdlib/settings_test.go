package stdlib_test

import (
	"strings"
	"testing"
	"time"

	"github.com/readyroom/readyroom/console"
	"github.com/readyroom/readyroom/host/hosttest"
)

// typeLines runs console lines, and compares their replies.
func typeLines(t *testing.T, h *hosttest.Host, input string, want ...string) {
	t.Helper()
	var out strings.Builder
	console.New(h.Host, nil).ServePipe(t.Context(), strings.NewReader(input), &out)
	hosttest.ExpectLines(t, strings.FieldsFunc(out.String(), func(r rune) bool { return r == '\n' }), want...)
}

var tuned = files{"b": `AddEventHandler("onTunableChanged", print)`, "a": `
	T = Open77.tunables.declare({
		speed = {value = 1.5, min = 0, max = 10, description = "How fast."}, on = {value = true},
		rounds = {value = 3, type = "integer", apply = "next_match"}, map = {value = "dust", choices = {"dust", "nuke"}}, motd = {value = "hi"},
	})
	AddEventHandler("onTunableChanged", print)`}

func TestTunablesChangeLiveAndAreStored(t *testing.T) {
	s := stored()
	h := s.Start(t, tuned)
	typeLines(t, h, "tunables set a speed 2\ntunables set a on OFF\ntunables set a motd two  words\ntunables set a rounds 5\n"+
		"tunables set a speed 11\ntunables set a rounds 1.5\ntunables set a map inferno\ntunables set a sped 1\nreload a\nlua a T.speed, T.on, T.rounds, Open77.tunables.pending()",
		"a speed = 2", "a on = false", "a motd = two  words", "a rounds = 3 (5 at next_match)",
		"error: speed: must be at most 10", "error: rounds: expected a whole number", "error: map: expected one of dust, nuke",
		`error: a has no tunable "sped"; did you mean "speed"?`, "a reloaded", "2\tfalse\t3\t{\"rounds\":5}")
	h.Expect("a: speed 2 false", "a: on false false", "a: motd two  words false", "a: rounds 5 true")
	typeLines(t, h, "lua a Open77.tunables.promote(), T.rounds, Open77.tunables.set('map', 'nuke')\nlua a T.typo\nlua a T.speed = 1\ntunables reset a on",
		"[\"rounds\"]\t5\ttrue\tmap = nuke\tfalse", `error: ...no tunable "typo"`, "error: ...Open77.tunables.set", "a on = true")
	h.Close()
	typeLines(t, s.Start(t, tuned), "tunables a", "resource  key     value       default  meaning", "a         speed   2           1.5      How fast.",
		"a         on      true        true", "a         rounds  5           3", "a         map     nuke        dust", "a         motd    two  words  hi")
	s.Start(t, files{"a": `print(Open77.tunables.declare({speed = {value = 1, max = 1}}).speed)`}).Expect("WRN a: the stored value of the tunable speed is not used...", "a: 1")
}

func TestBadDeclarationsRaise(t *testing.T) {
	for declaration, want := range map[string]string{
		`{k = {}}`: "it needs a value", `{k = {value = 5, max = 1}}`: "at most 1", `{k = {value = 1, apply = "later"}}`: "apply must be",
		`{k = {value = {}}}`: "type must be", `{k = 1}`: "table expected", `{k = {value = "a", type = "enum"}}`: "it has none",
		`(function() local t = {} for n = 1, 129 do t["k" .. n] = {value = 1} end return t end)()`: "the limit is 128",
	} {
		setup.Start(t, files{"a": "Open77.tunables.declare(" + declaration + ")"}).Expect("ERR a: ...the tunable k..." + want + "...")
	}
}

func TestConvars(t *testing.T) {
	setup.Start(t, files{
		"a": `Open77.tunables.declare({Own = {value = 7}, name = {value = "tunable"}})
			print(GetConvar("NAME", "x"), GetConvarInt("slots", 0), GetConvarBool("pvp", false), GetConvarInt("own"), GetConvarInt("name", -1), GetConvar({}, "d"))
			print(SetConvar("Name", 5), SetConvar("", 1))`,
		"b": `print(GetConvar("name"), GetConvar("own", "none"))`,
	}, `convars.Name=mine`, `convars={"slots": 76561198000000101, "pvp": "Yes"}`).
		Expect("a: mine 76561198000000101 true 7 -1 d", "a: true false invalid_argument", "b: 5 none")
}

func TestStateBagsAreReplicatedAtTheTick(t *testing.T) {
	h := setup.Start(t, files{
		"a": onGo(`GlobalState.round = 1 GlobalState.round = {n = 2} GlobalState.brief = 1 GlobalState.brief = nil
			kept = kept or Player(source).state print(kept:set("job", "cop"), kept:set("secret", 1, false), kept.job, kept:selector())`),
		"b": `Open77.state.onChange("player", "job", print) AddStateBagChangeHandler(nil, "global", function(bag, key, value, _, replicated) print(bag, key, value.n, replicated) end)
			AddEventHandler("playerDropped", function() print(Player(source).state.job) end)`,
	})
	ada := h.Join("ada")
	ada.Emit(`["go"]`)
	h.Advance(time.Second)
	h.Expect("a: true true cop player:1", "b: global round 2 true", "b: player:1 job cop nil")
	want := []string{`["state:set","global","round",{"n":2}]`, `["state:set","player:1","job","cop"]`}
	bob := h.Join("bob")
	hosttest.ExpectLines(t, append(ada.Received("state"), bob.Received("state")...), append(want, want...)...)

	ada.Leave()
	hosttest.ExpectLines(t, bob.Received("state"), `["state:clear","player:1"]`)
	cy := h.Join("cy")
	cy.Emit(`["go"]`) // through a handle to the id's last owner
	h.Advance(time.Second)
	h.Expect("b: cop", "a: false false nil player:1")
	hosttest.ExpectLines(t, cy.Received("state"), want[0])
}

func TestStateBagLimits(t *testing.T) {
	h, _ := play(t, `local bag = Open77.state.entity("vehicle", 7)
		print(bag:set("1x", 1)) print(bag:set("x", print)) print(bag:set("x", ("v"):rep(4095)))
		for n = 1, 4 do assert(bag:set("k" .. n, ("v"):rep(4000))) end print(bag:set("more", ("v"):rep(400)))
		bag:clear() for n = 1, 64 do bag["k" .. n] = n end print(bag:get("k64"), bag:all().k1, bag:revision(), pcall(function() bag.more = 1 end))
		for n = 1, 4095 do Entity(n).state.x = 1 end print(Entity(0).state:set("x", 1))`)
	h.Expect("a: false invalid_state_key", "a: false state_value_not_serializable", "a: false state_value_too_large", "a: false bag_byte_limit",
		"a: 64 1 72 false ...bag_key_limit", "a: false bag_limit")
	setup.Start(t, files{"a/open77.lua": `server_script "main.lua"`, "a/main.lua": `print(GlobalState.x, GlobalState:set("x", 1))`}).
		Expect(`WRN a: ...permission "state.write"`, "a: nil false permission_denied:state.write")
}
