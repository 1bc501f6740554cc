package stdlib_test

import (
	"testing"
	"time"
)

func TestAManifestInOpen77sShape(t *testing.T) {
	h := setup.Start(t, files{
		"b/open77.lua": `version "2.1.0" auto_start false reload_policy "reconnect" client_script "c.lua" file "a.png"`,
		"a": `local metadata = Open77.resource.metadata
			print(json.encode(metadata("b")))
			print(metadata("b", "autoStart"), metadata("b", "client_scripts")[1], metadata("b", "clientFiles", 0))`,
	})
	h.Expect(`a: {"autoStart":false,"clientFiles":["a.png"],"clientScripts":["c.lua"],"dependencies":[],"name":"b",`+
		`"open77Version":"*","permissions":[],"preloadMods":[],"reloadPolicy":"reconnect","serverScripts":[],`+
		`"sharedScripts":[],"version":"2.1.0"}`, "a: false c.lua a.png")
}

func TestRuntimeCallsThatAreRefused(t *testing.T) {
	for code, want := range map[string]string{
		`Open77.runtime.executeCommand(" / ")`: "false empty_command",
		`ExecuteCommand({})`:                   "false invalid_command_line",
		`ExecuteCommand(("x"):rep(9000))`:      "false command_line_too_long",
		`ExecuteCommand(("x "):rep(65))`:       "false command_too_many_tokens",
		`StartResource("")`:                    "false invalid_resource_name",
		`GetResourceMetadata()`:                "nil invalid_resource_name",
		`GetHashKey(1)`:                        "nil invalid_argument",
		`json.decode("{")`:                     "nil invalid_json ...unexpected EOF...",
		`DoesEntityExist(1)`:                   "false kind_required",
		`DoesEntityExist("tree", 1)`:           "false unknown_entity_kind",
		`DoesEntityExist("npc")`:               "false id_required",
		`DoesEntityExist("npc", "x")`:          "false invalid_entity_id",
	} {
		h, _ := play(t, `print(`+code+`)`)
		h.Expect("a: " + want)
	}
}

func TestACommandMayFollowTheStartOfItsResource(t *testing.T) {
	h := setup.Start(t, files{
		"b/open77.lua": `auto_start false server_script "main.lua"`,
		"b/main.lua":   `RegisterCommand("hello", function() print("hello") end)`,
		"a": `CreateThread(function()
			ExecuteCommand("start b") ExecuteCommand("hello") Wait(100)
			local rows = Open77.runtime.commands()
			print(json.encode(rows[1]), rows[2].name, rows[2].source, #rows)
		end)`,
	})
	h.Advance(time.Second)
	h.Expect("b: hello", `a: {"name":"hello","resource":"b","restricted":false,"source":"resource"} ensure console 6`)
}

func TestEntitiesExistByTheirNamespace(t *testing.T) {
	h, _ := play(t, `print(DoesEntityExist("player", 1), DoesEntityExist("player", 2), DoesEntityExist("vehicle", 7))
		Open77.vehicles = {get = function(id) return id == 7 and {} or nil end}
		print(DoesEntityExist("vehicle", 7), DoesEntityExist("vehicle", 8), "\27[2Aup")`)
	h.Expect("a: true false false", "a: true false up")
}
