package stdlib_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/internal/datafiles"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/enginetest"
)

// inFolder is the setup of a host whose resources all have their files in dir.
func inFolder(dir string) enginetest.Setup {
	s := setup
	s.Prepare = func(public *host.Host) {
		h := engine.Behind(public)
		datafiles.SetLocator(h, func(*catalog.Bundle) (string, error) { return dir, nil })
	}
	return s
}

// listOf gives a JSON list of so many copies of item, which may use its number.
func listOf(count int, item string) string {
	items := make([]string, count)
	for n := range items {
		items[n] = fmt.Sprintf(item, n)
	}
	return "[" + strings.Join(items, ",") + "]"
}

func TestHonestWorkFitsInALoad(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "data"), 0o700); err != nil {
		t.Fatal(err)
	}
	items := listOf(50_000,
		`{"id":%[1]d,"name":"item %[1]d","tags":["rare","tool"],"price":12.5,"at":{"x":1.5,"y":2.5,"z":3}}`)
	for name, text := range map[string]string{
		"items.json":          items,
		"points.json":         listOf(270_000, `{"x":%d,"y":2}`),
		"data/saved.json":     items,
		"data/commented.json": "// Prices\n" + listOf(50_000, `{"id":%d,"about":"`+strings.Repeat("word ", 16)+`",}`),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for name, c := range map[string]struct {
		source, want string
		most         int64 // instructions, in millions
	}{
		"sort": {`
			local records = {}
			for i = 1, 200000 do records[i] = { team = i * 7 % 10, score = i * 7919 % 200003 } end
			table.sort(records, function(a, b)
				if a.team ~= b.team then return a.team < b.team end
				return a.score > b.score
			end)
			print(records[1].team, records[#records].team)`, "0 9", 200},
		"append": {`
			local s, line = "", ("x"):rep(100)
			for _ = 1, 10000 do s = s .. line end
			print(#s)`, "1000000", 250},
		"drain": {`
			local queue, sum = {}, 0
			for i = 1, 30000 do queue[i] = i end
			while #queue > 0 do sum = sum + table.remove(queue, 1) end
			print(sum)`, "450015000", 1},
		"write": {`
			for i = 1, 3500 do assert(Open77.io.writeJson("players/" .. i .. ".json", { id = i })) end
			print(#Open77.io.list("players"))`, "3500", 150},
		"decode":       {`print(#json.decode(LoadResourceFile("a", "items.json")))`, "50000", 50},
		"decodeSmall":  {`print(#json.decode(LoadResourceFile("a", "points.json")))`, "270000", 50},
		"readJson":     {`print(#Open77.io.readJson("saved.json"))`, "50000", 50},
		"readComments": {`print(#Open77.io.readJson("commented.json"))`, "50000", 100},
	} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() && c.most > 150 {
				t.Skip("it copies 5 GB")
			}
			h := inFolder(dir).Start(t, files{"a": c.source})
			h.Expect("a: " + c.want)
			a := h.Resource("a")
			if a.Instructions > c.most*1_000_000 {
				t.Errorf("it took %d instructions, want at most %d million", a.Instructions, c.most)
			}
		})
	}
}

func TestTheScriptsOfALoadShareItsBudget(t *testing.T) {
	const manifest = `server_script "first.lua" server_script "second.lua"`
	count := func(to int) string { return fmt.Sprintf(`for _ = 1, %d do end print("counted")`, to) }
	for _, c := range []struct {
		first, second string
		want          []string
	}{
		{count(400_000), count(400_000), []string{"a: counted", "a: counted"}},
		{count(600_000), count(600_000), []string{"a: counted", "ERR a: ...second.lua:1: ...while loading; raise..."}},
		{count(990_000), count(90_000), []string{"a: counted", "a: counted"}},
		{`require("module")`, count(600_000), []string{"a: counted", "ERR a: ...second.lua:1: ...while loading..."}},
		{`while true do pcall(exports.b.count) end`, count(1), []string{"ERR a: ...while loading..."}},
		{
			`AddEventHandler("onResourceStart", function() ` + count(200_000) + ` end)`, count(1),
			[]string{"a: counted", "ERR a: ...(100000 instructions without a Wait)"},
		},
	} {
		h := setup.Start(t, files{
			"a/open77.lua": manifest + ` dependency "b"`, "a/first.lua": c.first, "a/second.lua": c.second,
			"a/module.lua": count(600_000), "b": `exports("count", function() for _ = 1, 50000 do end end)`,
		}, "limits.instructions=100000", "limits.loadInstructions=1000000")
		h.Expect(c.want...)
	}
}
