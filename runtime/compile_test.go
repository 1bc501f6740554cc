package runtime_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/internal/lua/syntax"
	rt "github.com/readyroom/readyroom/runtime"
)

func TestSourceThatIsRefusedSaysWhy(t *testing.T) {
	cases := []luaCase{
		{"t.score += 1", "'+=' is FiveM syntax, not Lua 5.4; write 't.score = t.score + ...'"},
		{"s ..= 'x'", "write 's = s .. ...'"},
		{"x = `adder`", `write GetHashKey("adder")`},
		{"x = a?.b", "safe navigation '?.' is FiveM syntax"},
		{"local a, b in t", "write 'local a = t.a'"},
		{"x = { .a }", "write '{ a = true }'"},
		{"/* note */", "write '--[[ ]]'"},
		{"if a != b then end", "write '~='"},
		{"x = “a”", "unexpected character U+201C"},
		{"x = " + strings.Repeat("{", 1<<20), "too many levels of nesting"},
		{strings.Repeat("do ", 1<<20), "too many levels of nesting"},
		{"x = a" + strings.Repeat(".b", 1<<20), "expression too long"},
		{"x = 1" + strings.Repeat("+1", 1<<20), "expression too long"},
		{"f(1" + strings.Repeat(",1", 300) + ")", "too many registers"},
	}
	for _, c := range cases {
		_, err := rt.Compile("main.lua", "\n"+c.source)
		if err == nil || !strings.HasPrefix(err.Error(), "main.lua:2: ") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40s\n got %v\nwant %s", c.source, err, c.want)
		}
	}
}

// FuzzSource covers the lexer, the parser, the code generator and the code.
func FuzzSource(f *testing.F) {
	for seed := range uint64(5) {
		f.Add(generateProgram(seed))
	}
	eachCase(f, func(_, source, answer string) string {
		f.Add(source)
		return answer
	})
	shared := library()
	limits := testLimits
	limits.Instructions = 20000
	f.Fuzz(func(t *testing.T, source string) {
		if _, err := rt.Compile("fuzz", source); err != nil {
			if _, ok := errors.AsType[*syntax.Error](err); !ok {
				t.Fatal(err)
			}
		} else if got := evaluate(t, newVM(t, shared, limits), source); strings.Contains(got, "internal error: ") {
			t.Fatal(got)
		}
	})
}

// FuzzStringLibrary covers the parsers of patterns, formats and pack layouts.
func FuzzStringLibrary(f *testing.F) {
	for _, format := range []string{"^(%a+)%s-[^%d-z]?%b()%f[%w]()%1$", "%-5.2s %#x %q", "<!4 i3 s1 Xi4 z"} {
		f.Add("ab (c)ab", format)
	}
	calls := []string{
		"s:find(f)",
		"s:gsub(f, s)",
		"s:gmatch(f)()",
		"f:format(s, 1, 2.5)",
		"f:pack(1, s, s)",
		"f:unpack(s)",
		"utf8.len(s, 1, -1, true)",
	}
	shared := library()
	f.Fuzz(func(t *testing.T, subject, format string) {
		vm := newVM(t, shared, testLimits)
		vm.Globals.SetField("s", rt.String(subject))
		vm.Globals.SetField("f", rt.String(format))
		for _, call := range calls {
			if got := evaluate(t, vm, call); strings.Contains(got, "internal error: ") {
				t.Fatal(call, got)
			}
		}
	})
}
