package quake3

import (
	"slices"
	"strings"
	"testing"
)

// Whatever a player calls themselves and types, the parser finds that one line, and is left ready for the next.
func FuzzChatHasOneAuthor(f *testing.F) {
	f.Add("Bob: !ready", "hello")
	f.Add("\x19(Bob^7\x19", "a: b")
	f.Add("Exit: x\n", "ClientDisconnect: 0\n")
	f.Fuzz(func(t *testing.T, name, text string) {
		for _, records := range [][]string{chat(name, text), teamChat(name, text)} {
			p := parser{marker: testMarker}
			events := slices.Concat(p.parse(records[0]), p.parse(records[1]), p.parse(began(3)))
			if !slices.Equal(events, []any{said{name: name, text: text}, clientBegan{3}}) {
				t.Errorf("%q gave %#v", records, events)
			}
		}
	})
}

// No output makes the driver panic, or send anything but whole blocks with balanced quotes.
func FuzzAnyOutput(f *testing.F) {
	f.Add(userinfo(1, "Ada", teamRed) + "|ClientConnect: 1\n|ClientBegin: 1\n|Kill: 99 1 2: a by MOD_X\n")
	f.Add("ClientBegin: 64\n|ClientConnect: 63\n|Exit: x\n|red:1  blue:2\n|say: Ada: /x\"\n|Ada^7\x19: ")
	f.Fuzz(func(t *testing.T, output string) {
		g := startStandIn(t, "baseoa", "")
		g.joins(0, "Ada")
		g.prints(strings.Split(output, "|")...)
		for _, command := range g.settle() {
			if strings.Count(command, `"`)%2 != 0 || len(command) > maxCommandBytes {
				t.Errorf("the game ran %q", command)
			}
		}
	})
}

func FuzzChatLinesAreSafe(f *testing.F) {
	f.Add("a\"; quit\r\nquit ＂ 100%")
	f.Add(strings.Repeat("é日 ", 200) + strings.Repeat("x", 300))
	f.Fuzz(func(t *testing.T, text string) {
		for _, line := range chatLines(text) {
			if _, isSafe := quote(line); !isSafe || line == "" || len(line) > maxLineBytes {
				t.Errorf("got the line %q", line)
			}
		}
	})
}

func TestTextIsSpeltInASCII(t *testing.T) {
	got := chatLines("Zoë’s “café” — 50%…\n\n日本")
	if want := []string{"Zoe's 'cafe' - 50 pct...", "??"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func BenchmarkParse(b *testing.B) {
	records := append(chat("Ada", "!ready"), userinfo(1, "Bob", teamRed), "Item: 1 weapon_railgun\n",
		"Kill: 0 1 10: Ada killed Bob by MOD_RAILGUN\n")
	p := parser{marker: testMarker}
	for n := 0; b.Loop(); n++ {
		p.parse(records[n%len(records)])
	}
}
