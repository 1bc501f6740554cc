package stdlib_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/enginetest"
)

func TestStateBagsAreReplicatedAtTheTick(t *testing.T) {
	h := setup.Start(t, files{
		"a": onGo(`GlobalState.round = 1 GlobalState.round = {n = 2} GlobalState.brief = 1 GlobalState.brief = nil
			kept = kept or Player(source).state
			print(kept:set("job", "cop"), kept:set("secret", 1, false), kept.job, kept:selector().id)`),
		"b": `Open77.state.onChange("player", "job", function(bag, ...) print(bag.kind, bag.id, ...) end)
			AddStateBagChangeHandler(nil, "global", function(bag, key, value, _, replicated)
				print(bag, key, value.n, replicated)
			end)
			AddEventHandler("playerDropped", function() print(Player(source).state.job) end)`,
	})
	ada := h.Join("ada")
	ada.Emit(`["go"]`)
	h.Advance(time.Second)
	h.Expect("a: true true cop 1", "b: global round 2 true", "b: player 1 job cop nil")
	want := []string{`["state:set","global","round",{"n":2}]`, `["state:set","player:1","job","cop"]`}
	bob := h.Join("bob")
	hosttest.ExpectLines(t, append(ada.Received("state"), bob.Received("state")...), append(want, want...)...)

	ada.Leave()
	hosttest.ExpectLines(t, bob.Received("state"), `["state:clear","player:1"]`)
	cy := h.Join("cy")
	cy.Emit(`["go"]`) // through a handle to the id's last owner
	h.Advance(time.Second)
	h.Expect("b: cop", "b: player 1 job nil cop", "a: false false nil 1")
	hosttest.ExpectLines(t, cy.Received("state"), want[0])
}

func TestStateBagLimits(t *testing.T) {
	h, _ := play(t, `local bag = Open77.state.entity("vehicle", 7)
		print(bag:set("1x", 1)) print(bag:set("x", print)) print(bag:set("x", ("v"):rep(4095)))
		for n = 1, 4 do assert(bag:set("k" .. n, ("v"):rep(4000))) end print(bag:set("more", ("v"):rep(400)))
		bag:clear()
		for n = 1, 64 do bag["k" .. n] = n end
		print(bag:get("k64"), bag:all().k1, bag:revision(), pcall(function() bag.more = 1 end))
		for n = 8, 8198 do Entity(n).state.x = 1 end print(Entity(0).state:set("x", 1))`)
	h.Expect(
		"a: false invalid_state_key",
		"a: false state_value_not_serializable",
		"a: false state_value_too_large",
		"a: false bag_byte_limit",
		"a: 64 1 72 false ...bag_key_limit",
		"a: false bag_limit",
	)
	withoutPermission := files{
		"a/open77.lua": `server_script "main.lua"`,
		"a/main.lua":   `print(GlobalState.x, GlobalState:set("x", 1))`,
	}
	setup.Start(t, withoutPermission).
		Expect(`WRN a: ...permission "state.write"`, "a: nil false permission_denied:state.write")
}

func TestBagSelectors(t *testing.T) {
	expectEach(t,
		`local state = Open77.state local car = state.entity("vehicle", 7) car.fuel = 5 car.keys = 1`,
		map[string]string{
			`json.encode(car:selector())`:                                      `{"kind":"vehicle","id":"7"}`,
			`json.encode(GlobalState:selector())`:                              `{"kind":"global"}`,
			`state.entity(car:selector()).fuel, state.entity("npc", 7).fuel`:   "5 nil",
			`Entity(7).state.fuel, Entity("7").state:set("fuel", 6), car.fuel`: "5 true 6",
			`Player(1).source, Player("1").state:selector().id`:                "1 1",
			`car:clear("fuel"), car.fuel, car.keys`:                            "true nil 1",
			`car:clear(), car:clear()`:                                         "true false unknown_bag",
			`car:clear({})`:                                                    "false invalid_state_key",
			`state.entity("player", 1)`:                                        "nil invalid_state_selector",
			`state.entity("vehicle", -1)`:                                      "nil invalid_state_selector",
			`state.player("ada")`:                                              "nil invalid_state_selector",
			`state.onChange(5, nil, print)`:                                    "nil invalid_state_selector",
			`state.onChange(nil, "two words", print)`:                          "nil invalid_state_key",
			`state.onChange(nil, "key")`:                                       "nil handler_required",
			`state.offChange("all")`:                                           "false invalid_subscription",
			`state.allowRequest(nil, "key", print)`:                            "false invalid_state_selector",
			`state.allowRequest("player", "*", print)`:                         "false invalid_state_key",
			`state.allowRequest("player", "key")`:                              "false validator_required",
		},
	)
}

func TestChangeHandlersHearWhatTheySelect(t *testing.T) {
	h := setup.Start(t, files{"a": `local state = Open77.state
		local function say(label) return function() print(label) end end
		state.onChange("*", "*", say("any"))
		state.onChange("npc", nil, say("kind"))
		state.onChange({kind = "npc", id = 7}, "mood", say("table"))
		state.onChange(state.entity("npc", 8), nil, say("another"))
		AddStateBagChangeHandler("mood", "entity:7", print)
		assert(state.offChange(state.onChange(nil, nil, say("removed"))))
		assert(RemoveStateBagChangeHandler(AddEventHandler("kept", say("kept"))))
		CreateThread(function() state.entity("npc", 7).mood = "calm" TriggerEvent("kept") end)`})
	h.Advance(time.Second)
	h.Expect("a: kept", "a: table", "a: npc:7 mood calm nil true", "a: kind", "a: any")
}

// bagMirror is a client that keeps the values of players' bags, by "player:ID".
type bagMirror struct {
	*enginetest.Client
	values map[string]string
}

// catchUp applies the frames that have come, and gives the bags that they set a value in.
func (m bagMirror) catchUp() (setIn []string) {
	for _, frame := range m.Received("state") {
		fields := strings.Split(strings.NewReplacer(`"`, "", "[", "", "]", "").Replace(frame), ",")
		if fields[0] == "state:clear" || fields[3] == "null" {
			delete(m.values, fields[1])
		} else {
			m.values[fields[1]] = fields[3]
			setIn = append(setIn, fields[1])
		}
	}
	return setIn
}

func TestAClientHasExactlyTheBagsOfItsBucket(t *testing.T) {
	h := setup.Start(t, files{"a": `
		RegisterNetEvent("set", function(value) Player(source).state.x = value ~= 0 and value or nil end)
		RegisterNetEvent("move", function(bucket) SetPlayerRoutingBucket(source, bucket) end)`})
	random := rand.New(rand.NewPCG(1, 2))
	join := func(n int) bagMirror { return bagMirror{h.Join(fmt.Sprint("p", n)), map[string]string{}} }
	clients := []bagMirror{join(0), join(1), join(2), join(3)}
	values := make([]int, len(clients))
	for range 300 {
		for range 1 + random.IntN(4) {
			switch n := random.IntN(len(clients)); random.IntN(7) {
			case 0:
				clients[n].Leave()
				clients[n], values[n] = join(n), 0
				clients[n].catchUp()
			case 1, 2, 3:
				clients[n].Emit(fmt.Sprintf(`["move", %d]`, random.IntN(3)))
			default:
				values[n] = random.IntN(4)
				clients[n].Emit(fmt.Sprintf(`["set", %d]`, values[n]))
			}
		}
		h.Advance(time.Second)
		for _, viewer := range clients {
			want := map[string]string{}
			for n, owner := range clients {
				if owner.Bucket == viewer.Bucket && values[n] != 0 {
					want[fmt.Sprint("player:", owner.ID)] = fmt.Sprint(values[n])
				}
			}
			for _, bag := range viewer.catchUp() {
				if want[bag] == "" {
					t.Fatalf("player %d was sent a value of %s, which is in another bucket", viewer.ID, bag)
				}
			}
			if !maps.Equal(viewer.values, want) {
				t.Fatalf("player %d has %v, and should have %v", viewer.ID, viewer.values, want)
			}
		}
	}
	h.Expect()
}

func TestAClientWritesOnlyThroughAValidator(t *testing.T) {
	h := setup.Start(t, files{
		"a": `Open77.state.allowRequest("vehicle", "radio", function() return true end)
			Open77.state.entity("vehicle", 1).fuel = 1`,
		"b": `Open77.state.allowRequest("player", "speed", function(id, value)
				Wait(0)
				if value == "raise" then error("no") end
				return id == source and math.type(value) ~= nil, value == 99 and 10 or nil
			end)
			RegisterNetEvent("deny", function() Open77.state.denyRequest("player", "speed") end)`,
	})
	ada := h.Join("ada")
	h.Join("bob")
	expect := func(request, answer string) {
		t.Helper()
		h.Advance(time.Second)
		ada.Received("")
		ada.Emit(`["state:request",` + request + `]`)
		h.Advance(time.Second)
		hosttest.ExpectLines(t, ada.Received("state"), answer)
	}
	expect(`"player:1","speed",5`, `["state:set","player:1","speed",5]`)
	expect(`"player:1","speed",99`, `["state:set","player:1","speed",10]`)
	expect(`"player:1","speed","fast"`, `["state:refused","player:1","speed","state_request_rejected"]`)
	expect(`"player:1","speed","raise"`, `..."state_request_rejected"]`)
	expect(`"player:1","admin",true`, `..."not_requestable"]`)
	expect(`"player:2","speed",5`, `..."not_requestable"]`)
	expect(`"vehicle:1","radio",{"on":true}`, `["state:set","vehicle:1","radio",{"on":true}]`)
	expect(`"vehicle:1","radio","`+strings.Repeat("x", 5000)+`"`, `..."state_value_too_large"]`)
	expect(`"vehicle:2","radio",1`, `..."unknown_bag"]`)
	expect(`5`, `["state:refused","","","invalid_state_selector"]`)

	for speed := range 5 {
		ada.Emit(fmt.Sprintf(`["state:request","player:1","speed",%d]`, speed))
	}
	h.Advance(time.Second)
	hosttest.ExpectLines(t, ada.Received("state"),
		`..."state_request_rate_limit"]`,
		`["state:set","player:1","speed",3]`,
	)

	h.Stop("a")
	expect(`"vehicle:1","radio",1`, `..."not_requestable"]`)
	ada.Emit(`["deny"]`)
	expect(`"player:1","speed",5`, `..."not_requestable"]`)
	h.Expect("ERR b: error in validator speed...no...")
}
