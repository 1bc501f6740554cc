package rcon

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzPacket(f *testing.F) {
	f.Add(packet{id: 7, kind: typeLogin, body: "secret"}.appendTo(nil))
	f.Add([]byte("\xff\xff\xff\x7f\x00\x00\x00\x00\x00\x00\x00\x00"))
	f.Add([]byte("GET / HTTP/1.1\r\n\r\n"))

	const maxBody = 64
	f.Fuzz(func(t *testing.T, data []byte) {
		read, err := readPacket(bytes.NewReader(data), maxBody)
		if err != nil {
			return
		}
		// A packet that came without its two NULs is that much longer when it is written.
		again, err := readPacket(bytes.NewReader(read.appendTo(nil)), maxBody+2)
		if err != nil || again != read {
			t.Fatalf("%+v comes back as %+v, %v", read, again, err)
		}
	})
}

func TestEachPacketOfAReplyIsWithinTheLimitAndDecodesAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"x", "é", "語", "🎮", "y\n"}
	texts := []string{"", strings.Repeat("x", bodyBytes), strings.Repeat("x", bodyBytes+1)}
	for range 100 {
		var text strings.Builder
		for range random.IntN(6000) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		texts = append(texts, text.String())
	}

	for _, text := range texts {
		stream := bytes.NewReader(encodeOutput(5, text))
		got := ""
		for more := true; more; {
			part, err := readPacket(stream, 4096-overhead)
			if err != nil || part.id != 5 || !utf8.ValidString(part.body) {
				t.Fatalf("a packet of a reply of %d bytes is %+v, %v", len(text), part, err)
			}
			got += part.body
			more = stream.Len() > 0
			if more && strings.HasSuffix(part.body, "\n") {
				t.Fatal("a reply is split after a newline")
			}
		}
		if got != text {
			t.Errorf("%d bytes come as %d", len(text), len(got))
		}
	}
}
