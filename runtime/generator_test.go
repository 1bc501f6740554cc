package runtime_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// generator writes random Lua programs that end, and whose output the manual
// fixes: no traversal order, no length of a table with holes, no addresses.
type generator struct {
	*rand.Rand
	locals   []string // assignable ones in scope
	names    int
	inLoop   bool
	variadic bool
}

// prelude defines what generated programs use. `try` reduces an error to its
// line and kind, as the wording of a few messages varies between 5.4 releases.
const prelude = `
local out
local function show(v)
	local kind = type(v)
	if v ~= v then return "nan" end
	if kind == "string" then return (("%q"):format((v:gsub("%-?[nN][aA][nN]", "nan"))):gsub("\n", "n")) end
	if math.type(v) == "float" then return ("%.17g/%s"):format(v, v) end
	return (kind == "number" or kind == "boolean" or kind == "nil") and tostring(v) or kind
end
function emit(...)
	local values = table.pack(...)
	for i = 1, values.n do out[#out + 1] = show(values[i]) end
	out[#out + 1] = ";"
	return ...
end
local function brief(e) return type(e) == "string" and e:gsub(" %(.*", ""):gsub("%-?nan", "nan") or e end
local function settle(ok, ...) if ok then return ... end emit("error", brief((...))) end
function try(f, ...) return settle(pcall(f, ...)) end
function safe(f, ...) return (function(ok, ...) if ok then return ... end end)(pcall(f, ...)) end
function num(v) return math.type(v) and v == v and v or 3 end
function int(v) return math.type(v) == "integer" and v or 7 end
function str(v) return type(v) == "string" and v:sub(1, 24) or "a1 b(c)" end
function closer(name) return setmetatable({}, {__close = function(_, e) emit("close", name, brief(e)) end}) end
function drive(f, ...)
	local co = coroutine.create(f)
	emit(settle(coroutine.resume(co, ...)))
	for turn = 1, 3 do
		if coroutine.status(co) ~= "suspended" then break end
		emit(settle(coroutine.resume(co, turn, "in")))
	end
	emit(coroutine.status(co), settle(coroutine.close(co)))
end
function pause(...) if coroutine.isyieldable() then return coroutine.yield(...) end return ... end
local meta = {}
for event in ("add sub mul div mod idiv band bor bxor shl shr concat unm bnot len eq lt le call"):gmatch("%a+") do
	meta["__" .. event] = function(a, b) emit(event, a, b) return #event end
end
meta.__index = function(_, k) return pause(k) end
meta.__newindex = function(_, k, v) emit("set", k, v) end
function run(source)
	out, T, G, M, fuel = {}, {10, 20, 30, x = 1}, nil, setmetatable({}, meta), 40
	emit(try(assert(load(source, "=program")), 1, nil, "v"))
	print(table.concat(out, " "))
end
`

func generateProgram(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1)), variadic: true}
	return g.block(3, 8)
}

func (g *generator) pick(options ...string) string { return options[g.IntN(len(options))] }

func (g *generator) name() string {
	g.names++
	return fmt.Sprintf("v%d", g.names)
}

// expand fills a template, in which '$' and a letter stand for a part to generate: $E an expression,
// $N a number, $I an integer, $i a small integer, $S a string, $L a list of expressions, $V a variable,
// $T the target of an assignment, $P a pattern, $F a function and $B a block.
func (g *generator) expand(template string, depth int) string {
	parts := strings.Split(template, "$")
	for i, part := range parts[1:] {
		parts[i+1] = g.part(part[0], depth-1) + part[1:]
	}
	return strings.Join(parts, "")
}

// expandOne expands a template that it picks at random.
func (g *generator) expandOne(depth int, templates ...string) string {
	return g.expand(g.pick(templates...), depth)
}

func (g *generator) part(kind byte, depth int) string {
	switch kind {
	case 'E':
		return g.expression(depth)
	case 'N':
		return g.number(depth)
	case 'I':
		return g.pick("0", "1", "2", "-1", "3", "-4", "63", "64", "255", "1000003",
			"math.maxinteger", "math.mininteger", "76561198000000001", "9007199254740993", "int("+g.variable()+")")
	case 'i':
		return g.pick("1", "2", "3", "-1", "-2", "0", "5", "-9")
	case 'S':
		return g.text(depth)
	case 'L':
		return g.list(depth)
	case 'V':
		return g.variable()
	case 'T':
		return g.pick(g.variable(), g.variable(), "G", "T.x", "T.y", "T[1]", "T[2.0]", "T[77]", "M.z")
	case 'P':
		return g.pattern()
	case 'F':
		return g.function(depth)
	}
	return g.block(depth, 3)
}

func (g *generator) variable() string {
	if len(g.locals) == 0 {
		return "G"
	}
	return g.locals[len(g.locals)-1-g.IntN(min(len(g.locals), 6))]
}

func (g *generator) number(depth int) string {
	if depth <= 0 {
		return g.expandOne(0, "$I", "$I", "$i", "0.5", "-2.25", "3.0", "1e15", "0.1", "2^53", "num($V)")
	}
	return g.expandOne(depth,
		"($N + $N)", "($N - $N)", "($N * $N)", "($N / 4)", "($N // 3)", "($N % -7)", "($N % 2.5)", "(- $N)",
		"($I & $I)", "($I | $I)", "($I ~ $I)", "($I << $I)", "($I >> $I)", "(~$I)",
		"#$S", "math.floor($N)", "math.max($N, $N)", "math.abs($N)", "math.fmod($N, 5)", "$N")
}

func (g *generator) text(depth int) string {
	if depth <= 0 {
		return g.expandOne(0,
			`("")`, `("abc")`, `("a b  c")`, `("x=1, y=22")`, `("(a(b))")`, `("10")`, `("é\0\n")`, `("aaab")`,
			"str($V)")
	}
	return g.expandOne(depth,
		"($S .. $S)", "($S .. $I .. 1.5)", "$S:sub($i, $i)", "$S:upper()", "$S:rep(2, '-')", "$S:reverse()", "$S")
}

func (g *generator) pattern() string {
	var p strings.Builder
	p.WriteString(g.pick("", "", "", "^"))
	for range 1 + g.IntN(3) {
		item := g.pick("a", "b", ".", "%a", "%d", "%s", "%W", "%p", "[a-c]", "[^ ]", "[%d=]")
		item += g.pick("", "", "*", "+", "-", "?")
		p.WriteString(g.pick(item, item, item, "("+item+")", "("+item+")%1", "()", "%b()", "%f[%w]"))
	}
	return `"` + p.String() + g.pick("", "", "", "$") + `"`
}

func (g *generator) format() string {
	size := g.pick("", "", "3", "12") + g.pick("", "", ".0", ".2", ".10")
	switch g.IntN(4) {
	case 0:
		return `"%` + g.pick("", "-", "+", "0", " ") + size + `d", $I`
	case 1:
		return `"%` + g.pick("", "-", "#", "0") + size + g.pick("x", "X", "o") + `", $I`
	case 2:
		return `"%` + g.pick("", "-", "+", "0", "#") + size + g.pick("f", "e", "g", "G") + `", $N`
	}
	return g.pick(`"<%`+g.pick("", "-")+size+`s>", $S`, `"%q", $S`, `"%q %a", $I, $N`)
}

func (g *generator) expression(depth int) string {
	if depth <= 0 {
		return g.expandOne(0, "$V", "$V", "$V", "$N", "$S", "nil", "true", "false", "T.x", "T[1]", "G")
	}
	operator := g.pick("+", "-", "*", "/", "//", "%", "&", "|", "~", "<<", "..", "<", "<=", ">", "==", "~=")
	return g.expandOne(depth,
		"$N", "$S", "$V",
		"($E and $E)", "($E or $E)", "$E and $E or $E", "not $E",
		"($N < $N)", "($N >= $N)", "($S <= $S)", "($V == $V)",
		"(M "+operator+" num($N))", "(str($S) "+operator+" M)", "M[$N]", "#M", "M($L)",
		"emit($L)", "pause($L)", "try(function() return $V "+operator+" $V end)", "try($F, $E)", "$F",
		"({$L})[$i]", "({k = $E, [2.5] = $E}).k", "select('#', $E, $L)",
		"safe(string.find, $S, $P, $i)", "safe(string.match, $S, $P)",
		"safe(string.gsub, $S, $P, "+g.pick(`"<%0>"`, `"%1"`, "emit", "T")+")",
		"safe(string.format, "+g.format()+")",
		"tonumber($S)", "math.tointeger($N)")
}

func (g *generator) list(depth int) string {
	items := make([]string, 1+g.IntN(3))
	for i := range items {
		items[i] = g.expression(depth)
		if g.variadic && g.IntN(6) == 0 {
			items[i] = g.pick("...", "(...)")
		}
	}
	return strings.Join(items, ", ")
}

func (g *generator) function(depth int) string {
	outer := *g
	defer func() { g.locals, g.inLoop, g.variadic = outer.locals, outer.inLoop, outer.variadic }()
	params := g.name()
	g.locals = append(g.locals, params)
	g.inLoop = false
	g.variadic = g.IntN(2) == 0
	if g.variadic {
		params += ", ..."
	}
	return "function(" + params + ") fuel = fuel - 1 if fuel < 0 then return end\n" +
		g.block(depth, 2) + g.expandOne(depth, "", " return $L", " return $V") + " end"
}

func (g *generator) block(depth, most int) string {
	scope := len(g.locals)
	var statements []string
	for range 1 + g.IntN(most) {
		statements = append(statements, g.statement(depth))
	}
	if len(g.locals) > 0 {
		statements = append(statements, "emit("+strings.Join(g.locals[max(len(g.locals)-4, 0):], ", ")+")")
	}
	g.locals = g.locals[:scope]
	return strings.Join(statements, ";\n") + ";"
}

// loop writes a loop of any kind. In its templates, '|' marks the place of the body.
// It passes no closing value to a generic for: lua5.4 5.4.4 fails to close it on break.
func (g *generator) loop(depth int) string {
	a := g.name()
	b := g.name()
	wasInLoop := g.inLoop
	scope := len(g.locals)
	template := g.expandOne(1,
		"for "+a+" = $i, $i, 2 do|end",
		"for "+a+" = 2, 0.5, -0.75 do|end",
		"for "+b+", "+a+" in ipairs({1, 'b', $E}) do|end",
		"for "+b+", "+a+" in next, {$N} do|end",
		"for "+a+" in ('a b'):gmatch('%a') do|end",
		"local "+b+" = 0 while "+b+" < 2 do "+b+" = "+b+" + 1 local "+a+" = "+b+"|end",
		"local "+b+" = 0 repeat "+b+" = "+b+" + 1 local "+a+" = "+b+"|until "+b+" >= 2 or "+a+" == nil")
	head, tail, _ := strings.Cut(template, "|")
	g.locals = append(g.locals, a)
	g.inLoop = true
	body := g.expand("do $B if $E then goto continue"+a+" end $B end ::continue"+a+":: ", depth)
	g.locals = g.locals[:scope]
	g.inLoop = wasInLoop
	return head + " " + body + tail
}

func (g *generator) statement(depth int) string {
	switch choice := g.IntN(12); {
	case choice < 3:
		a, b := g.name(), g.name()
		statement := g.expand("local "+a+", "+b+" = $L", min(depth+1, 3))
		g.locals = append(g.locals, a, b)
		return statement
	case choice < 6 || depth <= 0:
		return g.expandOne(min(depth+1, 3),
			"$T = $E", "$V = $E", "$T, $T = $L", "$T, $T, $T = $V, $V", "emit($L)", "try($V, $L)")
	case choice == 6:
		return g.loop(depth)
	case choice == 7 && g.inLoop:
		return g.expand("if $E then break end", depth)
	}
	name := g.name()
	counter := "n" + name
	return g.expandOne(depth,
		"if $E then $B elseif $E then $B else $B end",
		"if $E then return $L end",
		"drive($F, $L)",
		"do local "+name+" <close> = closer('"+name+"') $B end",
		"try(function() $V = 1 error($N) end)",
		"emit(xpcall(error, $F, $N))",
		"if $E and $N == 3 then error('raised') end",
		fmt.Sprintf("do local %[1]s = 0 ::%[2]s:: do $B end %[1]s = %[1]s + 1 if %[1]s < 2 then goto %[2]s end end",
			counter, name))
}
