package rcon

import (
	"bytes"
	"strings"
	"testing"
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

func TestAReplyEndsWithAShortPacket(t *testing.T) {
	for _, size := range []int{0, 1, bodyBytes - 1, bodyBytes, bodyBytes + 1, 3 * bodyBytes} {
		text := strings.Repeat("x", size)
		stream := bytes.NewReader(encodeOutput(5, text))
		got := ""
		for more := true; more; {
			part, err := readPacket(stream, bodyBytes)
			if err != nil || part.id != 5 {
				t.Fatal(size, part.id, err)
			}
			got += part.body
			more = len(part.body) == bodyBytes
		}
		if got != text || stream.Len() > 0 {
			t.Errorf("%d bytes come as %d, with %d more", size, len(got), stream.Len())
		}
	}
}
