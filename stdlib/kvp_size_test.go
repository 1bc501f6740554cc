package stdlib_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/host/store"
	"github.com/readyroom/readyroom/internal/storage"
)

func openStore(t testing.TB, path string) *storage.Store {
	opened, err := store.Open(path, func(err error) { t.Error(err) })
	if err != nil {
		t.Fatal(err)
	}
	return (*storage.Store)(opened)
}

// fullStore gives the file of a store in which resource "a" has so many keys, of 250 bytes with their values.
func fullStore(t testing.TB, keys int) string {
	path := filepath.Join(t.TempDir(), storage.FileName)
	s := openStore(t, path)
	value := []byte("s" + strings.Repeat("v", 236))
	for n := range keys {
		s.Put("kvp/a", fmt.Sprintf("player:%06d", n), value)
	}
	s.Commit()
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEveryKVPCallWorksAtTheDefaultLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("it stores 250,000 keys")
	}
	s := setup
	s.Store = (*host.Store)(openStore(t, fullStore(t, 249_999)))
	h := s.Start(t, files{"a": `local kvp = Open77.kvp
		print(kvp.set("last", 1), kvp.set("more", 1))
		for _ = 1, 1000 do
			assert(#kvp.keys("player:12345") == 10 and #kvp.find("", 5) == 5 and kvp.clear("none") == 0)
		end
		print(#kvp.keys(), kvp.clear("player:1"), kvp.clear())`})
	h.Expect("a: true false entry_quota_exceeded", "a: 250000 100000 150000")
	h.Close()
	if err := s.Store.Close(); err != nil {
		t.Error(err)
	}
}

func TestAValueMayShrinkUnderALoweredLimit(t *testing.T) {
	s := stored()
	for n := range 20 {
		(*storage.Store)(s.Store).PutNow("kvp/a", fmt.Sprint(n), []byte("s"+strings.Repeat("v", 65536)))
	}
	s.Settings = []string{"limits.kvpMiB=1", "limits.kvpKeys=5"}
	h := s.Start(t, files{"a": `local kvp = Open77.kvp
		print(#kvp.keys(), kvp.set("1", "short"), (kvp.set("1", "longer")))`})
	said := h.Said()
	hosttest.ExpectLines(t, said[len(said)-1:], "a: 20 true false")
}

func TestASecondHostOnAnOpenStoreSeesWhatTheFirstStored(t *testing.T) {
	s := setup
	s.Store = (*host.Store)(openStore(t, filepath.Join(t.TempDir(), storage.FileName)))
	t.Cleanup(func() { _ = s.Store.Close() })
	s.Start(t, files{"a": `Open77.access.ban("bob") Open77.kvp.set("k", 1)`}).Close()
	h := s.Start(t, files{"a": `print(Open77.kvp.get("k"))`})
	h.Expect("a: 1")
	hosttest.ExpectLines(t, []string{h.Join("bob").Gone}, "banned...")
}

func TestAnUnreadableBanAdmitsNobody(t *testing.T) {
	s := stored()
	(*storage.Store)(s.Store).PutNow("access/bans", "bob", []byte("{"))
	hosttest.ExpectLines(t, []string{s.Start(t, files{}).Join("bob").Gone}, "store_damaged...")
}

func TestJSONWithAByteOrderMark(t *testing.T) {
	h, _ := play(t, `local text = "\239\187\191" .. '{"a":1}'
		print(json.decode(text).a, (json.decode(" " .. text)))`)
	h.Expect("a: 1 nil")
}

func BenchmarkKVPBySize(b *testing.B) {
	for _, keys := range []int{1000, 249_000} {
		path := fullStore(b, keys)
		b.Run(fmt.Sprint(keys, "/start"), func(b *testing.B) {
			for b.Loop() {
				s := setup
				s.Store = (*host.Store)(openStore(b, path))
				h := s.Start(b, files{})
				err := h.ReadStore()
				h.Close()
				if err := errors.Join(err, s.Store.Close()); err != nil {
					b.Fatal(err)
				}
			}
		})
		for _, call := range []struct{ name, code string }{
			{"keys-10", `kvp.keys("player:00012")`},
			{"find-10", `kvp.find("player:00012")`},
			{"set-clear-10", `for n = 1, 10 do kvp.set("new:" .. n, n) end kvp.clear("new:")`},
			{"keys-all", `kvp.keys()`},
			{"find-1000", `kvp.find("", 1000)`},
		} {
			b.Run(fmt.Sprint(keys, "/", call.name), func(b *testing.B) {
				s := setup
				s.Store = (*host.Store)(openStore(b, path))
				s.Settings = []string{"limits.hitchMilliseconds=60000"}
				b.Cleanup(func() { _ = s.Store.Close() })
				h := s.Start(b, files{"a": `local kvp = Open77.kvp kvp.stats() ` + onGo(call.code)})
				ada := h.Join("ada")
				for b.Loop() {
					ada.Emit(`["go"]`)
				}
				h.Expect()
			})
		}
	}
}
