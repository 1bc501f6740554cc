---@meta
-- # Vectors
-- A vector is a table with the components `x` and `y`, and perhaps `z` and `w`. You can combine it through `+ - * /`
-- with a vector, a plain table or a number. It also supports negation, `#`, `==`, `..`, `tostring` and swizzles such as
-- `v.xy`. A vector is still a vector after it has passed through an event, an export or saved state.
--
-- `vector2`, `vector3` and `vector4` also take a single table, or a single number for all components. A constructor or
-- a method returns `nil, "invalid_vector"` for an argument that does not fit. An operator raises an error for such an
-- argument, and for a result that is not finite.

---@class Vector: Position
---@field w number
---@field length fun(self: Vector): number
---@field lengthSquared fun(self: Vector): number
---@field distance fun(self: Vector, to: Position): number
---@field distanceSquared fun(self: Vector, to: Position): number
---@field dot fun(self: Vector, with: Position): number
---@field cross fun(self: Vector, with: Position): Vector
---@field normalize fun(self: Vector): Vector
---@field lerp fun(self: Vector, to: Position, share: number): Vector
---@field unpack fun(self: Vector): ...
---@field table fun(self: Vector): Position
---@operator add(Position|number): Vector
---@operator sub(Position|number): Vector
---@operator mul(Position|number): Vector
---@operator div(Position|number): Vector
---@operator unm: Vector
---@operator len: number

---Returns a vector of two components.
---@param x number|table
---@param y? number
---@return Vector
function vector2(x, y) end

---Returns a vector of three components.
---@param x number|table
---@param y? number
---@param z? number
---@return Vector
function vector3(x, y, z) end

---Returns a vector of four components.
---@param x number|table
---@param y? number
---@param z? number
---@param w? number
---@return Vector
function vector4(x, y, z, w) end

---Returns a vector with as many components as you pass, from two to four. It also takes a single table.
---@param ... number|table
---@return Vector
function vec(...) end

---@class Quat: Position
---@field w number
---@field normalize fun(self: Quat): Quat
---@field mul fun(self: Quat, by: Quat): Quat
---@field rotate fun(self: Quat, v: Position): Vector
---@field unpack fun(self: Quat): ...
---@field table fun(self: Quat): table

---Returns a quaternion, which describes a rotation. A quaternion has no arithmetic operators. Its method `mul` is the
---Hamilton product, and `rotate` turns a vector by a quaternion of length 1. Fails with `invalid_quat`.
---@param x number|table
---@param y? number
---@param z? number
---@param w? number
---@return Quat
function quat(x, y, z, w) end
