package stdlib

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io"
	mathrand "math/rand/v2"
	"strings"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	maxRandomBytes = 64 << 10

	// A call spends cryptoCallCost instructions, and one more for each byte that it reads or makes.
	cryptoCallCost = 200

	errBase64 = rt.Reason("invalid_base64")
)

func defineCrypto(a API) {
	use := a.Needing("crypto.use")
	use.Define(randomBytes, "Open77.crypto.randomBytes")
	use.Define(sha256Of, "Open77.crypto.sha256")
	use.Define(hmacSHA256Of, "Open77.crypto.hmacSha256")
	use.Define(equalInConstantTime, "Open77.crypto.equal")
	use.Define(encodeBase64, "Open77.crypto.base64Encode")
	use.Define(decodeBase64, "Open77.crypto.base64Decode")

	definePasswords(a)
	defineTickets(a)
}

// randomSource is where a host's secrets come from.
type randomSource struct{ io.Reader }

// newRandomSource returns the system's source or, for a simulated host, a stream that follows from the seed.
func newRandomSource(h *engine.Host) randomSource {
	if !h.Simulated {
		return randomSource{rand.Reader}
	}
	seed := sha256.Sum256(fmt.Append(nil, h.Config.Simulation.Seed))
	return randomSource{mathrand.NewChaCha8(seed)}
}

// secretBytes returns bytes that nobody can predict, unless the host is simulated.
func secretBytes(h *engine.Host, count int) []byte {
	data := make([]byte, count)
	_, _ = io.ReadFull(engine.SharedFrom(h, newRandomSource), data) // Neither source fails.
	return data
}

// encoded returns bytes in the encoding that the call's nth argument names, or else in the fallback.
func encoded(t *rt.Thread, data []byte, n int, fallback string) string {
	switch t.OptionalStringArg(n, fallback) {
	case "raw":
		return string(data)
	case "hex":
		return hex.EncodeToString(data)
	case "base64":
		return base64.StdEncoding.EncodeToString(data)
	case "base64url":
		return base64.RawURLEncoding.EncodeToString(data)
	}
	// The value is not quoted, since arguments in the wrong order would put a secret here.
	t.ArgError(n, `"raw", "hex", "base64" or "base64url" expected`)
	return ""
}

func randomBytes(t *rt.Thread, i *engine.Instance, count int) string {
	if count < 1 || count > maxRandomBytes {
		t.ArgError(1, "the count must be from 1 to %d", maxRandomBytes)
	}
	t.Charge(cryptoCallCost + count)
	return encoded(t, secretBytes(i.Host, count), 2, "raw")
}

func sha256Of(t *rt.Thread, data string) string {
	t.Charge(cryptoCallCost + len(data))
	digest := sha256.Sum256([]byte(data))
	return encoded(t, digest[:], 2, "hex")
}

func hmacSHA256Of(t *rt.Thread, key, data string) string {
	t.Charge(2*cryptoCallCost + len(key) + len(data)) // An HMAC is two hashes.
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(data))
	return encoded(t, mac.Sum(nil), 3, "hex")
}

// equalInConstantTime is false for anything but two strings, so that a missing header never equals a secret.
func equalInConstantTime(t *rt.Thread, a, b rt.Value) bool {
	first, firstIsText := a.Text()
	second, secondIsText := b.Text()
	t.Charge(len(first) + len(second))
	return firstIsText && secondIsText && subtle.ConstantTimeCompare([]byte(first), []byte(second)) == 1
}

func encodeBase64(t *rt.Thread, data string, forURL *bool) string {
	encoding := base64.StdEncoding
	if orDefault(forURL, false) {
		encoding = base64.RawURLEncoding
	}
	t.Charge(len(data))
	t.CheckResult(encoding.EncodedLen(len(data)))
	return encoding.EncodeToString([]byte(data))
}

func decodeBase64(t *rt.Thread, text string, forURL *bool) (string, error) {
	encoding := base64.RawStdEncoding
	if orDefault(forURL, false) {
		encoding = base64.RawURLEncoding
	}
	t.Charge(len(text))
	data, err := encoding.DecodeString(strings.TrimRight(text, "=\r\n"))
	if err != nil {
		return "", errBase64
	}
	return string(data), nil
}
