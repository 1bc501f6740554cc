package netaddr_test

import (
	"strings"
	"testing"

	"github.com/readyroom/readyroom/internal/netaddr"
)

func trusted(t testing.TB) netaddr.Proxies {
	proxies, err := netaddr.ParseProxies([]string{"127.0.0.1", " 10.0.0.0/8", "fd00::1"})
	if err != nil {
		t.Fatal(err)
	}
	return proxies
}

func TestOnlyATrustedProxyNamesTheClient(t *testing.T) {
	for _, test := range []struct{ peer, headers, want string }{
		{"127.0.0.1:5", "203.0.113.7", "203.0.113.7"},
		{"127.0.0.1:5", "198.51.100.1, 203.0.113.7", "203.0.113.7"},
		{"127.0.0.1:5", "198.51.100.1|203.0.113.7, 10.1.2.3", "203.0.113.7"},
		{"127.0.0.1:5", "203.0.113.7:4711", "203.0.113.7"},
		{"[::ffff:127.0.0.1]:5", "[2001:db8::1]:80", "2001:db8::1"},
		{"127.0.0.1:5", "203.0.113.7, unknown", "127.0.0.1"},
		{"127.0.0.1:5", "", "127.0.0.1"},
		{"203.0.113.7:5", "127.0.0.1", "203.0.113.7"},
	} {
		got := trusted(t).Client(netaddr.Parse(test.peer), strings.Split(test.headers, "|"))
		if got.String() != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestLimitsSpareLoopbackAndProxies(t *testing.T) {
	for endpoint, want := range map[string]string{
		"203.0.113.7:1":          "203.0.113.7/32",
		"[::ffff:203.0.113.7]:1": "203.0.113.7/32",
		"[2001:db8::1:2]:1":      "2001:db8::/64",
		"127.0.0.9:1":            "",
		"[::1]:1":                "",
		"10.2.3.4:1":             "",
		"":                       "",
	} {
		network, applies := trusted(t).PlayerNetwork(endpoint)
		if applies != (want != "") || applies && network.String() != want {
			t.Errorf("%q: got %s, %t", endpoint, network, applies)
		}
	}
}

func TestAnIPv4ProxyMayBeListedInIPv6Form(t *testing.T) {
	for _, item := range []string{"::ffff:10.1.2.3", "::ffff:10.0.0.0/104"} {
		proxies, err := netaddr.ParseProxies([]string{item})
		if err != nil || !proxies.Contain(netaddr.Parse("10.1.2.3:1")) || proxies.Contain(netaddr.Parse("11.1.2.3:1")) {
			t.Errorf("%s: got %v, %v", item, proxies, err)
		}
	}
}

func TestAWrongProxyIsNamed(t *testing.T) {
	for _, item := range []string{"localhost", "10.0.0.0/33", "0.0.0.0/0", "::/0", "::ffff:0:0/96", "127.0.0.1:80"} {
		if _, err := netaddr.ParseProxies([]string{item}); err == nil || !strings.Contains(err.Error(), item) {
			t.Errorf("%s: got %v", item, err)
		}
	}
}

// Whatever a client writes in the header, the address that the proxy has added counts.
func FuzzAClientCannotChooseItsAddress(f *testing.F) {
	f.Add("127.0.0.1")
	f.Add("10.0.0.1, ,[::1]:1,")
	proxies := trusted(f)
	f.Fuzz(func(t *testing.T, forged string) {
		got := proxies.Client(netaddr.Parse("127.0.0.1"), []string{forged + ", 203.0.113.7"})
		if got.String() != "203.0.113.7" {
			t.Errorf("got %s", got)
		}
	})
}
