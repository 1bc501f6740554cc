package runtime_test

import "testing"

// An `or false` makes a function that is no plain comparison, and so is always called.
func TestPlainComparatorsSortAsCalledOnesDo(t *testing.T) {
	script := `
	local lt = {__lt = function(a, b) return a.v < b.v end}
	local makers = {
		function(n) return n end, function(n) return n % 2 == 0 and n or n + 0.5 end, tostring,
		function(n) return n % 7 == 0 and tostring(n) or n end,
		function(n) return {score = n % 9, other = -n} end, function(n) return {score = tostring(n), other = 1} end,
		function(n) return {score = n % 11 > 0 and n or nil} end, function(n) return setmetatable({}, {__index = {score = n}}) end,
		function(n) return setmetatable({v = n}, lt) end, function(n) return {score = setmetatable({v = n}, lt)} end,
	}
	local function check(plain, called)
		for _, make in ipairs(makers) do
			local one = {}
			for n = 1, 60 do one[n] = make(n * 37 % 61) end
			local other = table.move(one, 1, #one, 1, {})
			local ok, why = pcall(table.sort, one, plain)
			local otherOK, otherWhy = pcall(table.sort, other, called)
			assert(ok == otherOK and why == otherWhy, why)
			for n = 1, 60 do assert(rawequal(one[n], other[n])) end
		end
	end`
	for _, body := range []string{"a < b", "a > b", "b < a", "b > a", "a < a", "a.score < b.score", "a.score > b.score", "b.score < a.score",
		"b.score > a.score", "a.score < b.other", "a.score < a.score", "a[1] < b[1]", "not (a >= b)", "a.score < 4", "a <= b", "a.score >= b.score", "a == b", "a ~= b"} {
		script += "\ncheck(function(a, b) return " + body + " end, function(a, b) return " + body + " or false end)"
	}
	runScript(t, script)
}
