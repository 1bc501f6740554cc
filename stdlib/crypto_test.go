package stdlib_test

import (
	"context"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"go.uber.org/zap/zaptest/observer"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/host/ticket"
	"github.com/readyroom/readyroom/internal/access"
	"github.com/readyroom/readyroom/stdlib"
)

// resultOf returns what a Lua expression returns, with spaces between its values. It may use crypto.
func resultOf(t *testing.T, expression string, settings ...string) string {
	t.Helper()
	h, _ := play(t, `
		local crypto = Open77.crypto
		local results = table.pack(`+expression+`)
		for n = 1, results.n do results[n] = tostring(results[n]) end
		print(table.concat(results, " "))`, settings...)
	h.Advance(time.Second)
	said := h.Said()
	return strings.TrimPrefix(said[len(said)-1], "a: ")
}

func TestCryptoResults(t *testing.T) {
	for _, c := range [][2]string{
		// These are from FIPS 180-2, RFC 4231 (cases 2 and 6) and RFC 4648.
		{`crypto.sha256("abc")`, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"},
		{`crypto.sha256(("a"):rep(1000000))`, "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0"},
		{
			`crypto.hmacSha256("Jefe", "what do ya want for nothing?")`,
			"5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843",
		},
		{
			`crypto.hmacSha256(("\xaa"):rep(131), "Test Using Larger Than Block-Size Key - Hash Key First")`,
			"60e431591ee0b67f0d8a26aacbf5b77f8e0bc6213728c5140546040f0ee37f54",
		},
		{`crypto.base64Encode("f"), crypto.base64Encode("fooba")`, "Zg== Zm9vYmE="},

		{`crypto.sha256("abc", "base64")`, "ungWv48Bz+pBQUDeXa4iI7ADYaOWF3qctBD/YfIAFa0="},
		{`crypto.sha256("abc", "base64url")`, "ungWv48Bz-pBQUDeXa4iI7ADYaOWF3qctBD_YfIAFa0"},
		{`#crypto.sha256("abc", "raw"), #crypto.randomBytes(5), #crypto.randomBytes(5, "hex")`, "32 5 10"},
		{`crypto.base64Encode("\xfb\xff", true), crypto.base64Decode("-_8", true) == "\xfb\xff"`, "-_8 true"},
		{`crypto.base64Decode("Zm9v\r\nYmE=\r\n"), crypto.base64Decode("Zg")`, "fooba f"},
		{`crypto.base64Decode("Zg==Zg==")`, "nil invalid_base64"},
		{`crypto.base64Decode("-_8")`, "nil invalid_base64"},
		{`crypto.equal("a", "a"), crypto.equal("a", "ab"), crypto.equal(), crypto.equal("")`, "true false false false"},
		{`pcall(crypto.randomBytes, 0)`, "false ...the count must be from 1 to 65536..."},
		{`pcall(crypto.sha256, "", "md5")`, `false ..."base64url" expected)`},

		{`crypto.verifyPassword("pw", crypto.hashPassword("pw"))`, "true"},
		{`crypto.verifyPassword("pw\0", crypto.hashPassword("pw"))`, "false"},
		{`crypto.hashPassword("pw") == crypto.hashPassword("pw")`, "false"},
		{`crypto.hashPassword("")`, "nil invalid_password"},
		{`crypto.hashPassword({})`, "nil invalid_password"},
		{`crypto.hashPassword(("x"):rep(1025))`, "nil invalid_password"},
		{`crypto.verifyPassword("pw", nil)`, "false invalid_hash"},
	} {
		hosttest.ExpectLines(t, []string{resultOf(t, c[0])}, c[1])
	}
}

func TestSwappedArgumentsShowNoPassword(t *testing.T) {
	h, _ := play(t, `
		print(Open77.crypto.verifyPassword(Open77.crypto.hashPassword("hunter2"), "hunter2"))
		Open77.crypto.sha256("salt", "hunter2")`)
	h.Advance(time.Second)
	log := strings.Join(h.Logged(), "\n")
	if strings.Contains(log, "hunter2") || !strings.Contains(log, "invalid_hash") || !strings.Contains(log, "#2") {
		t.Error(log)
	}
}

func TestASimulatedHostsSecretsFollowFromItsSeed(t *testing.T) {
	const secrets = `crypto.randomBytes(8, "hex"), crypto.hashPassword("pw"), Open77.tickets.issue("a:ada")`
	first := resultOf(t, secrets, "simulation.seed=1")
	if again := resultOf(t, secrets, "simulation.seed=1"); again != first {
		t.Errorf("%s, and then %s", first, again)
	}
	for _, secret := range strings.Fields(resultOf(t, secrets, "simulation.seed=2")) {
		if strings.Contains(first, secret) {
			t.Errorf("two seeds give %s", secret)
		}
	}
}

// printedByRealHost runs Lua on a host that is not simulated, and returns the line that starts with "got".
func printedByRealHost(t *testing.T, body string) string {
	t.Helper()
	const manifest = `server_script "main.lua" permissions { "crypto.use", "crypto.passwords", "tickets.issue" }`
	resources := fstest.MapFS{
		"a/open77.lua": {Data: []byte(manifest)},
		"a/main.lua":   {Data: []byte(`AddEventHandler("onResourceStart", function() ` + body + ` end)`)},
	}

	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	core, log := observer.New(zap.InfoLevel)
	stopAtResult := zap.Hooks(func(entry zapcore.Entry) error {
		if strings.HasPrefix(entry.Message, "got") {
			stop()
		}
		return nil
	})
	h := host.New(host.Options{
		Logger:    zap.New(core, stopAtResult),
		Resources: catalog.NewScanner(resources, nil),
		Modules:   []host.Module{stdlib.Install},
	})
	h.Start()
	h.Serve(ctx)

	results := log.FilterMessageSnippet("got").All()
	if len(results) != 1 {
		t.Fatal(log.All())
	}
	return results[0].Message
}

func TestARealHostsBytesDoNotFollowFromItsSeed(t *testing.T) {
	const body = `print("got " .. Open77.crypto.randomBytes(16, "hex"))`
	if first := printedByRealHost(t, body); first == printedByRealHost(t, body) {
		t.Error("two hosts have the same random bytes")
	}
}

func TestARealHostHashesAtFullCostAndNeedsAGatewayForTickets(t *testing.T) {
	got := printedByRealHost(t, `
		local hash = Open77.crypto.hashPassword("pw")
		local _, reason = Open77.tickets.issue("a:ada")
		print(("got %s %s %s"):format(hash, Open77.crypto.verifyPassword("pw", hash), reason))`)
	hosttest.ExpectLines(t, []string{got}, "got $argon2id$v=19$m=19456,t=2,p=1$... true tickets_unavailable")
}

func TestPendingHashesAreBounded(t *testing.T) {
	h, ada := play(t, `
		local refused = 0
		for _ = 1, 40 do
			CreateThread(function()
				if select(2, Open77.crypto.hashPassword("pw")) == "too_many_requests" then refused = refused + 1 end
			end)
		end
		Wait(500)
		print(refused)`)
	h.Advance(time.Second)
	ada.Emit(`["go"]`)
	h.Advance(time.Second)
	h.Expect("a: 8", "a: 8")
}

func TestATicketHasItsNameAndLife(t *testing.T) {
	for _, c := range []struct {
		options, name string
		life          time.Duration
	}{
		{"nil", "", time.Hour},
		{`{ name = "Ada", seconds = 60 }`, "Ada", time.Minute},
	} {
		h, _ := play(t, `print(Open77.tickets.issue("a:ada", `+c.options+`))`)
		signed := strings.TrimPrefix(h.Said()[0], "a: ")
		keys := h.Tickets().(ticket.Authority)

		end := h.Now().Add(c.life)
		identifier, name, err := keys.Verify(signed, end.Add(-time.Second))
		if identifier != "a:ada" || name != c.name || err != nil {
			t.Errorf("with %s, the ticket gives %q, %q and %v", c.options, identifier, name, err)
		}
		if _, _, err := keys.Verify(signed, end); err == nil {
			t.Errorf("the ticket lasts longer than %s", c.life)
		}
	}
}

func TestWhomAResourceMayIssueTicketsFor(t *testing.T) {
	const issuers = `accessControl.ticketIssuers={"a": ["steam:*", "a:boss", "guest:*"], "b": ["*"]}`
	for arguments, want := range map[string]string{
		`"a:ada"`:                       "issued",
		`"steam:1"`:                     "issued",
		`"a:boss"`:                      "issued",
		`"a:owner"`:                     "operator_principal",
		`"steam:owner"`:                 "operator_principal",
		`"ab:ada"`:                      "identifier_not_allowed",
		`"sim:Ada"`:                     "identifier_not_allowed",
		`"guest:1"`:                     "identifier_not_allowed",
		`"a:\n"`:                        "invalid_user_id",
		`"a:ada", "Ada"`:                "invalid_options",
		`"a:ada", { seconds = 0 }`:      "invalid_duration",
		`"a:ada", { seconds = 604801 }`: "invalid_duration",
	} {
		script := onGo(`print(select(2, Open77.tickets.issue(` + arguments + `)) or "issued")`)
		h := setup.Start(t, files{"a": script}, issuers)
		for _, owner := range []string{"a:boss", "a:owner", "steam:owner"} {
			h.Rights.Granted.Set(owner, access.Grants{Permissions: []string{"*"}})
		}
		h.Join("ada").Emit(`["go"]`)
		if said := h.Said(); said[len(said)-1] != "a: "+want {
			t.Errorf("issue(%s) says %q, want %s", arguments, said, want)
		}
	}
}
