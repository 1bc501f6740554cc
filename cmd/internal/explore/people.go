package explore

import (
	"cmp"
	"encoding/base32"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/cmd/internal/luatest"
	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// identifierKind is a form of identifier. Resources often pass over a player whose identifier has
// another form than they expect, so a schedule with the wrong kind tests none of their code.
type identifierKind int

const (
	plainID identifierKind = iota // sim:NAME, the default of server.join
	guidID
	steamID
	guestID
	// givenID is the identifier of someone whom explore.player describes. It is never varied.
	givenID
)

// firstSteamID is the lowest 64-bit id of a person's Steam account.
const firstSteamID = 76561197960265728

// person is someone who joins in a schedule.
type person struct {
	name, identifier string
	kind             identifierKind
}

// peopleFor returns those whom the explore files describe and two others, or six others if they describe nobody.
func peopleFor(described luatest.Description) (people []person) {
	for _, given := range described.Players {
		identifier := cmp.Or(given.Identifier, "sim:"+given.Name)
		people = append(people, person{name: given.Name, identifier: identifier, kind: givenID})
	}

	names := []string{"Ada", "Bob", "Cy", "Di", "Eve", "Fay"}
	wanted := len(people) + 2
	if len(people) == 0 {
		wanted = len(names)
	}
	for _, name := range names {
		isTaken := slices.ContainsFunc(people, func(p person) bool { return p.name == name })
		if len(people) < wanted && !isTaken {
			people = append(people, newPerson(name, plainID))
		}
	}
	return people
}

// newPerson returns a person with a made-up identifier, which is always the same for a name and kind.
func newPerson(name string, kind identifierKind) person {
	hash := fnv.New128a()
	_, _ = hash.Write([]byte(name + " makes an identifier")) // it never fails
	sum := hash.Sum(nil)

	p := person{name: name, kind: kind}
	switch kind {
	case guidID:
		sum[6] = sum[6]&0x0f | 0x40 // version 4
		sum[8] = sum[8]&0x3f | 0x80 // the usual variant
		p.identifier = fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:])
	case steamID:
		p.identifier = fmt.Sprint(firstSteamID + uint64(binary.BigEndian.Uint32(sum)>>2))
	case guestID:
		letters := base32.StdEncoding.WithPadding(base32.NoPadding).EncodeToString(sum)
		p.identifier = engine.GuestPrefix + strings.ToLower(letters)
	default:
		p.identifier = "sim:" + name
	}
	return p
}

// withKind returns the same person with another kind of identifier, unless theirs was given.
func (p person) withKind(kind identifierKind) person {
	if p.kind == givenID || kind == givenID {
		return p
	}
	return newPerson(p.name, kind)
}

// cast returns the people of a seed's schedule. In most, all have one kind of identifier, as on a real server.
func (s *survey) cast(seed uint64) []person {
	random := rand.New(rand.NewPCG(seed, castStream))
	common := oneOf(random, s.identifierKinds)
	mixed := random.IntN(4) == 0

	people := make([]person, len(s.people))
	for n, p := range s.people {
		if mixed {
			people[n] = p.withKind(oneOf(random, s.identifierKinds))
		} else {
			people[n] = p.withKind(common)
		}
	}
	return people
}

// introduction returns the person's name, with their identifier if it was made up for a reason.
func (p person) introduction() string {
	if p.kind == plainID || p.kind == givenID {
		return p.name
	}
	return fmt.Sprintf("%s (%s)", p.name, p.identifier)
}

var plainName = regexp.MustCompile(`^[A-Z]\w*$`)

// variable returns the Lua expression for the person in a saved test, where players is a table by name.
func (p person) variable() string {
	if plainName.MatchString(p.name) {
		return "players." + p.name
	}
	return "players[" + asLua(rt.String(p.name)) + "]"
}
