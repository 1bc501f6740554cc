package runtime_test

import (
	"strconv"
	"strings"
	"testing"
)

func TestSortComparesAsLua54Does(t *testing.T) {
	// Lists stay under 130 items, below which Lua 5.4 leaves nothing to chance.
	const program = `
		local state = 1
		local function draw(n) state = state * 16807 % 2147483647 return state % n end
		local orders = {
			function(a, b) return a.key < b.key end,
			function(a, b) return a.key >= b.key end,
			function() return draw(2) == 0 end,
		}
		for round = 1, 600 do
			local list, keys, asked = {}, 1 + draw(200), 0
			for id = 1, draw(130) do list[id] = { id = id, key = draw(keys) } end
			local sorted = pcall(table.sort, list, function(a, b)
				asked = (asked * 31 + a.id * 131 + b.id) % 1000003
				return orders[round % 3 + 1](a, b)
			end)
			for i, item in ipairs(list) do list[i] = item.id end
			print(round, asked, sorted and table.concat(list, " "))
		end`
	got, want := strings.Split(runScript(t, program), "\n"), strings.Split(runOracle(t, program), "\n")
	for i := range want {
		if got[i] != want[i] {
			t.Fatalf(" got %s\nwant %s", got[i], want[i])
		}
	}
}

func TestSortIsNotQuadraticForTheWorstList(t *testing.T) {
	// The order function settles each item's rank as late as it can, so that every pivot is a poor one.
	output := runScript(t, `
		local n, list, rank, settled, suspect, comparisons = 5000, {}, {}, 0, nil, 0
		for i = 1, n do list[i], rank[i] = i, n + 1 end
		table.sort(list, function(a, b)
			comparisons = comparisons + 1
			if rank[a] > n and rank[b] > n then
				settled = settled + 1
				rank[a == suspect and a or b] = settled
			end
			suspect = rank[a] > n and a or rank[b] > n and b or suspect
			return rank[a] < rank[b]
		end)
		for i = 2, n do assert(rank[list[i - 1]] <= rank[list[i]]) end
		io.write(comparisons)`)
	if comparisons, err := strconv.Atoi(output); err != nil || comparisons > 5000*13*5 {
		t.Errorf("%s comparisons", output)
	}
}
