package stdlib_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/enginetest"
)

// mirror is a client that keeps a copy of the state bags, and has room for only so many more frames.
type mirror struct {
	bags map[string]map[string]any
	room int
}

func (m *mirror) Close()            {}
func (m *mirror) IsCongested() bool { return m.room <= 0 }

func (m *mirror) Send(frame []byte) {
	m.room--
	var items []any
	if err := json.Unmarshal(frame, &items); err != nil {
		panic(err)
	}
	switch bag := fmt.Sprint(items[1]); items[0] {
	case "state:clear":
		delete(m.bags, bag)
	case "state:set":
		if m.bags[bag] == nil {
			m.bags[bag] = map[string]any{}
		}
		m.bags[bag][items[2].(string)] = items[3]
		if items[3] == nil {
			delete(m.bags[bag], items[2].(string))
		}
		if len(m.bags[bag]) == 0 {
			delete(m.bags, bag)
		}
	}
}

func TestAClientThatWasBehindEndsWithTheSameBags(t *testing.T) {
	const script = `
		AddEventHandler("write", function(kind, id, key, value, shared)
			local bags = { GlobalState, Entity(tonumber(id)).state, Player(tonumber(id)).state }
			bags[tonumber(kind)]:set(key, value ~= "0" and value or nil, shared)
		end)
		AddEventHandler("churn", function(n)
			GlobalState:set("passing" .. n - 1, nil, true)
			GlobalState:set("passing" .. tonumber(n), 1, true)
		end)
		AddEventHandler("move", function(id, bucket) SetPlayerRoutingBucket(id, tonumber(bucket)) end)`
	const plenty = 1 << 30

	for seed := range enginetest.Rounds(30) {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		h := setup.Start(t, files{"r": script})
		connect := func(name string, room int) *mirror {
			m := &mirror{bags: map[string]map[string]any{}, room: room}
			h.Act(func() { h.Connect(engine.Identity{Identifier: name, Name: name}, m) })
			return m
		}
		emit := func(event string, args ...any) { h.Act(func() { h.Emit(event, args...) }) }

		// Players 1 and 2 stay in one bucket, so they are owed the same. Players 3 and 4 come and go.
		quick, slow := connect("quick", plenty), connect("slow", 0)
		for step := range 400 {
			other := 3 + random.IntN(2)
			switch random.IntN(10) {
			case 0:
				connect(fmt.Sprint("other", other), plenty)
			case 1:
				emit("move", other, random.IntN(2))
			case 2:
				slow.room = random.IntN(3) * (seed % 2)
			default:
				key := fmt.Sprint("k", random.IntN(3))
				emit("write", 1+random.IntN(3), other, key, random.IntN(3), random.IntN(5) > 0)
			}
			emit("churn", step)
			h.Advance(time.Duration(random.IntN(50)) * time.Millisecond)
		}

		slow.room = plenty
		h.Advance(time.Second)
		if diff := cmp.Diff(quick.bags, slow.bags); diff != "" || len(quick.bags) < 2 {
			t.Fatalf("seed %d, %d bags: %s", seed, len(quick.bags), diff)
		}
	}
}
