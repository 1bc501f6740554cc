package stdlib_test

import (
	"strings"
	"testing"

	"github.com/readyroom/readyroom/console"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/enginetest"
)

// typeLines runs console lines, and compares their replies.
func typeLines(t *testing.T, h *enginetest.Host, input string, want ...string) {
	t.Helper()
	var out strings.Builder
	console.New(h.Public, nil).ServePipe(t.Context(), strings.NewReader(input), &out)
	hosttest.ExpectLines(t, strings.FieldsFunc(out.String(), func(r rune) bool { return r == '\n' }), want...)
}

var tuned = files{"b": `AddEventHandler("onTunableChanged", print)`, "a": `
	T = Open77.tunables.declare({
		speed = {value = 1.5, min = 0, max = 10, description = "How fast."}, on = {value = true},
		rounds = {value = 3, type = "integer", apply = "next_match"},
		map = {value = "dust", choices = {"dust", "nuke"}}, motd = {value = "hi"},
	})
	AddEventHandler("onTunableChanged", print)`}

func TestTunablesChangeLiveAndAreStored(t *testing.T) {
	s := stored()
	h := s.Start(t, tuned)
	typeLines(t, h, strings.Join([]string{
		"tunables set a speed 2",
		"tunables set a on OFF",
		"tunables set a motd two  words",
		"tunables set a rounds 5",
		"tunables set a speed 11",
		"tunables set a rounds 1.5",
		"tunables set a map inferno",
		"tunables set a sped 1",
		"reload a",
		"lua a T.speed, T.on, T.rounds, Open77.tunables.pending()",
	}, "\n"),
		"a speed = 2",
		"a on = false",
		"a motd = two  words",
		"a rounds = 3 (5 at next_match)",
		"error: speed: must be at most 10",
		"error: rounds: expected a whole number",
		"error: map: expected one of dust, nuke",
		`error: a has no tunable "sped"; did you mean "speed"?`,
		"a reloaded",
		"2\tfalse\t3\t{\"rounds\":5}",
	)
	h.Expect("a: speed 2 false", "a: on false false", "a: motd two  words false", "a: rounds 5 true")
	typeLines(t, h,
		"lua a Open77.tunables.promote(), T.rounds, Open77.tunables.set('map', 'nuke')\n"+
			"lua a T.typo\nlua a T.speed = 1\ntunables reset a on",
		"[\"rounds\"]\t5\ttrue\tmap = nuke\tfalse",
		`error: ...no tunable "typo"`,
		"error: ...Open77.tunables.set",
		"a on = true",
	)
	h.Close()
	typeLines(t,
		s.Start(t, tuned),
		"tunables a",
		"resource  key     value       default  meaning",
		"a         speed   2           1.5      How fast.",
		"a         on      true        true",
		"a         rounds  5           3",
		"a         map     nuke        dust",
		"a         motd    two  words  hi",
	)
	s.Start(t,
		files{"a": `print(Open77.tunables.declare({speed = {value = 1, max = 1}}).speed)`},
	).Expect("WRN a: the stored value of the tunable speed is not used...", "a: 1")
}

func TestBadDeclarationsRaise(t *testing.T) {
	for declaration, want := range map[string]string{
		`{k = {}}`:                           "it needs a value",
		`{k = {value = 5, max = 1}}`:         "at most 1",
		`{k = {value = 1, apply = "later"}}`: "apply must be",
		`{k = {value = {}}}`:                 "type must be",
		`{k = 1}`:                            "table expected",
		`{k = {value = "a", type = "enum"}}`: "it has none",
		`(function() local t = {} for n = 1, 129 do t["k" .. n] = {value = 1} end return t end)()`: "the limit is 128",
	} {
		setup.Start(t,
			files{"a": "Open77.tunables.declare(" + declaration + ")"},
		).Expect("ERR a: ...the tunable k..." + want + "...")
	}
}

func TestConvars(t *testing.T) {
	setup.Start(t, files{
		"a": `Open77.tunables.declare({Own = {value = 7}, name = {value = "tunable"}})
			print(GetConvar("NAME", "x"), GetConvarInt("slots", 0), GetConvarBool("pvp", false),
				GetConvarInt("own"), GetConvarInt("name", -1), GetConvar({}, "d"))
			print(SetConvar("Name", 5), SetConvar("", 1))`,
		"b": `print(GetConvar("name"), GetConvar("own", "none"))`,
	}, `convars.Name=mine`, `convars={"slots": 76561198000000101, "pvp": "Yes"}`).
		Expect("a: mine 76561198000000101 true 7 -1 d", "a: true false invalid_convar_name", "b: 5 none")
}

func TestConvarAndTunableRefusals(t *testing.T) {
	expectEach(t, "", map[string]string{
		`SetConvar("two words", 1)`:       "false invalid_convar_name",
		`SetConvar(nil, 1)`:               "false invalid_convar_name",
		`SetConvar("sv:a.b-c", {})`:       "false invalid_convar_value",
		`SetConvar("x", ("v"):rep(8193))`: "false convar_value_too_long",
		`Open77.tunables.get("none")`:     "nil unknown_tunable",
	})
}

func TestEveryAcceptedWriteOfATunableIsAnnounced(t *testing.T) {
	h := setup.Start(t, tuned)
	typeLines(t, h, "tunables set a speed 1.5\ntunables set a rounds 3", "a speed = 1.5", "a rounds = 3")
	h.Expect("a: speed 1.5 false", "a: rounds 3 false")
}
