package stdlib_test

import (
	"fmt"
	"testing"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/lua/luajson"
	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/stdlib/internal/zones"
)

// someZones has one of each shape. The polygon is a U whose notch, from x = 10 to 20, is open to the north.
const someZones = `local zones, v = Open77.zones, vector3
	local function ring(...)
		local points, numbers = {}, {...}
		for n = 1, #numbers, 2 do points[#points + 1] = {x = numbers[n], y = numbers[n + 1]} end
		return points
	end
	local plaza = {id = "plaza", position = v(0, 0, 0), radius = 10}
	local ball = {shape = "sphere", position = v(0, 0, 0), radius = 10}
	local counter = {shape = "box", position = v(100, 0, 0), size = v(12, 2, 4), rotation = 45}
	local turf = {shape = "poly", minZ = 0, maxZ = 5, points = ring(0,0, 30,0, 30,30, 20,30, 20,10, 10,10, 10,30, 0,30)}
	local column = {shape = "polygon", points = ring(0,0, 3,0, 0,3)}
	local both = {shape = "combo", zones = {counter, {shape = "multi", zones = {plaza}}}}
	local function with(zone, field, value)
		local copy = {}
		for key, old in pairs(zone) do copy[key] = old end
		copy[field] = value
		return copy
	end
`

func TestZoneShapes(t *testing.T) {
	const inside = `local function inside(zone, options, ...)
		local marks = ""
		for _, point in ipairs({...}) do marks = marks .. (zones.contains(zone, point, options) and "+" or "-") end
		return marks
	end`
	expectEach(t, someZones+inside, map[string]string{
		`inside(plaza, nil, v(6, 8, 6), v(6, 8.01, 0), v(0, 0, -6.01), v(0, 0, 10))`:             "+---",
		`inside(ball, nil, v(0, 0, 10), v(6, 8, 1))`:                                             "+-",
		`inside(counter, nil, v(104, 4, 2), v(104, -4, 0), v(105, 5, 0), v(100, 0, 2.01))`:       "+---",
		`inside(turf, nil, v(5, 25, 0), v(15, 20, 1), v(10, 20, 5), v(30, 30, 1), v(5, 5, 6))`:   "+-++-",
		`inside(turf, nil, v(5, 10, 1), v(-1, 10, 1), v(15, 30, 1))`:                             "+--",
		`inside(column, nil, v(1, 1, 1e6), v(0.1, 2.9, -1e6), v(2, 2, 0))`:                       "++-",
		`inside(both, nil, v(1, 1, 1), v(100, 0, 0), v(50, 0, 0))`:                               "++-",
		`inside(plaza, {grace = 5}, v(15, 0, 0), v(13, 0, 10), v(14, 0, 10))`:                    "++-",
		`inside(turf, {grace = 3}, v(12, 20, 1), v(15, 20, 1), v(-2, -2, 0), v(-3, -3, 0))`:      "+-+-",
		`inside(counter, {origin = v(0, 50, 0), rotation = 90}, v(0, 56, 0), v(4, 54, 0))`:       "+-",
		`inside(with(turf, "position", v(0, 0, 0)), {rotation = 90}, v(-25, 5, 1), v(5, 25, 1))`: "+-",
		`inside(with(ball, "attach", {player = 1}), {origin = v(50, 0, 0)}, v(55, 0, 0))`:        "+",

		`json.encode(zones.bounds(plaza))`: `{"x":0.0,"y":0.0,"z":0.0,` +
			`"radius":10.0,"minZ":-6.0,"maxZ":6.0}`,
		`zones.bounds(column).minZ, zones.bounds(both).maxZ`:            "nil 6.0",
		`zones.normalize(column).shape, zones.normalize(turf).bounds.x`: "poly 15.0",
	})
}

func TestZoneRefusals(t *testing.T) {
	refusals := map[string]string{
		`zones.contains(plaza, {x = 1, y = 2})`:                "nil invalid_point",
		`zones.contains(plaza, v(0, 0, 0), 5)`:                 "nil invalid_options",
		`zones.contains(plaza, v(0, 0, 0), {grace = -1})`:      "nil invalid_grace",
		`zones.contains(plaza, v(0, 0, 0), {origin = 1})`:      "nil invalid_origin",
		`zones.contains(plaza, v(0, 0, 0), {rotation = 0/0})`:  "nil invalid_rotation",
		`zones.playersIn(with(plaza, "attach", {entity = 4}))`: "nil origin_required",
		`zones.playersIn(plaza, {limit = -1})`:                 "nil invalid_limit",
		`zones.playersIn(plaza, {bucket = "lobby"})`:           "nil invalid_bucket",
		`zones.containsPlayer(1, plaza, {maxAgeMs = -1})`:      "nil invalid_max_age",
		`zones.containsPlayer(0, plaza)`:                       "nil invalid_player_id",
		`zones.containsPlayer(9, plaza)`:                       "nil player_not_found",
	}
	for definition, reason := range map[string]string{
		`"plaza"`:                                   "invalid_definition",
		`with(plaza, "shape", "cone")`:              "unknown_shape",
		`with(plaza, "position", nil)`:              "invalid_position",
		`with(plaza, "radius", 2001)`:               "invalid_radius",
		`with(plaza, "radius", 0/0)`:                "invalid_radius",
		`with(plaza, "maxHeight", 0)`:               "invalid_max_height",
		`with(ball, "maxHeight", 1)`:                "max_height_unsupported",
		`with(counter, "size", v(1, 0, 1))`:         "invalid_size",
		`with(counter, "rotation", "north")`:        "invalid_rotation",
		`with(turf, "points", ring(0,0, 1,1))`:      "invalid_points",
		`with(turf, "points", {1, 2, 3})`:           "invalid_points",
		`with(turf, "points", many(513, v(0,0,0)))`: "too_many_points",
		`with(turf, "points", ring(0,0, 1,1, 2,2))`: "degenerate_polygon",
		`with(turf, "minZ", 6)`:                     "invalid_height_range",
		`with(both, "zones", {})`:                   "invalid_zones",
		`with(both, "zones", many(65, plaza))`:      "too_many_zones",
		`cycle`:                                     "zone_nesting_too_deep",
		`with(plaza, "attach", {})`:                 "invalid_attach",
	} {
		refusals["zones.normalize("+definition+")"] = "nil " + reason
	}
	expectEach(t, someZones+`
		local function many(count, item) local list = {} for n = 1, count do list[n] = item end return list end
		local cycle = {shape = "combo"} cycle.zones = {cycle}`, refusals)
}

func TestAHugeComboOfSharedTablesRunsOutOfBudget(t *testing.T) {
	h, _ := play(t, someZones+`local zone = turf
		for _ = 1, 4 do local list = {} for n = 1, 64 do list[n] = zone end zone = {shape = "combo", zones = list} end
		zones.bounds(zone)`)
	h.Expect("ERR a: ...instruction...")
}

func TestZonesAgreeWithTheirCopyTheirBoundsAndTheirMovedSelves(t *testing.T) {
	h, _ := play(t, someZones+`math.randomseed(12)
		local function near(size) return (math.random() * 2 - 1) * size end
		local hits = 0
		for _, zone in ipairs({plaza, ball, counter, turf, column, both}) do
			local copy = json.decode(json.encode(zones.normalize(zone)))
			assert(json.encode(zones.normalize(copy)) == json.encode(zones.normalize(zone)))
			local bounds, anchor = zones.bounds(zone), v(copy.position)
			for _ = 1, 300 do
				local point = v(bounds.x + near(bounds.radius * 1.2), bounds.y + near(bounds.radius * 1.2), near(7))
				local inside = zones.contains(zone, point)
				assert(zones.contains(copy, point) == inside)
				if inside then
					hits = hits + 1
					assert(#(point.xy - vector2(bounds.x, bounds.y)) <= bounds.radius)
					local step = v(near(1), near(1), near(1))
					assert(zones.contains(zone, point + step, {grace = #step}))
				end
				local origin, offset = v(near(500), near(500), near(50)), point - anchor
				local moved = origin + v(-offset.y, offset.x, offset.z)
				assert(zones.contains(zone, moved, {origin = origin, rotation = copy.rotation + 90}) == inside)
			end
		end
		print(hits > 200)`)
	h.Expect("a: true")
}

func TestPlayersInAZone(t *testing.T) {
	h := setup.Start(t, files{"a": someZones + onGo(`local function names(zone, options)
			local list = {}
			for n, entry in ipairs(zones.playersIn(zone, options)) do list[n] = entry.name end
			return table.concat(list, ",")
		end
		print(names(turf), names(turf, {limit = 1}), names(turf, {bucket = 0}), names(turf, {grace = 6}), names(column))
		print(zones.playersIn(turf)[1].distance, names(plaza, {origin = v(30, 30, 5), bucket = false}))
		print(zones.containsPlayer("2", turf), zones.containsPlayer(1, turf),
			zones.containsPlayer(3, turf, {bucket = 0}))
		print(zones.containsPlayer(5, turf))`)})
	for _, body := range []struct {
		name   string
		at     engine.Vector
		bucket int
	}{
		{"notch", engine.Vector{X: 15, Y: 16, Z: 2}, 0},
		{"corner", engine.Vector{X: 30, Y: 30, Z: 5}, 0},
		{"elsewhere", engine.Vector{X: 15, Y: 5, Z: 2.5}, 7},
		{"above", engine.Vector{X: 1, Y: 1, Z: 9000}, 0},
	} {
		client := h.Join(body.name)
		client.Spawn()
		h.Act(func() { _ = client.Teleport(engine.Placement{Position: &body.at, Bucket: &body.bucket}) })
	}
	h.Join("bodiless").Emit(`["go"]`)
	h.Expect("a: elsewhere,corner elsewhere corner notch,elsewhere,corner above", "a: 10.0 corner",
		"a: true false false", "a: nil position_unknown")
}

func FuzzZone(f *testing.F) {
	f.Add(`[{"position": {"x": 1, "y": 2, "z": 3}, "radius": 4, "attach": {"player": 1}}]`)
	f.Add(`[{"shape": "combo", "zones": [{"shape": "poly", "minZ": 1,
		"points": [{"x": 0, "y": 0}, {"x": 1e300, "y": 0}, {"x": 0, "y": 1}]}]}]`)
	f.Fuzz(func(t *testing.T, text string) {
		values, err := luajson.Decoder{}.DecodeArray([]byte(text))
		if err != nil || len(values) == 0 {
			return
		}
		free := func(int) {}
		zone, err := zones.Read(values[0], free)
		if err != nil {
			return
		}
		again, err := zones.Read(rt.ToValue(zone), free)
		if err != nil {
			t.Fatalf("its copy is refused: %s", err)
		}
		if zone.Contains(zone.Position, zones.Site{}, 0, free) != again.Contains(zone.Position, zones.Site{}, 0, free) {
			t.Error("its copy has another shape")
		}
	})
}

func BenchmarkZones(b *testing.B) {
	const calls = 100
	for _, call := range []struct {
		name, code string
		corners    int
	}{
		{"cylinder", `zones.contains(plaza, point)`, 3},
		{"32-corners", `zones.contains(round, point)`, 32},
		{"512-corners", `zones.contains(round, point)`, 512},
		{"playersIn-of-64", `zones.playersIn(round)`, 32},
	} {
		b.Run(call.name, func(b *testing.B) {
			h := setup.Start(b, files{"a": someZones + fmt.Sprintf(`
				local point, round = v(1, 2, 3), {shape = "poly", points = {}}
				for n = 1, %d do
					round.points[n] = {x = 9 * math.cos(n / %[1]d * 6.28), y = 9 * math.sin(n / %[1]d * 6.28)}
				end
				`, call.corners) +
				onGo(fmt.Sprintf(`for _ = 1, %d do %s end`, calls, call.code))},
				"network.maximumPlayers=64",
			)
			for n := range 63 {
				h.Join(fmt.Sprint(n)).Spawn()
			}
			ada := h.Join("ada")
			for b.Loop() {
				ada.Emit(`["go"]`)
			}
			h.Expect()
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*calls), "ns/op")
		})
	}
}
