-- Classes with inheritance, method calls and float fields.
local Body = {}
Body.__index = Body

function Body.new(x, y)
	local self = setmetatable({}, Body)
	self.x, self.y = x, y
	self.vx, self.vy = math.cos(x) * 3, math.sin(y) * 3
	return self
end

function Body:speed()
	return math.sqrt(self.vx * self.vx + self.vy * self.vy)
end

function Body:move(dt)
	self.x = self.x + self.vx * dt
	self.y = self.y + self.vy * dt
	if self.y < 0 then
		self.y, self.vy = -self.y, -self.vy * 0.9
	end
end

local Spark = setmetatable({}, Body)
Spark.__index = Spark

function Spark.new(x, y)
	local self = setmetatable(Body.new(x, y), Spark)
	self.life = 40 + x % 50
	return self
end

function Spark:update(dt)
	self.vy = self.vy - 9.8 * dt
	self:move(dt)
	self.life = self.life - 1
	return self.life > 0 and self:speed() > 0.01
end

local sparks, made = {}, 0
for i = 1, 500 do
	sparks[i] = Spark.new(i, i % 17)
end
for _ = 1, 2000 do
	for i = 1, #sparks do
		if not sparks[i]:update(1 / 60) then
			made = made + 1
			sparks[i] = Spark.new(made, made % 13)
		end
	end
end
print(made)
