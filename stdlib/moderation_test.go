package stdlib_test

import "testing"

func TestResourcesHearOfAScriptsKicksAndBans(t *testing.T) {
	const listen = `
		AddEventHandler("open77:admin:playerKicked", print) AddEventHandler("open77:admin:playerBanned", print) `
	h, _ := play(t, listen+`DropPlayer(source, "bye")`)
	h.Expect("a: 1 resource")
	h, _ = play(t, listen+`BanPlayer(source, "bye", 60)`)
	h.Expect("a: 1 resource 60")
}

func TestAMissingPermissionFailsAsTheCallsOtherFailuresDo(t *testing.T) {
	h := setup.Start(t, files{"a/open77.lua": `server_script "main.lua"`, "a/main.lua": `
		print(TriggerClientEvent("x", -1))
		print(Open77.io.read("x"))`})
	h.Expect(
		"WRN a: ...",
		"a: false permission_denied:network.events",
		"WRN a: ...",
		"a: nil permission_denied:filesystem.read",
	)
}
