package arena_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/host/arena"
)

func TestAMapIsCheckedAsItIsRead(t *testing.T) {
	const box = `{"min": {"x": 50, "y": 50, "z": 0}, "max": {"x": 90, "y": 90, "z": 64}},`
	const good = "\ufeff" + `{"width": 400, "depth": 400,` + "\r\n" +
		`"boxes": [` + box + `], "spawns": [{"position": {"x": 0, "y": 0}}]}`

	// Each case changes one text of the good map. An empty problem means that the map loads.
	cases := []struct{ from, to, problem string }{
		{"", "", ""},
		{box, strings.Repeat(box, 1024), ""},
		{box, strings.Repeat(box, 1025), "boxes: the limit is 1024"},
		{`"x": 90`, `"x": 40`, "boxes[0]: min must be below max"},
		{`"x": 0, "y": 0`, `"x": 60, "y": 60`, "spawns[0]: a player there would be in a box"},
		{`"x": 0, "y": 0`, `"x": 195`, "spawns[0]"},
		{`"depth": 400`, `"depth": 1e9`, "map.json:1: depth"},
		{`"depth": 400,`, "", "width and depth"},
		{`"depth"`, `"version": 2, "depth"`, "version"},
		{`"spawns"`, `"spawn"`, `map.json:2: unknown key "spawn"; did you mean "spawns"?`},
	}
	for _, c := range cases {
		path := filepath.Join(t.TempDir(), "map.json")
		if err := os.WriteFile(path, []byte(strings.Replace(good, c.from, c.to, 1)), 0o600); err != nil {
			t.Fatal(err)
		}

		_, err := arena.LoadMap(path)
		switch {
		case c.problem == "" && err != nil:
			t.Errorf("with %.40s: %v", c.to, err)
		case c.problem != "" && (err == nil || !strings.Contains(err.Error(), c.problem)):
			t.Errorf("with %.40s: got %v, want %s", c.to, err, c.problem)
		}
	}
}
