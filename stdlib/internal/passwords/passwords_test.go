package passwords

import (
	"reflect"
	"strings"
	"testing"
)

// reference is the hash of "password" in the tests of Argon2's reference implementation.
const reference = "$argon2id$v=19$m=65536,t=2,p=1$c29tZXNhbHQ$CTFhFdXPJO1aFaMaO6Mm5c8y7cJHAph8ArZWb2GRPPc"

func TestTheReferenceVector(t *testing.T) {
	made := New("password", []byte("somesalt"), Cost{MemoryKiB: 65536, Passes: 2, Lanes: 1})
	if made.String() != reference {
		t.Errorf("got %s", made)
	}
	parsed, err := Parse(reference)
	if err != nil || !parsed.Matches("password") || parsed.Matches("Password") {
		t.Errorf("the vector does not verify: %v", err)
	}
}

func TestParseRefusesWhatIsMalformedOrCostly(t *testing.T) {
	for _, change := range [][2]string{
		{"argon2id", "argon2i"},
		{"v=19", "v=16"},
		{"m=65536", "m=131073"},
		{"m=65536", "m=7"},
		{"m=65536", "m=4294967304"},
		{"t=2", "t=0"},
		{"t=2", "t=9"},
		{"m=65536,t=2", "m=8,t=11"},
		{"p=1", "p=0"},
		{"p=1", "p=9"},
		{"p=1", "p=257"},
		{"c29tZXNhbHQ", "c29t"},
		{"c29tZXNhbHQ", "c29tZXNhbHQxx"},
		{"CTFhFdXPJO1aFaMaO6Mm5c8y7cJHAph8ArZWb2GRPPc", ""},
		{"PPc", "PPc\n"},
	} {
		if _, err := Parse(strings.Replace(reference, change[0], change[1], 1)); err == nil {
			t.Errorf("a hash with %q is accepted", change[1])
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(reference)
	f.Add(New("", []byte("somesalt"), LowestCost()).String())
	f.Fuzz(func(t *testing.T, text string) {
		hash, err := Parse(text)
		if err != nil {
			return
		}
		again, err := Parse(hash.String())
		if err != nil || !reflect.DeepEqual(again, hash) {
			t.Fatalf("%q comes back as %q: %v", text, again, err)
		}
		if hash.cost.MemoryKiB < 256 && hash.Matches("not the password of any seed") {
			t.Fatalf("%q matches a wrong password", text)
		}
	})
}

func BenchmarkStandardCost(b *testing.B) {
	for b.Loop() {
		New("password", []byte("somesalt"), StandardCost())
	}
}
