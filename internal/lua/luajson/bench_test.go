package luajson_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/internal/lua/luajson"
)

// payload is a kind of JSON text. Its samples differ, so that no cache can hold all that is in them.
type payload struct {
	name    string
	samples [][]byte
}

// payloads returns arrays of about 10 KB.
func payloads() []payload {
	random := rand.New(rand.NewPCG(1, 2))
	kind := func(name string, item func() string) payload {
		samples := make([][]byte, 64)
		for n := range samples {
			var items []string
			for size := 0; size < 10_000; size += len(items[len(items)-1]) + 1 {
				items = append(items, item())
			}
			samples[n] = []byte("[" + strings.Join(items, ",") + "]")
		}
		return payload{name, samples}
	}
	return []payload{
		kind("records", func() string {
			const format = `{"id":%d,"name":"Player %d","ready":true,` +
				`"position":{"x":%.1f,"y":%.2f,"z":3},"tags":["a","b"]}`
			return fmt.Sprintf(format, random.IntN(9999), random.IntN(9999), random.Float64()*99, random.Float64()*-99)
		}),
		kind("long-strings", func() string { return `"` + strings.Repeat("Meet me at the bridge. ", 40) + `"` }),
		kind("escapes", func() string { return `"` + strings.Repeat(`She said \"go\".\n`, 8) + `"` }),
		kind("non-ascii", func() string { return `"` + strings.Repeat("Привет, 世界! Déjà vu. ", 4) + `"` }),
		kind("floats", func() string { return fmt.Sprint(random.NormFloat64() * 1000) }),
		kind("integers", func() string { return fmt.Sprint(random.Int64() >> random.IntN(64)) }),
		kind("deep", func() string { return strings.Repeat(`{"in":[`, 30) + "1" + strings.Repeat("]}", 30) }),
		kind("unique-keys", func() string {
			return fmt.Sprintf(`{"k%x":1,"k%x":2,"k%x":3}`, random.Uint32(), random.Uint32(), random.Uint32())
		}),
	}
}

func BenchmarkDecode(b *testing.B) {
	for _, payload := range payloads() {
		b.Run(payload.name, func(b *testing.B) {
			b.SetBytes(int64(len(payload.samples[0])))
			for n := 0; b.Loop(); n++ {
				if _, err := (luajson.Decoder{}).Decode(payload.samples[n%len(payload.samples)]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkEncode(b *testing.B) {
	for _, payload := range payloads() {
		b.Run(payload.name, func(b *testing.B) {
			b.SetBytes(int64(len(payload.samples[0])))
			v, err := luajson.Decoder{}.Decode(payload.samples[0])
			var out []byte
			for b.Loop() && err == nil {
				out, err = luajson.Encoder{MaxBytes: math.MaxInt}.Append(out[:0], v)
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
