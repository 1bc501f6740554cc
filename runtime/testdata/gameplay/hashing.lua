-- Hashes of names and a checksum: bytes and bit operations.
local function oneAtATime(text)
	local hash = 0
	for i = 1, #text do
		hash = (hash + text:byte(i)) & 0xffffffff
		hash = (hash + (hash << 10)) & 0xffffffff
		hash = hash ~ (hash >> 6)
	end
	hash = (hash + (hash << 3)) & 0xffffffff
	hash = hash ~ (hash >> 11)
	return (hash + (hash << 15)) & 0xffffffff
end

local remainders = {}
for byte = 0, 255 do
	local value = byte
	for _ = 1, 8 do
		value = value & 1 == 1 and 0xedb88320 ~ (value >> 1) or value >> 1
	end
	remainders[byte] = value
end

local function checksum(text)
	local sum = 0xffffffff
	for i = 1, #text do
		sum = remainders[(sum ~ string.byte(text, i)) & 0xff] ~ (sum >> 8)
	end
	return sum ~ 0xffffffff
end

local total = 0
for n = 1, 60000 do
	local name = "Vehicle.v_standard_" .. n
	total = total ~ oneAtATime(name:lower()) ~ checksum(name)
end
print(total)
