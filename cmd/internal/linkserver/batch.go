package linkserver

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/gamelink"
	"github.com/readyroom/readyroom/internal/text"
)

// version is that of the protocol.
const version = 1

// These limits apply to a batch from the game.
const (
	maxBatchBytes    = 4 << 20
	maxBatchMessages = 10_000
	maxSessionBytes  = 128
	maxWait          = 25 * time.Second
)

// maxProblemLength limits the text of an error, in characters, since it may quote what the game has sent.
const maxProblemLength = 300

// batch is what the game sends in one request or frame.
type batch struct {
	Version int64  `json:"version"`
	Session string `json:"session"`
	// Ack is the number of the last message that the game has had, and First is the number of Messages[0].
	Ack   int64 `json:"ack"`
	First int64 `json:"first"`
	// Messages are decoded one by one, so that a wrong one does not take the others with it.
	Messages rawMessages `json:"messages"`
	// Wait is how many seconds a POST may wait for a message.
	Wait float64 `json:"wait"`
}

// answer is a batch from the host.
type answer struct {
	Session  string           `json:"session"`
	Ack      int64            `json:"ack"`
	First    int64            `json:"first"`
	Messages []jsontext.Value `json:"messages"`
}

// invalidMessage tells the game that one of its messages was wrong, and has had no effect.
type invalidMessage struct {
	Type    string `json:"type"`
	Number  int64  `json:"number"`
	Message string `json:"message"`
}

// refusal is what the host sends in place of an answer.
type refusal struct {
	Code    string `json:"error"`
	Message string `json:"message"`
	status  int
}

func newRefusal(status int, code, message string) *refusal {
	return &refusal{Code: code, Message: text.Clean(message, maxProblemLength), status: status}
}

func unknownSession() *refusal {
	const message = "the host does not have this session; start one with a new id and a hello"
	return newRefusal(http.StatusConflict, "unknown_session", message)
}

func busy() *refusal {
	return newRefusal(http.StatusConflict, "busy", "another game is attached; try again in a second")
}

func invalidBatch(message string) *refusal {
	return newRefusal(http.StatusBadRequest, "invalid_batch", message)
}

func tooLarge() *refusal {
	message := fmt.Sprintf("a batch may have %d bytes and %d messages", maxBatchBytes, maxBatchMessages)
	return newRefusal(http.StatusRequestEntityTooLarge, "too_large", message)
}

func shuttingDown() *refusal {
	return newRefusal(http.StatusServiceUnavailable, "shutting_down", "the host is stopping; try again in a second")
}

// decoding reads JSON as the encoders of game engines write it. Text that is not Unicode gets U+FFFD.
var decoding = json.JoinOptions(
	jsontext.AllowInvalidUTF8(true),
	jsontext.AllowDuplicateNames(true),
	json.WithUnmarshalers(json.JoinUnmarshalers(
		json.UnmarshalFromFunc(readWhole[int]),
		json.UnmarshalFromFunc(readWhole[int64]),
		json.UnmarshalFromFunc(readPosition),
		json.UnmarshalFromFunc(readWhereabouts),
		json.UnmarshalFromFunc(readEmptyAs[rawMessages]('{')),
		json.UnmarshalFromFunc(readEmptyAs[[]string]('{')),
		json.UnmarshalFromFunc(readEmptyAs[[]gamelink.Whereabouts]('{')),
		json.UnmarshalFromFunc(readEmptyAs[map[string]int]('[')),
	)),
)

// encode returns the JSON of a message or a batch. A script's text that is not Unicode gets U+FFFD.
func encode(value any) (jsontext.Value, error) {
	return json.Marshal(value, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// readWhole reads a whole number, which may be written as 1.0 or 1e3.
func readWhole[T int | int64](decoder *jsontext.Decoder, into *T) error {
	const largestExact = 1 << 53
	var number float64
	if err := json.UnmarshalDecode(decoder, &number); err != nil {
		return err
	}
	if number != math.Trunc(number) || math.Abs(number) > largestExact {
		return errors.New("expected a whole number")
	}
	*into = T(number)
	return nil
}

// givenPlace is a position, or an item of a positions report, in which a coordinate that is missing is nil.
type givenPlace struct {
	Player  string   `json:"player"`
	X       *float64 `json:"x"`
	Y       *float64 `json:"y"`
	Z       *float64 `json:"z"`
	Heading *float64 `json:"heading"`
}

// readWhereabouts reads where a body is. It refuses a missing coordinate, which would otherwise pass for 0.
func readWhereabouts(decoder *jsontext.Decoder, into *gamelink.Whereabouts) error {
	var given givenPlace
	if err := json.UnmarshalDecode(decoder, &given); err != nil {
		return err
	}
	if given.X == nil || given.Y == nil || given.Z == nil {
		return errors.New("expected the numbers x, y and z")
	}
	*into = gamelink.Whereabouts{Player: given.Player, X: *given.X, Y: *given.Y, Z: *given.Z, Heading: given.Heading}
	return nil
}

// readPosition reads a position, which must have all three coordinates.
func readPosition(decoder *jsontext.Decoder, into *engine.Vector) error {
	var at gamelink.Whereabouts
	err := readWhereabouts(decoder, &at)
	*into = engine.Vector{X: at.X, Y: at.Y, Z: at.Z}
	return err
}

// readEmptyAs returns a function that takes {} for an empty list, or [] for an empty object. Lua has one value
// for both.
func readEmptyAs[T any](opening jsontext.Kind) func(*jsontext.Decoder, *T) error {
	return func(decoder *jsontext.Decoder, _ *T) error {
		if decoder.PeekKind() != opening {
			return errors.ErrUnsupported // This has the value read in the usual way.
		}
		if _, err := decoder.ReadToken(); err != nil {
			return err
		}
		closing, err := decoder.ReadToken()
		if err == nil && closing.Kind() != '}' && closing.Kind() != ']' {
			return errors.New("a list and an object may stand for each other only when they are empty")
		}
		return err
	}
}

// rawMessages is a list that stops being read as soon as it is too long.
type rawMessages []jsontext.Value

var errTooManyMessages = errors.New("too many messages")

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (m *rawMessages) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	opening, err := decoder.ReadToken()
	switch {
	case err != nil || opening.Kind() == 'n':
		return err
	case opening.Kind() != '[':
		return errors.New("expected a list")
	}

	*m = nil
	for decoder.PeekKind() != ']' {
		if len(*m) == maxBatchMessages {
			return errTooManyMessages
		}
		message, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		*m = append(*m, message.Clone())
	}
	_, err = decoder.ReadToken()
	return err
}

// decode reads a batch or a message. Its error names the field that is wrong, in JSON's terms and not in Go's.
func decode(data []byte, into any) error {
	err := json.Unmarshal(data, into, decoding)
	if malformed, isMalformed := errors.AsType[*jsontext.SyntacticError](err); isMalformed {
		return fmt.Errorf("not JSON, at byte %d: %w", malformed.ByteOffset, malformed.Err)
	}
	wrong, isWrong := errors.AsType[*json.SemanticError](err)
	if !isWrong {
		return err
	}

	field := strings.TrimPrefix(string(wrong.JSONPointer), "/")
	switch {
	case field == "":
		return errors.New("expected an object")
	case wrong.Err != nil:
		return fmt.Errorf("%s: %w", field, wrong.Err)
	}
	return fmt.Errorf("%s: it has the wrong type", field)
}

// decodeReport reads any message of the game but its hello.
func decodeReport(message jsontext.Value) (*gamelink.Report, error) {
	var report gamelink.Report
	if err := decode(message, &report); err != nil {
		return nil, err
	}
	// These values are kept as JSON, so their text has not been mended yet.
	for _, value := range []*jsontext.Value{&report.Args, &report.Result} {
		if len(*value) > 0 {
			_ = value.Format(decoding) // It has just been read with these options.
		}
	}
	return &report, nil
}

// parseBatch reads and checks the envelope of a batch.
func parseBatch(data []byte) (*batch, *refusal) {
	var b batch
	err := decode(data, &b)
	isOtherVersion := b.Version != version && (b.Version != 0 || err == nil)
	switch {
	case isOtherVersion:
		message := fmt.Sprintf("version: this host speaks version %d", version)
		return nil, newRefusal(http.StatusBadRequest, "unsupported_version", message)
	case errors.Is(err, errTooManyMessages):
		return nil, tooLarge()
	case err != nil:
		return nil, invalidBatch(err.Error())
	case b.Session == "" || len(b.Session) > maxSessionBytes:
		return nil, invalidBatch(fmt.Sprintf("session: expected an id of 1 to %d bytes", maxSessionBytes))
	case b.Ack < 0:
		return nil, invalidBatch("ack: it must not be negative")
	case b.First < 1 && len(b.Messages) > 0:
		return nil, invalidBatch("first: messages are numbered from 1")
	case b.Wait < 0:
		return nil, invalidBatch("wait: it must not be negative")
	}
	return &b, nil
}

// waitTime returns how long the answer to a POST may be held back.
func (b *batch) waitTime() time.Duration {
	return time.Duration(min(b.Wait, maxWait.Seconds()) * float64(time.Second))
}

// hello returns the hello of a batch that starts a session, and nil for any other batch.
func (b *batch) hello() (*gamelink.Hello, error) {
	if b.First != 1 || b.Ack != 0 || len(b.Messages) == 0 {
		return nil, nil
	}
	var message struct {
		Type string `json:"type"`
		gamelink.Hello
	}
	if err := decode(b.Messages[0], &message); err != nil {
		return nil, err
	}
	if message.Type != "hello" {
		return nil, errors.New("type: message 1 of a session must be a hello")
	}
	return &message.Hello, nil
}
