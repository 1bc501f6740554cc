package luajson_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/readyroom/readyroom/internal/lua/luajson"
	rt "github.com/readyroom/readyroom/runtime"
)

func decode(t rapid.TB, text string) *rt.Table {
	v, err := luajson.Decoder{}.Decode([]byte(text))
	if err != nil {
		t.Fatalf("%s: %s", text, err)
	}
	table, _ := rt.AsTable(v)
	return table
}

func encode(t rapid.TB, v rt.Value) string {
	text, err := luajson.Encoder{MaxBytes: math.MaxInt}.Append(nil, v)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// An object that is read again may get a cached shape. It must still equal a table that was
// filled key by key, in its contents, its weight and what it costs to grow.
func TestObjectsAreAlikeWithOrWithoutTheCache(t *testing.T) {
	// "Aa" and "BB" have the same hash.
	names := strings.Fields("Aa BB AaAa AaBB BBAa a b c d e f 1 é __index \\n \\\\n " + strings.Repeat("long", 12))
	rapid.Check(t, func(t *rapid.T) {
		keys := rapid.SliceOfN(rapid.SampledFrom(names), 0, 12).Draw(t, "keys")
		null := rapid.IntRange(0, 30).Draw(t, "null")
		for range 3 {
			want := rt.NewTable(0, len(keys))
			var members []string
			for n, key := range keys {
				value := rt.Int(n)
				if n == null {
					value = rt.Nil
				}
				want.SetField(key, value)
				if n == null {
					want.SetNull(rt.String(key))
				}
				members = append(members, fmt.Sprintf("%q:%s", key, encode(t, value)))
			}
			got := decode(t, "{"+strings.Join(members, ",")+"}")
			describe := func(table *rt.Table) string {
				before := fmt.Sprint(encode(t, table.Value()), rt.Weigh(table.Value()), table.Slots())
				grown := table.Set(rt.String("added"), rt.Int(1))
				return fmt.Sprint(before, " ", grown, encode(t, table.Value()), rt.Weigh(table.Value()))
			}
			if got, want := describe(got), describe(want); got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	})
}

func TestObjectsThatShareKeysChangeAlone(t *testing.T) {
	const object = `{"a":1,"bb":2}`
	list := decode(t, "["+strings.Repeat(object+",", 3)+object+"]")
	third, _ := rt.AsTable(list.Items()[2])
	third.SetField("a", rt.Nil)
	third.SetField("c", rt.Int(3))
	const want = `[{"a":1,"bb":2},{"a":1,"bb":2},{"bb":2,"c":3},{"a":1,"bb":2}]`
	if got := encode(t, list.Value()); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// The gateway uses a frame's bytes again as soon as they are decoded.
func TestValuesKeepNoPartOfTheText(t *testing.T) {
	const text = `[{"name":"Ada"},{"name":"Grace"},{"name":null}]`
	data := []byte(text)
	v, err := luajson.Decoder{}.Decode(data)
	clear(data)
	if got := encode(t, v); err != nil || got != text {
		t.Errorf("got %s, %v", got, err)
	}
}

// The first string is a backslash and an n, which is just how the second is written.
func TestEscapesAreNotMistakenForCachedText(t *testing.T) {
	text := "[" + strings.Repeat(`{"\\n":"\\n"},`, 3) + `{"\n":"\n"}]`
	if got := encode(t, decode(t, text).Value()); got != text {
		t.Errorf("got %s, want %s", got, text)
	}
}
