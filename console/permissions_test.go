package console_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/readyroom/readyroom/console"
	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/storage"
	"github.com/readyroom/readyroom/stdlib"
)

const statusHeading = "up ..."

// shop returns a resource that declares some permissions, and prints them when it loads.
func shop(permissions ...string) hosttest.Files {
	manifest := `server_script "main.lua"`
	for _, permission := range permissions {
		manifest += fmt.Sprintf("\npermission %q", permission)
	}
	script := fmt.Sprintf("print(%q)", fmt.Sprint(permissions))
	return hosttest.Files{"shop/open77.lua": manifest, "shop/main.lua": script}
}

func startOn(t *testing.T, store *storage.Store, files hosttest.Files, settings ...string) server {
	setup := hosttest.Setup{Modules: []host.Module{stdlib.Install}, Store: (*host.Store)(store)}
	h := setup.Start(t, files, settings...)
	return server{Host: h, console: console.New(h.Host, nil), t: t}
}

// updates are the ways in which new files come to run.
var updates = map[string]func(s server, files hosttest.Files){
	"save":       func(s server, files hosttest.Files) { s.Save(files) },
	"reload":     typing("reload shop"),
	"restart":    typing("restart shop"),
	"stop start": typing("stop shop\nstart shop"),
	"remove and add": func(s server, files hosttest.Files) {
		s.Stop("shop")
		s.Save(hosttest.Files{"shop": ""})
		s.Advance(time.Minute)
		s.Said() // A denial for a resource that has gone gets a warning.
		typing("ensure shop")(s, files)
	},
}

func typing(lines string) func(server, hosttest.Files) {
	return func(s server, files hosttest.Files) {
		s.Write(files)
		s.console.ServePipe(s.t.Context(), strings.NewReader(lines), io.Discard)
	}
}

func TestAGainIsNamedHoweverTheNewCodeArrives(t *testing.T) {
	for name, update := range updates {
		t.Run(name, func(t *testing.T) {
			s := startOn(t, nil, shop("acl.read"))
			s.Expect("shop: [acl.read]")

			update(s, shop("players.ban", "acl.read", "acl.grant:command.*"))
			s.Expect("shop: ...", "WRN shop: its manifest has gained permissions: acl.grant:command.*, players.ban")
			s.expect("status", statusHeading,
				"resource shop has gained permissions: acl.grant:command.*, players.ban;...")
		})
	}
}

func TestTheNoteOfAGainLastsUntilItIsAcceptedOrGivenUp(t *testing.T) {
	store := storage.Memory()
	startOn(t, store, shop()).Close()

	s := startOn(t, store, shop("acl.read", "players.ban"))
	s.Expect("shop: ...", "WRN shop: its manifest has gained permissions: acl.read, players.ban")
	s.Close()

	s = startOn(t, store, shop("acl.read", "players.ban"))
	s.Save(shop("players.ban"))
	s.expect("status", statusHeading, "resource shop has gained permissions: players.ban; ...")
	s.expect("permissions shop", "permission   note", "players.ban  gained")
	s.expect("permissions accept shop\nstatus", "accepted for shop: players.ban", statusHeading)
	s.Close()

	s = startOn(t, store, shop("players.ban"))
	s.expect("status", statusHeading)
	s.Save(shop("players.ban", "acl.read"))
	s.expect("status", statusHeading, "resource shop has gained permissions: acl.read; ...")
}

func TestCodeThatDoesNotLoadGainsNothing(t *testing.T) {
	s := startOn(t, nil, shop())
	broken := shop("players.ban")
	broken["shop/main.lua"] = "error('no')"
	s.Save(broken)
	s.expect("status", statusHeading, "resource shop runs its old version...")

	s.Said()
	s.Save(shop("players.ban"))
	s.Expect("shop: ...", "WRN shop: its manifest has gained permissions: players.ban")
}

func TestDeniedCodeNeverRunsHoweverItArrives(t *testing.T) {
	for name, update := range updates {
		t.Run(name, func(t *testing.T) {
			s := startOn(t, nil, shop(), "resources.deniedPermissions.shop=acl.grant")
			s.Said()

			update(s, shop("acl.read", "acl.grant:x.*"))
			const reason = `shop/open77.lua:3:...resources.deniedPermissions forbids the permission "acl.grant:x.*", ` +
				`since it lists "acl.grant" for "shop"`
			s.Expect("ERR shop: ..." + reason)
			s.expect("status", statusHeading, "resource shop ..."+reason)
		})
	}
}

func TestWhatARuleDenies(t *testing.T) {
	cases := []struct{ rule, denied, allowed string }{
		{"players.ban", "players.ban", "players.bots"},
		{"Players.Ban", "players.ban", "acl.read"},
		{"filesystem.*", "filesystem.read filesystem.write", "http.request"},
		{"*", "acl.read acl.grant:a.*", ""},
		{"acl.*", "acl.read acl.grant:a.* acl.define:b", "players.ban"},
		{"acl.grant", "acl.grant:a acl.grant:a.* acl.grant:*", "acl.define:a.* acl.read"},
		{"acl.grant:a.b.*", "acl.grant:a.* acl.grant:A.B.c acl.grant:a.b.c.*", "acl.grant:a.c.* acl.grant:a.bc"},
		{"acl.grant:a.b", "acl.grant:a.* acl.grant:a.b", "acl.grant:a.b.*"},
		{"players.stats.apply", "players.stats.apply players.damage.apply", "players.stats.read"},
		{"players.damage.apply", "players.stats.apply players.damage.apply", ""},
		{"players.stats.*", "players.damage.apply players.damage.read players.life.read", "players.life.kill"},
		{"players.life.freeze", "players.life.freeze", "players.motion.control"},
	}
	for _, c := range cases {
		expect := func(permissions, want string) {
			for permission := range strings.FieldsSeq(permissions) {
				t.Run(c.rule+" "+permission, func(t *testing.T) {
					startOn(t, nil, shop(permission), "resources.deniedPermissions.*="+c.rule).Expect(want)
				})
			}
		}
		expect(c.denied, "ERR shop: failed to start: ...forbids the permission...")
		expect(c.allowed, "shop: [...]")
	}
}

func TestAResourceThatIsDeniedTheGateKeepsNobodyOut(t *testing.T) {
	s := startOn(t, nil, shop("players.gate"), "resources.deniedPermissions.shop=players.gate")
	s.expect("sim join Ada", "Ada joined as player 1 (session 1)")
}

func TestARuleThatDeniesNothingIsNamed(t *testing.T) {
	s := startOn(t, nil, shop("own.thing"), "resources.deniedPermissions.Shop=own.thing",
		"resources.deniedPermissions.*=acl.grnt:a.*,player.*,players.ban:x,acl.grant:a*,acl.grant:,players.gate")
	problems := []string{
		`resources.deniedPermissions.*: unknown permission "acl.grnt"; did you mean "acl.grant"?`,
		`resources.deniedPermissions.*: unknown permission "player.*"...`,
		`resources.deniedPermissions.*: "players.ban:x" denies nothing, since players.ban takes no scope`,
		`resources.deniedPermissions.*: "acl.grant:a*" needs a right or a pattern after the colon...`,
		`resources.deniedPermissions.*: "acl.grant:" needs a right or a pattern after the colon...`,
		`resources.deniedPermissions: there is no resource "Shop"; did you mean "shop"?`,
	}
	s.expect("status", append([]string{statusHeading}, problems...)...)
	if warnings := strings.Count(strings.Join(s.Said(), "\n"), "WRN"); warnings != len(problems) {
		t.Errorf("there were %d warnings", warnings)
	}
}
