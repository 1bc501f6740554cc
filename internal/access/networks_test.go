package access_test

import (
	"errors"
	"fmt"
	"net/netip"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/readyroom/readyroom/internal/access"
	"github.com/readyroom/readyroom/internal/storage"
)

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func networkNumber(n int) netip.Prefix {
	return netip.PrefixFrom(netip.AddrFrom4([4]byte{10, byte(n >> 16), byte(n >> 8), byte(n)}), 32)
}

func TestANetworkIsRefusedExactlyWhileABanCoversIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		store := storage.Memory()
		list := access.OpenList(store)
		now := epoch
		guests := rapid.SampledFrom([]string{"guest:a", "guest:b", "guest:c"})
		networks := rapid.SampledFrom([]netip.Prefix{{}, networkNumber(1), networkNumber(2)})

		ban := func(t *rapid.T) {
			target := access.Target{Identifier: guests.Draw(t, "guest"), Network: networks.Draw(t, "network")}
			list.Ban(target, "", now, time.Duration(rapid.IntRange(0, 3).Draw(t, "hours"))*time.Hour)
		}
		unban := func(t *rapid.T) { list.Unban(guests.Draw(t, "guest")) }
		undone := func(t *rapid.T) {
			_ = store.Try(func() error {
				unban(t)
				ban(t)
				return errors.New("the script failed")
			})
		}
		check := func(t *rapid.T) {
			for _, network := range []netip.Prefix{networkNumber(1), networkNumber(2)} {
				isRefused := list.NetworkRefusal("guest:new", network, now) != ""
				isCovered := false
				list.Banned(now, func(_ string, ban access.Ban) { isCovered = isCovered || ban.Network == network })
				if isRefused != isCovered {
					t.Fatalf("%s: refused is %v, but covered is %v", network, isRefused, isCovered)
				}
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"ban":    ban,
			"unban":  unban,
			"undone": undone,
			"check":  check,
			"wait":   func(*rapid.T) { now = now.Add(time.Hour) },
			"reopen": func(*rapid.T) { list = access.OpenList(store) },
		})
		check(t)
	})
}

func BenchmarkNetworkRefusal(b *testing.B) {
	for _, bans := range []int{10, 100_000} {
		list := access.OpenList(storage.Memory())
		for n := range bans {
			list.Ban(access.Target{Identifier: fmt.Sprint("guest:", n), Network: networkNumber(n)}, "", epoch, 0)
		}
		b.Run(fmt.Sprint(bans), func(b *testing.B) {
			for b.Loop() {
				if list.NetworkRefusal("guest:new", networkNumber(bans), epoch) != "" {
					b.Fatal("an address without a ban is refused")
				}
			}
		})
	}
}
