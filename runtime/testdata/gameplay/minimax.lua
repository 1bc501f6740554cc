-- A bot for four in a row: recursion with pruning over a board of lists.
local COLUMNS, ROWS = 7, 6
local directions = { { 1, 0 }, { 0, 1 }, { 1, 1 }, { 1, -1 } }
local board, visited = {}, 0
for column = 1, COLUMNS do
	board[column] = {}
end

local function run(column, row, dx, dy, side)
	local length = 0
	repeat
		column, row, length = column + dx, row + dy, length + 1
	until not board[column] or board[column][row] ~= side
	return length - 1
end

local function longestLine(column, side)
	local row, longest = #board[column], 0
	for i = 1, #directions do
		local dx, dy = directions[i][1], directions[i][2]
		longest = math.max(longest, 1 + run(column, row, dx, dy, side) + run(column, row, -dx, -dy, side))
	end
	return longest
end

local function search(side, depth, alpha, beta)
	visited = visited + 1
	local best, choice = -math.huge, nil
	for column = 1, COLUMNS do
		local stack = board[column]
		if #stack < ROWS then
			stack[#stack + 1] = side
			local line = longestLine(column, side)
			local score = line >= 4 and 1000 + depth or line * line - math.abs(column - 4)
			if line < 4 and depth > 0 then
				score = score - search(side == "red" and "yellow" or "red", depth - 1, score - beta, score - alpha)
			end
			stack[#stack] = nil
			if score > best then
				best, choice = score, column
			end
			alpha = math.max(alpha, score)
			if alpha >= beta then
				break
			end
		end
	end
	return choice and best or 0, choice
end

local moves = {}
for turn = 1, 10 do
	local side = turn % 2 == 1 and "red" or "yellow"
	local _, column = search(side, 5, -math.huge, math.huge)
	table.insert(board[column], side)
	moves[turn] = column
end
print(table.concat(moves, " "), visited)
