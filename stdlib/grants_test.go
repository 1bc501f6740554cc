package stdlib_test

import (
	"path/filepath"
	"testing"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/host/store"
	"github.com/readyroom/readyroom/internal/storage"
)

const shopACL = `{
	"roles": [
		{"name": "clerk", "permissions": ["shop.sell"]},
		{"name": "moderator", "permissions": ["shop.sell", "command.*"]},
		{"name": "vip"}, {"name": "owner"}
	],
	"principals": [
		{"userId": "ada", "permissions": ["shop.buy.*"], "roles": ["clerk"]},
		{"userId": "root", "permissions": ["*"]}, {"userId": "boss", "roles": ["owner"]}
	]
}`

// delegating gives resource a with these permissions, whose script has the table acl.
func delegating(permissions, script string) files {
	return files{
		"a/open77.lua": `server_script "main.lua" permissions {"network.events", "acl.read", ` + permissions + `}`,
		"a/main.lua":   "local acl = Open77.acl " + script,
	}
}

const shopScope = `"acl.grant:shop.*", "acl.define:shop.*"`

func TestGrantsCountAtOnceAndAreAnnounced(t *testing.T) {
	h, _ := withACL(t, shopACL, delegating(shopScope, `AddEventHandler("onAclChanged", print)`+onGo(`
		print(acl.grant("bob", "shop.rob"), acl.addRole("bob", "clerk"),
			json.encode(acl.grants("bob")), json.encode(acl.grants("ada")))
		print(IsPlayerAceAllowed(1, "shop.rob"), IsPrincipalAceAllowed("bob", "shop.sell"), acl.roles(1)[1])
		print(acl.revoke("bob", "SHOP.rob"), acl.removeRole("bob", "clerk"),
			acl.isAllowed(1, "shop.rob"), acl.isAllowed(1, "shop.sell"))`)))
	h.Join("bob").Emit(`["go"]`)
	h.Expect(
		`a: true true {"permissions":["shop.rob"],"roles":["clerk"]} {"permissions":[],"roles":[]}`,
		"a: true true clerk",
		"a: true true false false",
		"a: 1 a grant",
		"a: 2 a addRole",
		"a: 3 a revoke",
		"a: 4 a removeRole",
	)
}

func TestAScriptsRoleIsStoredRetunedAndDeleted(t *testing.T) {
	s := stored()
	s.Start(t,
		delegating(
			shopScope,
			`assert(acl.definePermission("porter", {"shop.carry"})) assert(acl.addRole("bob", "porter"))`,
		),
	).Close()
	h := s.Start(t, delegating(shopScope, onGo(`print(acl.isAllowed(1, "shop.carry"))
		acl.definePermission("porter", "shop.lift.*")
		print(acl.isAllowed(1, "shop.carry"), acl.isAllowed(1, "shop.lift.box"))
		print(acl.definePermission("porter"), #acl.roles(1))
		acl.definePermission("porter", "shop.carry") print(acl.isAllowed(1, "shop.carry"))`)))
	h.Join("bob").Emit(`["go"]`)
	h.Expect("a: true", "a: false true", "a: true 0", "a: false")
	h.Close()
	s.Start(t,
		delegating(`"acl.define:bank.*"`, `print(acl.definePermission("porter", "bank.rob"))`),
	).Expect("a: nil permission_not_delegable", "WRN a: its manifest has gained permissions: acl.define:bank.*")
}

func TestRightsAreRefusedWithTheirReason(t *testing.T) {
	for call, want := range map[string]string{
		`acl.grant("bob", "*")`:                            "nil permission_not_delegable",
		`acl.grant("bob", "command.kick")`:                 "nil permission_not_delegable",
		`acl.grant("bob", "shop.a b")`:                     "nil invalid_permission",
		`acl.grant(nil, "shop.rob")`:                       "nil invalid_user_id",
		`acl.grant("guest:1", "shop.rob")`:                 "nil guests_have_no_rights",
		`acl.grant("root", "shop.rob")`:                    "nil operator_principal",
		`acl.revoke("boss", "shop.rob")`:                   "nil operator_principal",
		`acl.revoke("ada", "shop.buy.hats")`:               "nil operator_grant",
		`acl.revoke("ada", "shop.rob")`:                    "nil not_granted",
		`acl.addRole("bob", "moderator")`:                  "nil role_exceeds_scope",
		`acl.addRole("bob", "vip")`:                        "nil role_exceeds_scope",
		`acl.addRole("bob", "Owner")`:                      "nil role_reserved",
		`acl.addRole("bob", "none")`:                       "nil role_not_defined",
		`acl.addRole("bob", "")`:                           "nil invalid_role",
		`acl.removeRole("ada", "clerk")`:                   "nil operator_grant",
		`acl.removeRole("bob", "clerk")`:                   "nil not_granted",
		`acl.definePermission("Clerk", {"shop.rob"})`:      "nil role_defined_by_operator",
		`acl.definePermission("admin", {"shop.rob"})`:      "nil role_reserved",
		`acl.definePermission("x", {"shop.a", "bank.b"})`:  "nil permission_not_delegable",
		`acl.definePermission("x", {["shop.rob"] = true})`: "nil invalid_permission",
		`acl.definePermission("x", {})`:                    "nil not_defined",
		`acl.grants({})`:                                   "nil invalid_user_id",
		`acl.isAllowed(0, "x")`:                            "false invalid_player_id",
		`acl.isAllowed(1, "shop.*")`:                       "false invalid_permission",
		`acl.isAllowed(9, "x"), #acl.roles(9)`:             "false 0",
		`acl.roles(0)`:                                     "false invalid_player_id",
		`IsPrincipalAceAllowed("ada", "shop.sell")`:        "false principal_not_connected",

		`(function()
			for n = 1, 256 do assert(acl.grant("bob", "shop." .. n)) end
			return acl.grant("bob", "shop.x")
		end)()`: "nil runtime_acl_limit",
	} {
		t.Run(call, func(t *testing.T) {
			h, _ := withACL(t, shopACL, delegating(shopScope, "print("+call+")"))
			h.Expect("a: " + want)
		})
	}
}

func TestAManifestCannotDelegateEverything(t *testing.T) {
	const calls = `print(acl.grant("bob", "shop.rob"))
		print(acl.definePermission("x", "shop.rob"))`
	setup.Start(t, delegating(`"acl.grant:*"`, calls)).Expect(
		"WRN a: ...acl.grant:* delegates nothing...",
		"a: nil scope_not_delegable",
		`WRN a: ...permission "acl.define:PREFIX.*"`,
		"a: nil permission_denied:acl.define",
	)
}

func TestOnlyAGUIDMatchesInAnotherLetterCase(t *testing.T) {
	const guid = "0a1b2c3d-0000-4000-8000-00000000abcd"
	h, _ := withACL(t,
		`{"principals": [{"userId": "`+guid+`", "permissions": ["x"]}, {"userId": "ada", "permissions": ["x"]}]}`,
		files{"a": onGo(`
			print(IsPrincipalAceAllowed(("` + guid + `"):upper(), "x"), IsPrincipalAceAllowed("ADA", "x"))`)},
	)
	h.Join(guid)
	h.Join("ada").Emit(`["go"]`)
	h.Expect("a: true false principal_not_connected")
}

func TestAccessCalls(t *testing.T) {
	expectEach(t,
		`local access = Open77.access access.allow("bob", "Bob's laptop") access.allow("bob")`,
		map[string]string{
			`access.status().whitelist[1].label, access.status().whitelist[1].addedBy`: "Bob's laptop resource:a",
			`access.disallow("bob"), access.isAllowed("bob")`:                          "true false",
			`BanPlayer(1, "spam"), access.isBanned("ada"), access.unban("ada")`:        "true true true",
			`access.isBanned()`:            "false invalid_user_id",
			`access.allow("")`:             "false invalid_user_id",
			`access.ban("bob", {})`:        "false invalid_reason",
			`BanPlayer(1, "spam", "long")`: "false invalid_duration",
			`BanPlayer(1, "spam", 0)`:      "false invalid_duration",
			`BanPlayer(1, ("x"):rep(513))`: "false invalid_reason",
			`BanPlayer(1, ("x"):rep(512))`: "true",
			`BanPlayer(0)`:                 "false invalid_player_id",
		},
	)
}

func TestAccessRecordsWithoutDetailsStillOpen(t *testing.T) {
	path := filepath.Join(t.TempDir(), "data.db")
	open := func() *storage.Store {
		opened, err := store.Open(path, func(err error) { t.Error(err) })
		if err != nil {
			t.Fatal(err)
		}
		return (*storage.Store)(opened)
	}
	old := open()
	old.PutNow("access/switches", "whitelist", []byte("true"))
	old.PutNow("access/allowed", "ada", []byte("true"))
	old.PutNow("access/bans", "bob", []byte(`{"reason":"spam","name":"Bob"}`))
	if err := old.Close(); err != nil {
		t.Fatal(err)
	}

	s := setup
	s.Store = (*host.Store)(open())
	t.Cleanup(func() { _ = s.Store.Close() })
	h := s.Start(t, files{"a": `print(json.encode(Open77.access.status()))`})
	h.Expect(`a: {"whitelistEnabled":true,"whitelist":[{"userId":"ada","label":""}],` +
		`"bans":[{"userId":"bob","name":"Bob","reason":"spam"}]}`)
	hosttest.ExpectLines(t,
		[]string{h.Join("ada").Gone, h.Join("bob").Gone, h.Join("cy").Gone},
		"",
		"banned: spam",
		"not_whitelisted...",
	)
}
