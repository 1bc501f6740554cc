package stdlib_test

import (
	"testing"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/enginetest"
	"github.com/readyroom/readyroom/internal/storage"
)

// stored gives a set-up whose hosts, one after another, share a store.
func stored() enginetest.Setup {
	s := setup
	s.Store = (*host.Store)(storage.Memory())
	return s
}

func TestStoredValuesKeepTheirTypesAndTheirOwner(t *testing.T) {
	s := stored()
	s.Start(t, files{"a": `local kvp = Open77.kvp
		kvp.set("i", 76561198000000101)
		kvp.set("f", 1.0)
		SetResourceKvp("s", "\0\255")
		kvp.set("b", false)
		kvp.set("gone", 1)
		DeleteResourceKvp("gone")`}).Close()
	s.Start(t, files{
		"a": `
			print(GetResourceKvp("i"), Open77.kvp.get("f"), Open77.kvp.get("s") == "\0\255",
				Open77.kvp.get("b", 5), Open77.kvp.get("gone", 5))
			print(json.encode(Open77.kvp.find("f")), table.concat(Open77.kvp.keys(nil, 3)))`,
		"b": `print(Open77.kvp.has("i"), Open77.kvp.get("../a/i"))`,
	}).Expect(
		"a: 76561198000000101 1.0 true false 5",
		`a: [{"key":"f","type":"number","value":1.0}] bfi`,
		"b: false nil",
	)
}

func TestKVPOperations(t *testing.T) {
	h, _ := play(t, `local kvp = Open77.kvp
		print(kvp.increment("n"), kvp.increment("n", 2), kvp.increment("n", 0.5))
		print(kvp.setIfAbsent("s", "x"), kvp.setIfAbsent("s", "y"), kvp.increment("s"))
		kvp.set("one", 1)
		print(kvp.compareAndSet("one", "1", 2), kvp.compareAndSet("one", 1, math.maxinteger), kvp.increment("one"))
		print(kvp.clear("s"), kvp.stats().entries, kvp.clear(), kvp.stats().bytes)`)
	h.Expect("a: 1 3 3.5", "a: true false nil value_not_numeric", "a: false true nil integer_overflow", "a: 1 2 2 0")
}

func TestCompareAndSetComparesAsLuaDoes(t *testing.T) {
	h, _ := play(t, `local kvp = Open77.kvp
		kvp.set("n", 10) print(kvp.compareAndSet("n", 20/2, 11), kvp.get("n"))
		kvp.set("n", 10.0) print(kvp.compareAndSet("n", 10, 11), kvp.compareAndSet("n", 11.5, 12))
		kvp.set("n", (1 << 53) + 1) print(kvp.compareAndSet("n", 2.0^53, 0))
		kvp.set("n", false) print(kvp.compareAndSet("n", nil, 1), kvp.compareAndSet("n", false, nil), kvp.has("n"))
		print(kvp.compareAndSet("n", nil, "mine"), kvp.get("n"))`)
	h.Expect("a: true 11", "a: true false", "a: false", "a: false true false", "a: true mine")
}

func TestKVPRefusals(t *testing.T) {
	expectEach(t, `local kvp = Open77.kvp kvp.set("huge", 1e308)`, map[string]string{
		`kvp.has("")`:                  "false invalid_key",
		`kvp.delete("")`:               "false invalid_key",
		`kvp.compareAndSet("", 1, 2)`:  "false invalid_key",
		`kvp.setIfAbsent("k")`:         "false nil_value",
		`kvp.keys("", 0)`:              "nil invalid_limit",
		`#kvp.find("", 4097)`:          "1",
		`kvp.find("", 1.5)`:            "nil invalid_limit",
		`kvp.increment("k", "1")`:      "nil delta_not_numeric",
		`kvp.increment("huge", 1e308)`: "nil number_overflow",
		`json.encode(kvp.stats())`: `{"resource":"a","entries":1,"bytes":13,` +
			`"maximumEntries":250000,"maximumBytes":67108864,"maximumKeyBytes":256,"maximumValueBytes":65536}`,
	})
}

// expectEach prints each expression in a host of its own, after a prelude, and compares the last line.
func expectEach(t *testing.T, prelude string, want map[string]string, settings ...string) {
	t.Helper()
	for expression, line := range want {
		t.Run(expression, func(t *testing.T) {
			h, _ := play(t, prelude+"\nprint("+expression+")", settings...)
			said := h.Said()
			hosttest.ExpectLines(t, said[max(len(said)-1, 0):], "a: "+line)
		})
	}
}

func TestKVPLimits(t *testing.T) {
	h, _ := play(t, `local set = Open77.kvp.set
		print(set("", 1)) print(set(("k"):rep(257), 1)) print(set("k")) print(set("k", {})) print(set("k", 0/0))
		print(set(("k"):rep(256), ("v"):rep(65536)), set("k", ("v"):rep(65537)))
		for n = 1, 14 do assert(set("big" .. n, ("v"):rep(65536))) end
		print(set("big1", ("w"):rep(65536)), set("more", ("v"):rep(65536)))
		Open77.kvp.clear() for n = 1, 4096 do assert(set("k" .. n, n)) end print(set("k1", 0), set("more", 0))`,
		"limits.kvpKeys=4096", "limits.kvpMiB=1")
	h.Expect(
		"a: false invalid_key",
		"a: false invalid_key",
		"a: false nil_value",
		"a: false unsupported_value_type",
		"a: false invalid_number",
		"a: true false value_too_large",
		"a: true false byte_quota_exceeded",
		"a: true false entry_quota_exceeded",
	)
}

func TestAFailedReloadUndoesWhatItStored(t *testing.T) {
	const show = `
		print(Open77.kvp.get("k"), GetConvar("c"), GlobalState.g,
			Open77.access.isAllowed("x"), Open77.access.isBanned("x"), #Open77.acl.roles(1))`
	h, ada := play(t, show)
	h.Save(files{"a": `
		Open77.kvp.set("k", 1)
		SetConvar("c", 2)
		GlobalState.g = 3
		Open77.access.allow("x")
		Open77.access.ban("ada")
		` + show + ` error("no")`})
	ada.Emit(`["go"]`)
	h.Advance(1e9)
	h.Expect(
		"a: nil nil nil false false 0",
		"a: 1 2 3 true false 0",
		"ERR a: reload failed...",
		"a: nil nil nil false false 0",
	)
	hosttest.ExpectLines(t, ada.Received(""))
}

func BenchmarkAPI(b *testing.B) {
	const calls = 10000
	for _, call := range []struct{ name, code string }{
		{"kvp.get", `Open77.kvp.get("key")`},
		{"kvp.set", `Open77.kvp.set("key", n)`},
		{"export", `exports.p:add(n, 1)`},
		{"tunable", `local _ = tunables.speed`},
		{"bag-read", `local _ = GlobalState.key`},
		{"bag-write", `GlobalState.key = n`},
		{"vector-add", `local _ = v + v`},
		{"ready.status", `Open77.ready.status(1)`},
		{"acl.isAllowed", `Open77.acl.isAllowed(1, "a.b")`},
		{"state.save", `Open77.state.save(v)`},
	} {
		b.Run(call.name, func(b *testing.B) {
			h := setup.Start(b, files{
				"p": `exports("add", function(a, b) return a + b end)`,
				"a": `
					Open77.kvp.set("key", 1)
					GlobalState.key = 1
					local tunables, v = Open77.tunables.declare({speed = {value = 1}}), vector3(1, 2, 3)
				` + onGo(`for n = 1, 10000 do `+call.code+` end`),
			})
			ada := h.Join("ada")
			for b.Loop() {
				ada.Emit(`["go"]`)
			}
			h.Expect()
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*calls), "ns/op")
		})
	}
}
