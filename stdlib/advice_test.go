package stdlib_test

import "testing"

func TestAnUnknownOptionGetsOneWarningWithItsLine(t *testing.T) {
	h := setup.Start(t, files{"a": `for _ = 1, 3 do
		print(Open77.ready.participate({ timeoutMS = 500, colour = "red" }))
	end`})
	h.Expect(`WRN a: a/main.lua:2: 'participate' ignores the unknown field 'timeoutMS'; did you mean "timeoutMs"?, `+
		`and the unknown field 'colour'`, "a: true", "a: true", "a: true")
}

func TestAPositionMayHaveOtherFields(t *testing.T) {
	h, _ := play(t, `print(Open77.players.teleport(source, { x = 1, y = 2, z = 3, label = "home" }):await().x)`)
	h.Expect("a: 1.0")
}

func TestAWrongValueWhoseFailureIsDroppedGetsOneWarning(t *testing.T) {
	h, _ := play(t, `for _ = 1, 3 do
		Open77.players.kill(source, { cause = "gun" })
	end`)
	h.Expect("WRN a: a/main.lua:2: ...invalid_argument...")
}

func TestAFailureThatIsReadOrIsOrdinaryGetsNoWarning(t *testing.T) {
	h, _ := play(t, `print(Open77.ready.participate({ timeoutMs = -1 }))
		Open77.ready.release(source)
		TriggerClientEvent("hello", 99)
		Open77.players.revive(source)`)
	h.Expect("a: false invalid_timeout")
}

func TestAnEventThatOnlyAnotherResourceHandlesGetsOneWarning(t *testing.T) {
	resources := files{
		"a": `AddEventHandler("own", print)
			AddEventHandler("onResourceStart", function(name)
				for _ = 1, name == "a" and 3 or 0 do TriggerEvent("paid") end
				TriggerCancellableEvent("asked")
				TriggerEvent("nobody's")
				TriggerLocalEvent("private")
			end)
			TriggerEvent("own", "heard")`,
		"b": `
			for _, name in ipairs({ "paid", "asked", "private", "own" }) do AddEventHandler(name, function() end) end`,
	}
	setup.Start(t, resources).Expect("a: heard",
		`WRN a: a/main.lua:3: nothing in a handles the event "paid", but b does;...resources.hostWideEvents...`,
		`WRN a: a/main.lua:4: nothing in a handles the event "asked", but b does;...`)
	setup.Start(t, resources, "resources.hostWideEvents=true").Expect("a: heard")
}
