local points = {}
for i = 1, 200000 do
	points[i] = { x = i, y = i + 1, z = i + 2 }
end
assert(points[7].z == 9)
