// Package rcon is the Source RCON protocol over TCP, as a way into the console.
package rcon

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/console"
	"github.com/readyroom/readyroom/host/auth"
)

// The types of packet.
const (
	typeOutput     = 0
	typeCommand    = 2
	typeLoginReply = 2
	typeLogin      = 3
)

const (
	// overhead is what a packet's size counts beside its body: id, type and two NULs.
	overhead = 10
	// Clients take a body of exactly this size as the sign that more follows.
	bodyBytes = 4096

	maxConnections = 64
	loginTimeout   = 10 * time.Second
	idleTimeout    = time.Hour
	writeTimeout   = 10 * time.Second
)

type packet struct {
	id, kind int32
	body     string
}

func readPacket(r io.Reader, maxBody int) (p packet, err error) {
	var head struct{ Size, ID, Kind int32 }
	if err := binary.Read(r, binary.LittleEndian, &head); err != nil {
		return p, err
	}
	if head.Size < overhead || int(head.Size) > maxBody+overhead {
		return p, fmt.Errorf("a packet of %d bytes; the limit is %d", head.Size, maxBody+overhead)
	}
	rest := make([]byte, head.Size-8)
	_, err = io.ReadFull(r, rest)
	return packet{head.ID, head.Kind, strings.TrimRight(string(rest), "\x00")}, err
}

func (p packet) append(out []byte) []byte {
	out, _ = binary.Append(out, binary.LittleEndian, [...]int32{int32(len(p.body) + overhead), p.id, p.kind})
	return append(append(out, p.body...), 0, 0)
}

// output splits a reply. Its last body is always short, if need be empty.
func output(id int32, text string) (out []byte) {
	for ; len(text) >= bodyBytes; text = text[bodyBytes:] {
		out = packet{id, typeOutput, text[:bodyBytes]}.append(out)
	}
	return packet{id, typeOutput, text}.append(out)
}

// Server answers RCON clients.
type Server struct {
	Console *console.Console
	Guard   *auth.Guard
	Log     *zap.Logger

	mutex     sync.Mutex
	strangers []net.Conn // those that have not logged in, oldest first
}

// Serve runs until the listener is closed and ctx has ended.
func (s *Server) Serve(ctx context.Context, listener net.Listener) {
	var connections sync.WaitGroup
	defer connections.Wait()
	for ctx.Err() == nil {
		socket, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			<-time.After(100 * time.Millisecond) // such as when the process is out of files
			continue
		}
		s.setStranger(socket, true)
		connections.Go(func() {
			defer socket.Close()
			defer s.setStranger(socket, false)
			// Ending only the reads lets the reply to a quit out.
			defer context.AfterFunc(ctx, func() { _ = socket.SetReadDeadline(time.Now()) })()
			if err := s.converse(ctx, socket); err != nil && !errors.Is(err, io.EOF) {
				s.Log.Debug(fmt.Sprintf("%s: %s", socket.RemoteAddr(), err))
			}
		})
	}
}

// setStranger keeps silent connections from crowding out an operator, by dropping the oldest.
func (s *Server) setStranger(socket net.Conn, is bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.strangers = slices.DeleteFunc(s.strangers, func(other net.Conn) bool { return other == socket })
	if is {
		s.strangers = append(s.strangers, socket)
	}
	if len(s.strangers) > maxConnections {
		_ = s.strangers[0].Close()
		s.strangers = s.strangers[1:]
	}
}

func (s *Server) converse(ctx context.Context, socket net.Conn) error {
	in, maxBody, patience, loggedIn := bufio.NewReader(socket), bodyBytes, loginTimeout, false
	for {
		if err := socket.SetReadDeadline(time.Now().Add(patience)); err != nil || ctx.Err() != nil {
			return err
		}
		request, err := readPacket(in, maxBody)
		if err != nil {
			return err
		}
		var reply []byte
		var refusal error
		switch {
		case request.kind == typeLogin:
			refusal = s.Guard.Check(socket.RemoteAddr().String(), request.body)
			reply, loggedIn, maxBody, patience = packet{id: request.id, kind: typeLoginReply}.append(nil), true, console.MaxLineBytes, idleTimeout
		case !loggedIn:
			refusal = auth.ErrWrong
		case request.kind == typeCommand:
			reply = output(request.id, s.Console.ExecuteRemote(context.WithoutCancel(ctx), console.RemoteRequest{Line: request.body}, "").Text())
		default:
			reply = output(request.id, "")
		}
		if refusal != nil {
			reply = packet{id: -1, kind: typeLoginReply}.append(nil)
			if errors.Is(refusal, auth.ErrWrong) && request.kind == typeLogin && request.body != "" {
				s.Log.Warn(fmt.Sprintf("a wrong password from %s", socket.RemoteAddr()))
			}
		}
		_ = socket.SetWriteDeadline(time.Now().Add(writeTimeout)) // a closed socket fails the write too
		if _, err := socket.Write(reply); err != nil || refusal != nil {
			return errors.Join(err, refusal)
		}
		s.setStranger(socket, false)
	}
}
