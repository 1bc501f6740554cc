package rcon

import (
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

// These are the types of packet. The protocol uses 2 for one thing in each direction.
const (
	typeOutput     = 0
	typeCommand    = 2
	typeLoginReply = 2
	typeLogin      = 3
)

const (
	// A packet's size counts its id and type, its body, and two NULs after that.
	idAndTypeBytes = 8
	overhead       = idAndTypeBytes + 2
	// maxPacketSize is the protocol's limit on a packet's size. mcrcon refuses a larger packet.
	maxPacketSize = 4096
	// bodyBytes is the longest body of a reply.
	bodyBytes = maxPacketSize - overhead
	// mcrconID is the id that the client mcrcon gives all of its commands.
	mcrconID = 0xBADC0DE
	// refusedID is the id of the reply to a login that has failed.
	refusedID = -1
)

type packet struct {
	id   int32 // chosen by the client, and repeated in the reply
	kind int32
	body string
}

// header is the start of a packet as it is sent, in little-endian order.
type header struct{ Size, ID, Kind int32 }

func readPacket(r io.Reader, maxBody int) (packet, error) {
	var head header
	if err := binary.Read(r, binary.LittleEndian, &head); err != nil {
		return packet{}, err
	}
	if head.Size < overhead || int(head.Size) > maxBody+overhead {
		return packet{}, fmt.Errorf("a packet of %d bytes; the limit is %d", head.Size, maxBody+overhead)
	}

	rest := make([]byte, head.Size-idAndTypeBytes)
	_, err := io.ReadFull(r, rest)
	return packet{id: head.ID, kind: head.Kind, body: strings.TrimRight(string(rest), "\x00")}, err
}

func (p packet) appendTo(out []byte) []byte {
	head := header{Size: int32(len(p.body) + overhead), ID: p.id, Kind: p.kind}
	out, _ = binary.Append(out, binary.LittleEndian, head) // It fails only for a type without a fixed size.
	out = append(out, p.body...)
	return append(out, 0, 0)
}

func encodeLoginReply(id int32) []byte { return packet{id: id, kind: typeLoginReply}.appendTo(nil) }

// encodeOutput splits a command's reply into packets. An empty reply is one empty packet.
func encodeOutput(id int32, text string) (out []byte) {
	for len(text) > bodyBytes {
		end := splitPoint(text, bodyBytes)
		out = packet{id: id, kind: typeOutput, body: text[:end]}.appendTo(out)
		text = text[end:]
	}
	return packet{id: id, kind: typeOutput, body: text}.appendTo(out)
}

// splitPoint returns where to split a text that is longer than limit. Clients decode each packet alone, and some
// drop a newline at its end, so the point is neither inside a character nor after a newline, if that can be helped.
func splitPoint(text string, limit int) int {
	for end := limit; end > limit-2*utf8.UTFMax; end-- {
		if utf8.RuneStart(text[end]) && text[end-1] != '\n' {
			return end
		}
	}
	return limit
}

// cutToOnePacket returns as much of a long reply as fits in a packet, with a last line that says what is missing.
func cutToOnePacket(text string) string {
	notice := fmt.Sprintf("\n[cut: this client reads one packet; readyroom exec prints all %d bytes]\n", len(text))
	return text[:splitPoint(text, bodyBytes-len(notice))] + notice
}
