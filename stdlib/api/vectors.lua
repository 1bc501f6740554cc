---@meta
-- # Vectors
-- Plain tables with `x`, `y`, `z` and `w`. They take `+ - * /` with a vector, a plain table or a number, and negation,
-- `#`, `==`, `..`, `tostring` and swizzles such as `v.xy`. A vector stays one through an event, an export or saved state.
-- Each constructor also takes one table or one number. A constructor or a method gives `nil, "invalid_vector"` for an
-- argument that does not fit. An operator raises an error for one, and for a result that is not finite.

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

---Makes one of two components.
---@param x number|table
---@param y? number
---@return Vector
function vector2(x, y) end

---Of three.
---@param x number|table
---@param y? number
---@param z? number
---@return Vector
function vector3(x, y, z) end

---Of four.
---@param x number|table
---@param y? number
---@param z? number
---@param w? number
---@return Vector
function vector4(x, y, z, w) end

---Of as many as are given.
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

---Makes a rotation. It has no arithmetic operators: `mul` is the Hamilton product, and `rotate` turns a vector by a
---quat of length 1. Fails with `invalid_quat`.
---@param x number|table
---@param y? number
---@param z? number
---@param w? number
---@return Quat
function quat(x, y, z, w) end
