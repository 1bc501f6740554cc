package rcon

import (
	"encoding/binary"
	"fmt"
	"io"
	"strings"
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
	// bodyBytes is the longest body of a reply. Clients take a body of exactly this size to mean that more follows.
	bodyBytes = 4096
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

// encodeOutput splits a command's reply into packets. The last body is always short, even if it must be empty.
func encodeOutput(id int32, text string) (out []byte) {
	for len(text) >= bodyBytes {
		out = packet{id: id, kind: typeOutput, body: text[:bodyBytes]}.appendTo(out)
		text = text[bodyBytes:]
	}
	return packet{id: id, kind: typeOutput, body: text}.appendTo(out)
}
