// Package auth checks an operator's secret, and slows down those who guess.
package auth

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"maps"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// One address may fail so often at once, and then once in each period.
	failureBurst  = 10
	failurePeriod = 6 * time.Second
	maxAddresses  = 4096
	// A secret this long cannot be guessed, so others' failures never lock out its holder.
	unguessable = 32

	// CodeLife is how long a sign-in code lasts.
	CodeLife    = time.Minute
	sessionLife = 12 * time.Hour
)

// Why a guard refuses.
var (
	ErrWrong   = errors.New("wrong or missing secret")
	ErrLimited = errors.New("too many failed logins; wait a minute")
)

type digest = [sha256.Size]byte

func digestOf(secret string) digest { return sha256.Sum256([]byte(secret)) }

// passes are random secrets that expire.
type passes map[digest]time.Time

func (p passes) issue(life time.Duration) string {
	maps.DeleteFunc(p, func(_ digest, end time.Time) bool { return time.Now().After(end) })
	pass := rand.Text()
	p[digestOf(pass)] = time.Now().Add(life)
	return pass
}

func (p passes) has(pass string) bool { return time.Now().Before(p[digestOf(pass)]) }

// Guard stands for one secret, and the sessions made with it. It is safe for concurrent use.
type Guard struct {
	secret digest
	strong bool

	mutex           sync.Mutex
	failures        map[netip.Prefix]*rate.Limiter
	codes, sessions passes
}

// New makes a guard.
func New(secret string) *Guard {
	return &Guard{
		secret: digestOf(secret), strong: len(secret) >= unguessable,
		failures: map[netip.Prefix]*rate.Limiter{}, codes: passes{}, sessions: passes{},
	}
}

// Check takes the secret or a session from a HOST:PORT.
func (g *Guard) Check(from, offered string) error {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	sum := digestOf(offered)
	right := subtle.ConstantTimeCompare(sum[:], g.secret[:]) == 1
	switch {
	case offered == "":
		return ErrWrong
	case right && g.strong, g.sessions.has(offered), right && g.limiter(from).Tokens() >= 1:
		return nil
	}
	return g.fail(from)
}

func (g *Guard) fail(from string) error {
	if g.limiter(from).Allow() {
		return ErrWrong
	}
	return ErrLimited
}

// limiter gives that of an address or, for IPv6, of its network.
func (g *Guard) limiter(from string) *rate.Limiter {
	address, _ := netip.ParseAddrPort(from)
	ip := address.Addr().Unmap()
	network, _ := ip.Prefix(min(ip.BitLen(), 64))
	if g.failures[network] == nil && len(g.failures) >= maxAddresses {
		maps.DeleteFunc(g.failures, func(_ netip.Prefix, l *rate.Limiter) bool { return l.Tokens() >= failureBurst })
		if len(g.failures) >= maxAddresses {
			network = netip.Prefix{} // all the others share one
		}
	}
	if g.failures[network] == nil {
		g.failures[network] = rate.NewLimiter(rate.Every(failurePeriod), failureBurst)
	}
	return g.failures[network]
}

// NewCode gives a code that Redeem takes once.
func (g *Guard) NewCode() string {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.codes.issue(CodeLife)
}

// Redeem exchanges a code for a session.
func (g *Guard) Redeem(from, code string) (session string, err error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if !g.codes.has(code) {
		return "", g.fail(from)
	}
	delete(g.codes, digestOf(code))
	return g.sessions.issue(sessionLife), nil
}

// End ends a session.
func (g *Guard) End(session string) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	delete(g.sessions, digestOf(session))
}

// Bearer gives a request's bearer token, or "".
func Bearer(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}

// Protect lets through requests that have the secret or a session as their bearer
// token, unless a page of another origin sent them.
func (g *Guard) Protect(next http.HandlerFunc) http.Handler {
	return http.NewCrossOriginProtection().Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := g.Check(r.RemoteAddr, Bearer(r)); err != nil {
			Refuse(w, err)
			return
		}
		w.Header().Set("Cache-Control", "no-store")
		next(w, r)
	}))
}

// Refuse answers with a guard's error.
func Refuse(w http.ResponseWriter, err error) {
	if errors.Is(err, ErrLimited) {
		w.Header().Set("Retry-After", "60")
		http.Error(w, err.Error(), http.StatusTooManyRequests)
		return
	}
	w.Header().Set("WWW-Authenticate", "Bearer")
	http.Error(w, "wrong or missing token; send Authorization: Bearer with READYROOM_TOKEN, or the text of .readyroom/token", http.StatusUnauthorized)
}
