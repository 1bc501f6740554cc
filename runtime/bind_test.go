package runtime_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	rt "github.com/readyroom/readyroom/runtime"
)

type order struct {
	Item     string `lua:",required"`
	Quantity *int   `lua:"count"`
	Tags     []string
	Discount float64 `lua:",omitzero"`
}

func TestBind(t *testing.T) {
	library := library()
	library.Set("shop.echo", func(o order) order { return o })
	library.Set("shop.totals", func(prices map[string]int) map[string]int { return prices })
	library.Set("shop.sum", func(first int8, rest ...float64) string { return fmt.Sprint(first, rest) })
	library.Set("shop.line", func(t *rt.Thread, label *string) (int, bool) { return t.Site().Line, label == nil })
	library.Set("shop.find", func(int) (string, error) { return "", fmt.Errorf("looking: %w", rt.Reason("not_found")) })
	library.Set("shop.open", func(fail bool) error {
		if fail {
			return rt.Reason("closed")
		}
		return nil
	})
	library.Set("shop.broken", func() error { return errors.New("100% broken") })
	library.Set("shop.crash", func(o *order) string { return o.Item })
	vm := newVM(t, library, testLimits)
	cases := []luaCase{
		{`json.encode(shop.echo{item = "tea", count = "2", other = 1})`, `{"item":"tea","count":2,"tags":[]}`},
		{`json.encode(shop.totals{b = 1, a = 2})`, `{"a":2,"b":1}`},
		{`shop.echo{}`, "bad argument #1 to 'echo' (field 'item': string expected, got nil)"},
		{`shop.echo{item = "", tags = {1, {}}}`, "field 'tags': item 2: string expected, got table"},
		{`shop.echo{item = "", discont = 1}`, `unknown field 'discont'; did you mean "discount"?`},
		{`shop.sum("1", 2, 3.5)`, "1 [2 3.5]"},
		{`shop.sum(300)`, "main.lua:1: bad argument #1 to 'sum' (number out of range)"},
		{`shop.sum(1, 2, nil)`, "bad argument #3 to 'sum' (number expected, got nil)"},
		{`shop.line()`, "1, true"},
		{`shop.find(1)`, "nil, not_found"},
		{`shop.open(), shop.open(true)`, "true, false, closed"},
		{`shop.broken()`, "error: main.lua:1: 100% broken"},
		{`pcall(shop.crash)`, "false, main.lua:1: internal error"},
	}
	for _, c := range cases {
		if got := evaluate(t, vm, "return "+c.source); !strings.Contains(got, c.want) {
			t.Errorf("%s\n got %s\nwant %s", c.source, got, c.want)
		}
	}
}

func TestCopy(t *testing.T) {
	library := library()
	library.Set("copy", func(v rt.Value) (rt.Value, error) {
		copied, err := rt.Copy([]rt.Value{v}, rt.CopyLimits{Depth: 4, Bytes: 1 << 10})
		if err != nil {
			return rt.Nil, err
		}
		return copied[0], nil
	})
	vm := newVM(t, library, testLimits)
	cases := []luaCase{
		{
			`local t = setmetatable({{}, [76561198000000001] = 1.0}, {}) local c = copy(t)
		 return c[1] ~= t[1], getmetatable(c), math.type(c[76561198000000001])`,
			"true, nil, float",
		},
		{`return json.encode(copy(json.decode('{"a":[],"b":null,"c":[null]}')))`, `{"a":[],"c":[null],"b":null}`},
		{`local t = {} t.t = t copy(t)`, "refers to itself"},
		{`copy({print, pairs})`, "a function cannot be copied"},
		{`copy({[true] = 1})`, "only string and integer keys"},
		{`copy(0/0)`, "not finite"},
		{`copy(("x"):rep(2000))`, "too large (limit is 1 KiB)"},
	}
	for _, c := range cases {
		if got := evaluate(t, vm, c.source); !strings.Contains(got, c.want) {
			t.Errorf("%s\n got %s\nwant %s", c.source, got, c.want)
		}
	}
}
